// Turns the node's running totals into rates and percentiles, and charts the last two minutes.

import { latency, rate } from './amounts.js';
import { byId, html, svg } from './dom.js';

const WINDOW_SECONDS = 120;
const [LEFT, RIGHT, TOP, BOTTOM] = [56, 558, 12, 114];

let previous;
let samples = [];

const sum = (values) => values.reduce((a, b) => a + b, 0);

/** Takes requests to be spread evenly over a bucket, as Prometheus does. */
function quantile(share, counts, bounds) {
  let rank = share * sum(counts);
  for (const [bucket, inBucket] of counts.entries()) {
    if (inBucket > 0 && rank <= inBucket) {
      const low = bounds[bucket - 1] ?? 0;
      return bucket === counts.length - 1 ? low : low + ((bounds[bucket] - low) * rank) / inBucket;
    }
    rank -= inBucket;
  }
  return undefined;
}

/** Undefined if the node has restarted in between. */
function between(before, after) {
  const seconds = after.atSeconds - before.atSeconds;
  const gains = Object.entries(after.operations).map(([name, { counts }]) =>
    [name, counts.map((each, bucket) => each - before.operations[name].counts[bucket])]);
  const all = after.boundsSeconds.map((_, bucket) => sum(gains.map(([, counts]) => counts[bucket])));
  const failures = after.failures - before.failures;
  if (seconds <= 0 || failures < 0 || all.some((each) => each < 0)) return undefined;
  return {
    at: performance.now() / 1e3,
    total: sum(all) / seconds,
    operations: gains.map(([name, counts]) => [name, sum(counts) / seconds]).sort(),
    failures: failures / seconds,
    median: quantile(0.5, all, after.boundsSeconds),
    p99: quantile(0.99, all, after.boundsSeconds),
  };
}

function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 2, 3, 4, 5, 6, 8, 10].find((step) => step * power >= value);
}

/** Each series is [key, class]. A sample without the key breaks the curve. */
function chart(id, series, least, format) {
  const top = roundUp(Math.max(least, ...series.flatMap(([key]) => samples.map((each) => each[key] ?? 0))));
  const now = samples.at(-1).at;
  const x = (at) => (RIGHT - ((now - at) / WINDOW_SECONDS) * (RIGHT - LEFT)).toFixed(1);
  const y = (value) => (BOTTOM - (value / top) * (BOTTOM - TOP)).toFixed(1);
  const grid = [0, top / 2, top].flatMap((value) => [
    svg('line', { x1: LEFT, x2: RIGHT, y1: y(value), y2: y(value) }),
    svg('text', { class: 'end', x: LEFT - 8, y: y(value), dy: 4 }, format(value)),
  ]);
  const curves = series.map(([key, colour]) => {
    const runs = [[]];
    for (const each of samples) {
      if (each[key] === undefined) runs.push([]);
      else runs.at(-1).push([x(each.at), y(each[key])]);
    }
    const path = (draw) => runs.filter((run) => run.length).map(draw).join('');
    return svg('g', { class: colour },
      svg('path', { class: 'area', d: path((run) => `M${run[0][0]},${BOTTOM}L${run.join('L')}V${BOTTOM}`) }),
      svg('path', { class: 'curve', d: path((run) => `M${run[0]}L${run.join('L')}`) }));
  });
  byId(id).replaceChildren(...grid, ...curves,
    svg('text', { x: LEFT, y: BOTTOM + 15 }, '2 min ago'),
    svg('text', { class: 'end', x: RIGHT, y: BOTTOM + 15 }, 'now'));
}

const figure = (name, value, format, colour = '') =>
  html('div', {}, html('dt', {}, name), html('dd', { class: colour }, value === undefined ? '–' : format(value)));

/** The next totals follow a gap, which the curves should show. */
export function interruptTraffic() {
  previous = undefined;
}

export function drawTraffic(totals) {
  const latest = (previous && between(previous, totals)) ?? { at: performance.now() / 1e3 };
  previous = totals;
  samples = [...samples, latest].filter(({ at }) => latest.at - at <= WINDOW_SECONDS);
  byId('throughput-figures').replaceChildren(
    figure('all', latest.total, rate, 'first'),
    ...(latest.operations ?? []).map(([name, value]) => figure(name, value, rate)),
    figure('failed', latest.failures, rate, latest.failures ? 'bad' : ''));
  byId('latency-figures').replaceChildren(
    figure('median', latest.median, latency, 'second'),
    figure('99th percentile', latest.p99, latency, 'first'));
  chart('throughput', [['total', 'first']], 10, rate);
  chart('latency', [['p99', 'first'], ['median', 'second']], 0.001, latency);
}

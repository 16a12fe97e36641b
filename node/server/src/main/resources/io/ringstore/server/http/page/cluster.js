// The cluster in words: its health, its nodes, its plan and its keyspaces.

import { age, count, percent, size } from './amounts.js';
import { byId, html, owned } from './dom.js';

const plural = (number, noun) => `${count(number)} ${noun}${Number(number) === 1 ? '' : 's'}`;

const isImpaired = ({ load }) => load?.storeFailed || load?.diskFull || load?.healing.rebuildingRanges > 0;

/** The worst that there is to say, as [class, text]. */
export function health({ nodes, availability }) {
  const down = nodes.filter((node) => !node.up).length;
  const impaired = nodes.filter(isImpaired).length;
  if (availability.some((each) => each.withoutQuorum > 0)) return ['bad', 'Some data has no quorum'];
  if (down) return ['warn', `${plural(down, 'node')} down`];
  return impaired ? ['warn', `${plural(impaired, 'node')} impaired`] : ['good', 'All nodes up'];
}

function remarks({ member, load }) {
  const healing = load?.healing;
  return [
    member.coordinatorOnly && `Only coordinates${member.voter ? ', and votes on the metadata' : ''}.`,
    member.fenced && 'Is fenced off for good.',
    load?.storeFailed && 'Takes no writes after a disk error.',
    load?.diskFull && 'Takes no writes: its disk is nearly full.',
    healing?.rebuildingRanges > 0 && `Is rebuilding ${plural(healing.rebuildingRanges, 'damaged range')}.`,
    healing?.pendingHints > 0 && `Knows of ${plural(healing.pendingHints, 'row')} that other replicas missed.`,
    healing?.purgeHeldBy.length > 0 && `Purging waits for ${healing.purgeHeldBy.join(', ')}.`,
  ].filter(Boolean).join(' ');
}

function rowsOf(node) {
  const { member, load } = node;
  const state = `${node.up ? 'Up' : 'Down'}${member.state === 'NORMAL' ? '' : `, ${member.state.toLowerCase()}`}`;
  const tone = !node.up ? 'bad' : member.state !== 'NORMAL' || isImpaired(node) ? 'warn' : 'good';
  const stored = load && !member.coordinatorOnly
    ? [count(load.rows), count(load.tombstones), size(load.bytes), `${age(load.healing.agreedMillisAgo / 1e3)} ago`]
    : ['–', '–', '–', '–'];
  const row = html('tr', {},
    html('td', { class: 'name', title: member.name }, member.name),
    html('td', {}, html('span', { class: `pill ${tone}` }, state)),
    html('td', {}, member.address),
    html('td', {}, `${member.dc} / ${member.rack}`),
    [count(node.tokens), percent(node.owns), ...stored].map((text) => html('td', { class: 'number' }, text)));
  const said = remarks(node);
  const more = html('td', { colspan: row.cells.length, class: isImpaired(node) ? 'bad' : 'quiet' }, said);
  return [owned(row, node), ...(said ? [html('tr', { class: 'remarks' }, more)] : [])];
}

export function drawNodes(nodes) {
  byId('nodes').replaceChildren(...nodes.flatMap(rowsOf));
}

const item = (name, ...rest) => html('li', {}, html('b', {}, name), ...rest);
const say = (text, tone = 'quiet') => html('span', { class: tone }, text);

function drawList(id, title, items) {
  byId(id).hidden = items.length === 0;
  byId(id).replaceChildren(html('h2', {}, title), html('ul', {}, items));
}

function obstacle({ up, waitingFor }) {
  return !up ? [say('does not answer', 'bad')] : waitingFor ? [say(waitingFor, 'warn')] : [];
}

function stage({ done, ranges, rangesCopied, bytes }) {
  if (done) return 'done';
  return ranges > 0 ? `${count(rangesCopied)} of ${plural(ranges, 'range')}, ${size(bytes)}` : 'catching up';
}

export function drawPlan({ plan, progress, queued, handingOver }) {
  const working = progress.map((each) =>
    item(each.node,
      html('progress', { max: 1, value: each.done ? 1 : each.rangesCopied / Math.max(1, each.ranges) }),
      say(stage(each)),
      obstacle(each)));
  drawList('plan', plan ? `Plan: ${plan.description}` : 'Between plans', [
    ...(plan && working.length === 0 ? [html('li', {}, say('No data moves.'))] : working),
    ...handingOver.map((each) => item(each.node, say('hands over its former ranges'), obstacle(each))),
    ...queued.map((name) => item(name, say('waits to join'))),
  ]);
}

function margin({ withoutQuorum, spareNodes }) {
  if (withoutQuorum > 0) return say(`${percent(withoutQuorum)} of its data has no quorum`, 'bad');
  return spareNodes > 0
    ? say(`All data has a quorum, and ${plural(spareNodes, 'more node')} can fail`)
    : say('All data has a quorum, but some would lose it with one more node', 'warn');
}

export function drawKeyspaces(availability) {
  drawList('keyspaces', 'Keyspaces', availability.map((each) => item(each.keyspace, margin(each))));
}

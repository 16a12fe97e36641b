// Draws the ring twice. Hundreds of tokens a node are a blur, so the outer ring gathers each node's
// ranges into one arc, and the inner one shows where they lie.

import { count, percent, size } from './amounts.js';
import { byId, owned, svg } from './dom.js';

const OUTER = 150;
const INNER = 116;
const LABELS = 176;
/** In turns: the least share with room for a name, and the least arc that shows when chosen. */
const LABELLED = 0.03;
const VISIBLE = 0.001;
/** More ranges than this are each far under a pixel, so only those of a chosen node are drawn. */
const MOST_RANGES = 2048;

/** By member number, as [from, to] in turns from the lowest token. */
let ranges = new Map();
let crowded = false;
let nodes = [];
let drawn = '';

function point(radius, turns) {
  const angle = 2 * Math.PI * turns;
  return [radius * Math.sin(angle), -radius * Math.cos(angle)].map((each) => each.toFixed(4));
}

/** In two halves, because SVG cannot draw a whole circle as one arc. */
function arc(radius, from, to) {
  const half = (end) => `A${radius},${radius} 0 0 1 ${point(radius, end)}`;
  return `M${point(radius, from)}${half((from + to) / 2)}${half(to)}`;
}

function rangesPath(number, isChosen) {
  const arcs = crowded && !isChosen ? [] : (ranges.get(number) ?? []);
  const least = isChosen ? VISIBLE : 0;
  return arcs.map(([from, to]) => arc(INNER, from, Math.max(to, from + least))).join('');
}

const shorten = (name, most) => (name.length > most ? `${name.slice(0, most - 1)}…` : name);

export function setTokens(members) {
  const ends = members
    .flatMap(({ number, tokens }) => tokens.map((token) => [Number(token) / 2 ** 64 + 0.5, number]))
    .sort(([a], [b]) => a - b);
  ranges = new Map(members.map(({ number }) => [number, []]));
  ends.forEach(([end, number], i) => ranges.get(number).push([ends.at(i - 1)[0] - (i ? 0 : 1), end]));
  crowded = ends.length > MOST_RANGES;
  drawn = '';
}

function slice(node, from) {
  const gap = Math.min(0.002, node.owns / 8);
  const middle = from + node.owns / 2;
  const group = svg('g', {},
    svg('path', { class: 'share', d: arc(OUTER, from + gap, from + node.owns - gap) }),
    svg('path', { class: 'ranges', d: rangesPath(node.member.number, false) }));
  const [x, y] = point(LABELS, middle);
  if (node.owns >= LABELLED) {
    const anchor = Math.abs(x) < 20 ? 'middle' : x > 0 ? 'start' : 'end';
    group.append(svg('text', { class: 'label', x, y, 'text-anchor': anchor }, shorten(node.member.name, 12)));
  } else if (!node.up) {
    group.append(svg('circle', { cx: x, cy: y, r: 4 }));
  }
  return owned(group, node);
}

/** Keeps the nodes of a rack, and the racks of a data centre, next to each other. */
export function drawRing(latest) {
  nodes = latest;
  const shape = JSON.stringify(nodes.map((node) => [node.member, node.up, node.owns]));
  if (shape === drawn) return;
  drawn = shape;
  const place = ({ member }) => `${member.dc} ${member.rack}`;
  const owners = nodes.filter((node) => node.owns > 0).sort((a, b) => place(a).localeCompare(place(b)));
  let end = 0;
  const slices = owners.map((node) => slice(node, (end += node.owns) - node.owns));
  byId('ring').replaceChildren(svg('circle', { class: 'track', r: INNER }), ...slices, svg('g', { class: 'centre' }));
}

/** Picks out one node's ranges; with no number, sums up the cluster. */
export function highlight(number) {
  const chosen = nodes.find((node) => node.member.number === number);
  for (const group of byId('ring').querySelectorAll('.owned')) {
    const own = Number(group.dataset.node);
    const isChosen = own === number;
    if (isChosen !== group.classList.contains('chosen')) {
      group.querySelector('.ranges').setAttribute('d', rangesPath(own, isChosen));
    }
    group.classList.toggle('chosen', isChosen);
    group.classList.toggle('dim', chosen !== undefined && !isChosen);
  }
  const some = chosen ? [chosen] : nodes;
  const sum = (of) => some.reduce((total, node) => total + Number(of(node) ?? 0), 0);
  const lines = [
    chosen ? shorten(chosen.member.name, 13) : `${nodes.filter((node) => node.up).length} of ${nodes.length} up`,
    `${count(sum((node) => node.tokens))} tokens${chosen ? `, ${percent(chosen.owns)}` : ''}`,
    chosen?.up === false ? 'down' : `${size(sum((node) => node.load?.bytes))} stored`,
  ];
  byId('ring').querySelector('.centre').replaceChildren(
    ...lines.map((line, i) => svg('text', { y: [-8, 16, 35][i] }, line)));
}

// Asks the node for its status every two seconds while the page is in view, and draws it.

import { drawKeyspaces, drawNodes, drawPlan, health } from './cluster.js';
import { byId } from './dom.js';
import { drawRing, highlight, setTokens } from './ring.js';
import { drawTraffic, interruptTraffic } from './traffic.js';

const PAUSE_MILLIS = 2000;
/** Longer than the node itself waits for a report. */
const TIMEOUT_MILLIS = 6000;

const main = document.querySelector('main');
let ringVersion;
let heardAt;
let chosen;

class Refused extends Error {}

async function ask(path) {
  // Not relative to the document's address, which fetch refuses if it holds a password.
  const url = new URL(path, location.origin + location.pathname);
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
  if (!response.ok) throw new Refused((await response.text()).trim());
  return response.json();
}

function showHealth(tone, text) {
  const pill = Object.assign(byId('health'), { hidden: false, className: `pill ${tone}` });
  // A screen reader would read it out each time that it is set.
  if (pill.textContent !== text) pill.textContent = text;
}

function choose(number) {
  chosen = number;
  highlight(number);
  for (const row of byId('nodes').rows) row.classList.toggle('chosen', Number(row.dataset.node) === number);
}

async function refresh() {
  const { cluster, plans, requests } = await ask('status.json');
  const version = `${cluster.clusterId} ${cluster.epoch}`;
  if (version !== ringVersion) {
    setTokens((await ask('ring.json')).members);
    ringVersion = version;
  }
  document.title = `${cluster.viewOf} · Ringstore`;
  byId('view').textContent = `as ${cluster.viewOf} sees it, at epoch ${cluster.epoch}`;
  showHealth(...health(cluster));
  drawRing(cluster.nodes);
  drawTraffic(requests);
  drawPlan(plans);
  drawNodes(cluster.nodes);
  drawKeyspaces(cluster.availability);
  choose(chosen);
  heardAt = new Date();
  byId('notice').hidden = true;
  main.hidden = false;
  main.classList.remove('stale');
}

function showLost(error) {
  const cause = error instanceof Refused ? `The node says: ${error.message}.` : 'The node does not answer.';
  const since = heardAt ? ` What you see is from ${heardAt.toLocaleString()}.` : '';
  showHealth('bad', 'No status');
  Object.assign(byId('notice'), { hidden: false, textContent: `${cause}${since} Trying again.` });
  main.classList.add('stale');
  interruptTraffic();
}

main.addEventListener('pointerover', ({ target }) => {
  const owner = target.closest('[data-node]');
  choose(owner ? Number(owner.dataset.node) : undefined);
});
main.addEventListener('pointerleave', () => choose(undefined));

for (;;) {
  if (document.hidden) {
    interruptTraffic();
    await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { once: true }));
  }
  await refresh().catch(showLost);
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLIS));
}

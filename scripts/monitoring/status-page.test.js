// Run by scripts/check-status-page.

import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { LocalCluster } from './local-cluster.js';

const MARKUP = '<img src=x onerror="document.title=1"><b id=planted>&amp;</b>';

let browser;
let page;
/** Script errors, breaches of the content security policy, and requests to other places. */
let faults;

async function open(url, { rewrite = {}, ...options } = {}) {
  page = await browser.newPage({ viewport: { width: 1200, height: 700 }, ...options });
  page.setDefaultTimeout(60_000);
  faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('request', (request) => new URL(request.url()).host === new URL(url).host || faults.push(request.url()));
  await page.exposeFunction('noteFault', (fault) => faults.push(fault));
  await page.addInitScript(() =>
    addEventListener('securitypolicyviolation', (event) => noteFault(event.violatedDirective)));
  for (const [path, change] of Object.entries(rewrite)) {
    await page.route(`**/${path}`, async (route) =>
      route.fulfill({ json: change(await (await route.fetch()).json()) }));
  }
  return page.goto(url);
}

const see = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
const texts = (selector) => page.locator(selector).allTextContents();
const shoot = (name, fullPage = true) =>
  page.screenshot({ path: fileURLToPath(new URL(`../../target/status-page/${name}.png`, import.meta.url)), fullPage });
const fitsItsWindow = () => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);

function check(name, body) {
  test(name, async () => {
    try {
      await body();
      assert.deepEqual(faults, []);
    } finally {
      await page.unrouteAll({ behavior: 'ignoreErrors' });
      await page.close();
    }
  });
}

before(async () => {
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
      '--disable-component-update', '--disable-sync'],
  });
});
after(() => browser.close());

describe('three nodes', () => {
  const cluster = new LocalCluster();
  const openNode1 = (options) => open(`http://${cluster.http}/`, options);
  before(() => cluster.up('--racks', '3'));
  after(() => cluster.destroy());

  check('the ring, the nodes and the traffic are shown', async () => {
    await openNode1();
    await see('#health', 'All nodes up');
    assert.deepEqual(await texts('#nodes .name'), ['node1', 'node2', 'node3']);
    assert.deepEqual(await texts('#ring .label'), ['node1', 'node2', 'node3']);
    const turns = await page.locator('#ring .ranges').evaluateAll((paths) =>
      paths.map((path) => path.getTotalLength() / (2 * Math.PI * 116)));
    turns.forEach((share) => assert.ok(Math.abs(share - 1 / 3) < 0.02, `a node's ranges cover ${share}`));

    await Promise.all([
      cluster.run('load', '--seconds', '8', '--rows', '10000'),
      see('#throughput-figures dd.first', /^[1-9][\d,]{2,}$/),
      see('#latency-figures dd.first', /\d m?s$/),
    ]);
    await shoot('light');
    await page.locator('#nodes .name', { hasText: 'node2' }).hover();
    await see('#ring .centre', 'node2256 tokens');
  });

  check('it is dark where that is preferred, and fits a phone', async () => {
    await openNode1({ colorScheme: 'dark', viewport: { width: 390, height: 800 } });
    await see('#health', 'All nodes up');
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), 'rgb(15, 17, 23)');
    assert.ok(await fitsItsWindow());
    await shoot('phone');
  });

  check('markup stays text wherever a name can appear', async () => {
    const status = (report) => {
      const [node] = report.cluster.nodes;
      Object.assign(node.member, { name: MARKUP, address: MARKUP, dc: MARKUP, rack: MARKUP });
      node.load.healing.purgeHeldBy = [MARKUP];
      report.cluster.viewOf = MARKUP;
      report.cluster.availability = [{ keyspace: MARKUP, withoutQuorum: 0, spareNodes: 1 }];
      const progress = [{ node: MARKUP, up: true, ranges: '9', rangesCopied: '3', bytes: '1', waitingFor: MARKUP }];
      report.plans = { plan: { description: MARKUP }, progress, queued: [MARKUP], handingOver: progress };
      return report;
    };
    // The policy is a second line of defence, which must not hide a fault in the first.
    await openNode1({ rewrite: { 'status.json': status }, bypassCSP: true });
    await page.locator('#nodes .name').first().hover();
    assert.equal(await page.locator('#planted, [onerror]').count(), 0);
    assert.equal((await texts('#nodes .name'))[0], MARKUP);
    assert.equal(await page.title(), `${MARKUP} · Ringstore`);
    await see('#plan h2', MARKUP);
    await see('#ring .centre', '<img src=x');
    await shoot('markup');
  });

  check('the policy refuses markup from a script', async () => {
    await openNode1();
    await assert.rejects(page.evaluate((text) => (document.body.innerHTML = text), MARKUP), /TrustedHTML/);
    await see('#health', 'All nodes up');
    assert.deepEqual(faults.splice(0), ['require-trusted-types-for']);
  });

  check('a hundred nodes with 256 tokens each stay readable', async () => {
    const members = Array.from({ length: 100 }, (_, i) => ({
      number: i + 1,
      name: `db${i + 1}`,
      tokens: Array.from({ length: 256 }, () => String(randomBytes(8).readBigInt64BE())),
    }));
    const status = (report) => {
      const [model] = report.cluster.nodes;
      report.cluster.nodes = members.map(({ number, name }) => ({
        ...model, owns: 0.01, member: { ...model.member, number, name }, ...(number === 40 && { up: false, load: undefined }),
      }));
      return report;
    };
    await openNode1({ rewrite: { 'status.json': status, 'ring.json': () => ({ members }) }, colorScheme: 'dark' });
    await see('#ring .centre', '99 of 100 up25,600 tokens');
    assert.equal(await page.locator('#ring .share').count(), 100);
    assert.equal(await page.locator('#ring .label').count(), 0);
    assert.equal(await page.locator('#ring .down circle').count(), 1);
    await shoot('hundred', false);
    await page.locator('#nodes .name').nth(1).hover();
    await see('#ring .centre', 'db2256 tokens, 1.0%');
    assert.equal(await page.locator('#ring .dim').count(), 99);
    await shoot('hundred-chosen', false);
  });

  check('a node that is down is shown, and so is the loss of the page\'s own', async () => {
    await openNode1();
    await cluster.local('kill', 'node3');
    await see('#health', '1 node down');
    await see('#nodes tr.down', 'node3');
    await shoot('down');
    await cluster.local('kill', 'node1');
    await see('#notice', 'The node does not answer. What you see is from');
    await shoot('lost');
    await cluster.local('up');
    await see('#health', 'All nodes up');
    assert.ok(await page.locator('#notice').isHidden());
  });

  check('a running plan is shown until it ends', async () => {
    await openNode1({ colorScheme: 'dark' });
    await cluster.run('plan', 'throttle', '10KiB');
    await Promise.all([
      cluster.local('add'),
      see('#plan', /Plan: .*node4.*of \d+ ranges/)
        .then(() => see('#nodes .pill', 'joining'))
        .then(() => shoot('plan'))
        .finally(() => cluster.run('plan', 'throttle', 'off')),
    ]);
    await page.locator('#plan').waitFor({ state: 'hidden' });
    await see('#ring .label', 'node4');
  });
});

describe('a secure node', () => {
  const cluster = new LocalCluster();
  let token;
  // The browser does not know the cluster's authority; SecureHttpPortTest checks the certificate.
  const openWith = (password) =>
    open(`https://${cluster.http}/`, { ignoreHTTPSErrors: true, httpCredentials: { username: 'anyone', password } });
  before(async () => {
    await cluster.up('--secure', '--nodes', '1');
    cluster.env.RINGSTORE_CA = join(cluster.dir, 'tls', 'ca.pem');
    cluster.env.RINGSTORE_TOKEN_FILE = join(cluster.dir, 'tls', 'admin.token');
    const file = join(cluster.dir, 'watcher.token');
    await cluster.run('access', 'role', 'create', 'watchers', '--monitor');
    await cluster.run('access', 'token', 'create', 'watcher', '--role', 'watchers', '--out', file);
    token = (await readFile(file, 'utf8')).trim();
  });
  after(() => cluster.destroy());

  check('a wrong password shows nothing', async () => {
    assert.equal((await openWith(`${token}x`)).status(), 401);
    assert.doesNotMatch(await page.content(), /node1/);
  });

  check('a token as the password shows the page, until it is revoked', async () => {
    await openWith(token);
    await see('#ring .centre', '1 of 1 up');
    await shoot('secure');
    await cluster.run('access', 'token', 'revoke', 'watcher', '--yes');
    await see('#notice', 'give a valid token');
  });
});

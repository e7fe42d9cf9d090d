// The download, and what the page says when it fails.

import assert from 'node:assert/strict';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { constants, gunzipSync, gzipSync } from 'node:zlib';
import { skipDrawing, VIEW } from './game.mjs';
import { screenshotPath, Site, SITE } from './site.mjs';

const PROGRAM = 'executor_bg.wasm';
const all = await readdir(SITE, { recursive: true });
const files = all.filter(path => path.includes('.') && !/\.(meta|html)$/.test(path));

const site = new Site();
let page;
before(() => site.start());
afterEach(() => page?.close());
after(() => site.stop());

async function open(faults, prepare) {
  await page?.close();
  site.faults = faults;
  page = await site.newPage({ viewport: VIEW });
  await page.addInitScript(skipDrawing);
  await prepare?.();
  await page.goto(site.address, { waitUntil: 'commit' });
}

/** The page's state once it has stopped loading. */
async function outcome() {
  const root = await page.waitForSelector('html:not([data-state=loading])', { state: 'attached' });
  return root.getAttribute('data-state');
}

async function assertFails(message) {
  assert.equal(await outcome(), 'failed');
  assert.match(await page.getByRole('status').innerText(), message);
  assert.equal(await page.getByRole('button', { name: 'Reload' }).isVisible(), true);
}

const share = () => page.$eval('progress', bar => bar.position);

const SERVERS = {
  'sends a length': bytes => [bytes, { 'Content-Length': bytes.length }],
  'sends no length': bytes => [bytes, {}],
  compresses: bytes => {
    const packed = gzipSync(bytes, { level: 1 });
    return [packed, { 'Content-Length': packed.length, 'Content-Encoding': 'gzip' }];
  },
};

for (const [habit, encode] of Object.entries(SERVERS)) {
  test(`the bar shows what has come from a server that ${habit}`, async () => {
    const program = await readFile(join(SITE, PROGRAM));
    const [body, headers] = encode(program);
    const half = body.subarray(0, body.length / 2);
    const decoded = body === program ? half : gunzipSync(half, { finishFlush: constants.Z_SYNC_FLUSH });
    const data = files.filter(path => path.startsWith('data/'));
    const sizes = await Promise.all(data.map(async path => (await stat(join(SITE, path))).size));
    const rest = sizes.reduce((sum, size) => sum + size);
    const expected = (decoded.length + rest) / (program.length + rest);

    let finish;
    const stopHalfway = response => {
      response.writeHead(200, headers).write(half);
      finish = () => response.end(body.subarray(half.length));
    };
    await open({ [PROGRAM]: stopHalfway });
    await page.waitForFunction(least => document.querySelector('progress')?.position > least, expected - 0.01);
    await page.screenshot({ path: screenshotPath('loading') });
    assert.ok((await share()) <= expected + 1e-6);
    assert.match(await page.getByRole('status').innerText(), /^Loading… \d\d%$/);
    finish();
    await page.waitForFunction(() => document.querySelector('progress').position === 1);
  });
}

test('the page says so when any one file is missing', async () => {
  assert.ok(files.includes('data/scene.rgs') && files.includes('main.js'));
  for (const path of files) {
    await open({ [path]: response => response.writeHead(404).end('Not found') });
    const subject = path.startsWith('data/') || path.startsWith('executor') ? path : '';
    await assertFails(new RegExp(`${subject} could not be downloaded. Reload`));
  }
});

const BAD_ANSWERS = {
  'a connection that breaks': (response, bytes) => response.write(bytes.subarray(0, 1000), () => response.destroy()),
  'half of a file': (response, bytes) => response.end(bytes.subarray(0, bytes.length / 2)),
  "a page in a file's place": response => response.end('<!doctype html>Sign in to this network'),
};

for (const [answer, fault] of Object.entries(BAD_ANSWERS)) {
  test(`the page says so after ${answer}`, async () => {
    for (const path of [PROGRAM, 'data/scene.rgs']) {
      await open({ [path]: fault });
      await assertFails(new RegExp(`${path} could not be downloaded. Reload`));
    }
  });
}

test('the page gives up on a download that has stalled', async () => {
  await open({ [PROGRAM]: response => response.write('\0') }, () => page.clock.install());
  await page.getByText(/Loading… \d/).waitFor();
  // Each byte of the other files starts the wait again.
  while ((await page.getAttribute('html', 'data-state')) === 'loading') await page.clock.fastForward(31_000);
  await assertFails(/could not be downloaded. Reload/);
});

test('a damaged file brings no invitation to play', async () => {
  for (const path of [PROGRAM, 'data/scene.rgs', 'data/mannequin.glb']) {
    await open({ [path]: (response, bytes) => response.end(bytes.fill(0)) });
    await assertFails(/(damaged|could not start|has stopped)\..* Reload/);
  }
});

test('a failure stays through a click and a key, and Reload then starts the game', async () => {
  await open({ 'data/scene.rgs': response => response.writeHead(503).end() });
  await outcome();
  await page.mouse.click(20, 20);
  await page.keyboard.press('KeyW');
  await assertFails(/data\/scene.rgs could not be downloaded/);
  await page.screenshot({ path: screenshotPath('failed') });
  site.faults = {};
  await Promise.all([page.waitForEvent('load'), page.getByRole('button', { name: 'Reload' }).click()]);
  assert.equal(await outcome(), 'playing');
});

test('the page says so when the WebGL context is lost, and gives the cursor back', async () => {
  await open({});
  assert.equal(await outcome(), 'playing');
  await page.mouse.click(20, 20);
  await page.waitForFunction(() => document.pointerLockElement);
  await page.$eval('canvas', canvas => canvas.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext());
  await page.getByRole('button', { name: 'Reload' }).waitFor();
  await page.waitForFunction(() => !document.pointerLockElement);
  await page.mouse.click(20, 20);
  await assertFails(/taken the graphics away. Reload/);
});

test('the page says so when there is no WebGL 2', async () => {
  await open({}, () => page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null)));
  await assertFails(/needs WebGL 2/);
});

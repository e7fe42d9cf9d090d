// The tuning panel, on a screen of twice the usual density. Clicks are in the page's pixels, so they
// hit only if the panel keeps its size.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, before, test } from 'node:test';
import { assertNear, Game, lasts, speed, VIEW } from './game.mjs';

/** Each as pixels from the window's right and top. */
const CLOSE = [50, 21];
const REVERT = [50, 51];
const LOAD = [135, 81];
const SAVE = [50, 81];
const MOVE_SPEED = [100, 190];
const ENABLED = [155, 286];
const THE_VIEW = [500, 200];

const game = new Game();
before(async () => {
  await game.start({ deviceScaleFactor: 2 });
  // Playwright takes the dialog only some time after it gets a listener.
  game.page.on('filechooser', () => {});
});
after(() => game.stop());

async function click([fromRight, y]) {
  await game.page.mouse.click(VIEW.width - fromRight, y);
  await game.wait(0.3);
}

async function press(...keys) {
  for (const key of keys) {
    await game.page.keyboard.press(key);
    await game.wait(0.2);
  }
}

async function speedByKey() {
  await game.put();
  return speed((await game.hold(['KeyW'], lasts(0.7))).at(-1));
}

async function savedPreset() {
  const [download] = await Promise.all([game.page.waitForEvent('download'), click(SAVE)]);
  assert.equal(download.suggestedFilename(), 'tuned.ron');
  return readFile(await download.path(), 'utf8');
}

async function load(buffer) {
  const [chooser] = await Promise.all([game.page.waitForEvent('filechooser'), click(LOAD)]);
  await chooser.setFiles({ name: 'mine.ron', mimeType: 'application/octet-stream', buffer });
  await game.wait(1);
}

/** The width and the height that the HUD's clock covers, in the page's pixels. Only its digits are gold there. */
async function clockSize(visit, name) {
  const png = await visit.screenshot(name, { clip: { x: 0, y: 0, width: 170, height: 60 }, scale: 'css' });
  return visit.page.evaluate(async bytes => {
    const picture = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const context = new OffscreenCanvas(picture.width, picture.height).getContext('2d');
    context.drawImage(picture, 0, 0);
    const { data, width, height } = context.getImageData(0, 0, picture.width, picture.height);
    const gold = [...Array(width * height).keys()].filter(i => data[4 * i] > 200 && data[4 * i + 2] < 110);
    const span = values => Math.max(...values) - Math.min(...values);
    return [span(gold.map(i => i % width)), span(gold.map(i => Math.floor(i / width)))];
  }, [...png]);
}

test('text has the same size as on the usual screen', async t => {
  const usual = new Game();
  t.after(() => usual.stop());
  await usual.start();
  const [expected, actual] = [await clockSize(usual, 'clock'), await clockSize(game, 'clock-dense')];
  assert.ok(expected[1] > 15);
  for (const side of [0, 1]) assertNear(actual[side], expected[side], 3);
});

test('F1 frees the pointer for the panel', async () => {
  await click(THE_VIEW);
  assert.equal(await game.isLocked(), true);
  await press('F1');
  assert.equal(await game.isLocked(), false);
  assert.equal(await game.page.isVisible('#hint'), false);
});

test('typing replaces the number, and after a click on the view the keys play', async () => {
  await click(MOVE_SPEED);
  await press('2');
  await click(THE_VIEW);
  assertNear(await speedByKey(), 2, 0.05);
});

test("Tab goes to the next field and is otherwise the browser's, and Save downloads a preset", async () => {
  await click(MOVE_SPEED);
  await press('3', 'Tab', '2', '5', 'Enter');
  assert.match(await savedPreset(), /move_speed: 3\b.*\n.*max_slope_angle: 25\b/);
  assert.equal(await game.swallows('Tab'), false);
  await click(THE_VIEW);
});

test('Revert moves a character again whose Enabled was unticked', async () => {
  await click(ENABLED);
  assertNear(await speedByKey(), 0, 0.01);
  await click(REVERT);
  assertNear(await speedByKey(), 4, 0.05);
});

test('Load opens a file, and a bad one changes nothing', async () => {
  await load(Buffer.from('\ufeff(movement: (move_speed: 2.5))', 'utf16le'));
  assertNear(await speedByKey(), 2.5, 0.05);
  await load(Buffer.from('(movement: (move_speed: 3,\njump_hight: 2))'));
  await game.screenshot('panel');
  assertNear(await speedByKey(), 2.5, 0.05);
});

test('Revert reaches back past a quick-load', async () => {
  await press('F6', 'F9');
  await game.wait(0.5);
  assertNear(await speedByKey(), 2.5, 0.05);
  await click(REVERT);
  assertNear(await speedByKey(), 4, 0.05);
});

test('Close gives the pointer back to the camera', async () => {
  await click(CLOSE);
  await game.wait(0.2);
  assert.equal(await game.isLocked(), true);
  assert.equal(await game.page.isVisible('#help'), true);
});

test('nothing went wrong on the way', () => assert.deepEqual(game.complaints, []));

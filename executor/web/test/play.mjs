// One visit to the playground, in which each test starts where the last one ended.
// The player starts at the origin and looks along +Z, with +X to its left.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, before, test } from 'node:test';
import { Game, VIEW } from './game.mjs';

const game = new Game();
before(() => game.start());
after(() => game.stop());

const [X, Y, Z] = [0, 1, 2];
const speed = ({ velocity }) => Math.hypot(velocity[X], velocity[Z]);
const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));
const lasts = seconds => (tick, [first]) => tick.time >= first.time + seconds;

function assertNear(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

/** Degrees that the view turns to the right for 100 pixels. The mouse then goes back. */
async function turnByMouse() {
  const heading = ({ look }) => (Math.atan2(-look[X], look[Z]) * 180) / Math.PI;
  const start = heading(await game.wait(0.2));
  await game.page.mouse.move(200, 150);
  const turn = heading(await game.wait(0.3)) - start;
  await game.page.mouse.move(100, 150);
  await game.wait(0.2);
  return turn;
}

async function click() {
  await game.page.mouse.click(100, 150);
  await game.wait(0.3);
}

async function assertMouseLooks() {
  assert.equal(await game.isLocked(), true);
  // The camera's default sensitivity is 0.15 degrees for a pixel.
  assertNear(await turnByMouse(), 15, 0.5);
}

async function assertMouseIsFree() {
  assert.equal(await game.isLocked(), false);
  assertNear(await turnByMouse(), 0, 0.01);
  assert.notEqual(await game.page.$eval('canvas', canvas => getComputedStyle(canvas).cursor), 'none');
}

test('the mouse is free until the first click', async () => {
  await game.page.mouse.move(100, 150);
  await assertMouseIsFree();
  await game.screenshot('start');
});

test('Space jumps, with no click first', async () => {
  const ticks = await game.hold(['Space'], (tick, all) => tick.mode === 'ground' && all.some(t => t.mode === 'air'));
  assertNear(Math.max(...ticks.map(tick => tick.position[Y])), 1.2, 0.1);
});

test('a click locks the pointer, and the mouse looks around', async () => {
  await click();
  await assertMouseLooks();
});

test('Esc frees the pointer, and neither the mouse nor the wheel moves the camera', async () => {
  await game.pressEscape();
  const before = await game.wait(0.3);
  await assertMouseIsFree();
  await game.page.mouse.wheel(0, 300);
  assertNear(distance((await game.wait(0.5)).camera, before.camera), 0, 0.02);
});

test('a click takes it back, and the wheel zooms', async () => {
  // Chromium refuses for 1.25 s after Esc.
  await game.page.waitForTimeout(1500);
  await click();
  await assertMouseLooks();
  const before = await game.wait(0.1);
  await game.page.mouse.wheel(0, 100);
  assert.ok((await game.wait(0.5)).camera[Z] < before.camera[Z] - 0.3);
});

test('W, S and Shift run and sprint, and Alt walks', async () => {
  const velocity = async keys => (await game.hold(keys, lasts(0.8))).at(-1).velocity[Z];
  const run = await velocity(['KeyS']);
  assertNear(run, -4, 0.1);
  assert.ok((await velocity(['ShiftLeft', 'KeyW'])) > 1.3 * -run);
  assertNear(await velocity(['AltLeft', 'KeyS']), 0.4 * run, 0.1);
});

test('a key that is down when the canvas loses the focus does not stick', async () => {
  await game.page.keyboard.down('KeyS');
  await game.until(tick => speed(tick) > 1);
  await game.page.$eval('canvas', canvas => canvas.blur());
  await game.page.keyboard.up('KeyS');
  assertNear(speed(await game.wait(0.7)), 0, 0.01);
  await assertMouseIsFree();
  await click();
  await assertMouseLooks();
});

test('a jump at the tunnel mantles onto its roof', async () => {
  await game.hold(['AltLeft', 'KeyW'], tick => tick.position[Z] > 2);
  await game.hold(['KeyD'], tick => tick.position[X] < -5.5);
  await game.hold(['KeyD', 'Space'], tick => tick.mode === 'mantle');
  const top = (await game.until(tick => tick.mode === 'ground')).at(-1);
  await game.screenshot('mantle');
  assertNear(top.position[Y], 1.75, 0.05);
});

/** Saves on the ladder, leaps off and loads. */
async function assertQuickLoadReturns() {
  await game.page.keyboard.press('F6');
  const saved = await game.wait(0.3);
  await game.hold(['Space'], tick => tick.mode === 'ground');
  await game.page.keyboard.press('F9');
  await game.until(tick => tick.mode === 'climb');
  const loaded = await game.wait(0.5);
  await game.screenshot('loaded');
  assert.equal(loaded.mode, 'climb');
  assertNear(distance(loaded.position, saved.position), 0, 0.02);
  assertNear(distance(loaded.camera, saved.camera), 0, 0.02);
}

test("the ladder climbs to the tower's top, with a quick-load on the way", async () => {
  // Past the turntable, which would turn the view.
  await game.hold(['KeyW'], tick => tick.position[Z] > 6.4);
  await game.hold(['KeyD'], tick => tick.position[X] < -12);
  await game.hold(['KeyW'], tick => tick.position[Z] > 14.2);
  await game.hold(['KeyD'], tick => tick.position[X] < -16.2);
  // Along the tower's back, until it meets the ladder.
  await game.hold(['AltLeft', 'KeyS', 'KeyD'], tick => tick.mode === 'climb');
  await game.hold(['KeyS'], tick => tick.position[Y] > 2);
  await game.screenshot('ladder');
  await assertQuickLoadReturns();
  const ticks = await game.hold(['AltLeft', 'KeyS'], tick => tick.mode === 'ground');
  assertNear(ticks.at(-1).position[Y], 4.9, 0.05);
});

test('a minute in a hidden tab leaves the character where it was', async () => {
  const before = await game.wait(0.3);
  // Such a tab gets no frames, and the engine then catches up.
  await game.frame(60);
  const after = await game.wait(0.5);
  assert.ok(after.time > before.time + 60);
  assertNear(distance(after.position, before.position), 0, 0.01);
});

test('F1 frees the pointer for the tuning panel, whose Save downloads a preset', async () => {
  await game.page.keyboard.press('F1');
  await game.wait(0.3);
  await assertMouseIsFree();
  const [load, save] = [VIEW.width - 135, VIEW.width - 50];
  await game.page.mouse.click(load, 81);
  await game.wait(0.3);
  await game.screenshot('load');
  const saving = game.page.mouse.click(save, 81).then(() => game.wait(0.3));
  const [download] = await Promise.all([game.page.waitForEvent('download'), saving]);
  assert.equal(download.suggestedFilename(), 'tuned.ron');
  assert.match(await readFile(await download.path(), 'utf8'), /move_speed: 4\b/);
  await game.screenshot('save');
  await game.page.mouse.move(100, 150);
  await game.page.keyboard.press('F1');
  await game.wait(0.3);
  await assertMouseLooks();
});

test('a gamepad jumps and moves', async () => {
  // No device can be plugged in, so this stands in for the browser's list of them.
  await game.page.evaluate(() => {
    const buttons = Array.from({ length: 17 }, () => ({ pressed: false, value: 0 }));
    globalThis.pad = { id: 'Pad', index: 0, connected: true, mapping: 'standard', axes: [0, 0, 0, 0], buttons };
    navigator.getGamepads = () => [pad];
  });
  await game.wait(0.2);
  await game.page.evaluate(() => void (pad.buttons[0] = { pressed: true, value: 1 }));
  await game.until(tick => tick.velocity[Y] > 2);
  await game.until(tick => tick.mode === 'ground');
  // Just outside the dead zone of 0.15, which is the only one.
  await game.page.evaluate(() => void (pad.axes[1] = 0.23));
  assertNear(speed(await game.wait(0.5)), 0.4, 0.03);
  // Towards the camera, and so away from the ladder.
  await game.page.evaluate(() => void (pad.axes[1] = 1));
  await game.until(tick => tick.velocity[Z] < -2);
  await game.page.evaluate(() => void (navigator.getGamepads = () => [null]));
  const unplugged = await game.wait(0.7);
  assert.equal(unplugged.mode, 'ground');
  assertNear(speed(unplugged), 0, 0.01);
});

test('the picture follows the size of the window', async () => {
  await game.page.setViewportSize({ width: 900, height: 400 });
  await game.wait(0.3);
  assert.deepEqual(await game.page.$eval('canvas', canvas => [canvas.width, canvas.height]), [900, 400]);
  await game.screenshot('resized');
});

test('nothing went wrong on the way', () => {
  // The engine asks for each resource's optional `.options` file, and takes the error page for it.
  const others = game.complaints.filter(text => !text.includes('.options'));
  assert.deepEqual(others.filter(text => !/user gesture/i.test(text)), []);
  assert.equal(others.length, 1, 'the pointer is refused once, before the first click');
});

test('a browser with no pointer lock plays by the keys', async () => {
  const phone = new Game();
  try {
    await phone.start(() => {
      delete Element.prototype.requestPointerLock;
      delete Document.prototype.exitPointerLock;
      delete Document.prototype.pointerLockElement;
    });
    // A click asks for the pointer, and Esc and the tuning panel give it back.
    await phone.page.mouse.click(100, 150);
    for (const key of ['Escape', 'F1', 'F1']) {
      await phone.page.keyboard.press(key);
      await phone.wait(0.2);
    }
    assertNear((await phone.hold(['KeyS'], lasts(0.8))).at(-1).velocity[Z], -4, 0.1);
    assert.deepEqual(phone.complaints.filter(text => !text.includes('.options')), []);
  } finally {
    await phone.stop();
  }
});

// One visit with a keyboard and a mouse. Each test starts where the player does, looking along +Z
// with +X to its left, and with the cursor as the last test left it.

import assert from 'node:assert/strict';
import { after, before, beforeEach, test } from 'node:test';
import { assertNear, distance, Game, hasLanded, heading, lasts, speed, VIEW, X, Y, Z } from './game.mjs';

const game = new Game();
before(() => game.start());
beforeEach(() => game.put());
after(() => game.stop());

/** Degrees that the view turns to the right for 100 pixels. The mouse then goes back. */
async function turnByMouse() {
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
  assert.equal(await game.page.isVisible('#hint'), false);
  // The camera's default sensitivity is 0.15 degrees for a pixel.
  assertNear(await turnByMouse(), 15, 0.5);
}

async function assertMouseIsFree() {
  assert.equal(await game.isLocked(), false);
  assertNear(await turnByMouse(), 0, 0.01);
  assert.notEqual(await game.page.$eval('canvas', canvas => getComputedStyle(canvas).cursor), 'none');
  const hint = await game.page.getByText('Click to look around').boundingBox();
  assert.ok(hint.x > 0.6 * VIEW.width, 'the hint is clear of the character');
}

test('the mouse is free until the first click', async () => {
  await game.page.mouse.move(100, 150);
  await assertMouseIsFree();
  await game.screenshot('start');
});

test('Space jumps, with no click first', async () => {
  const ticks = await game.hold(['Space'], hasLanded);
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

test("while the pointer is free, F5, Tab and Ctrl's shortcuts are the browser's", async () => {
  for (const key of ['F5', 'F12', 'Control+KeyL']) assert.equal(await game.swallows(key), false, key);
  for (const key of ['Space', 'F6']) assert.equal(await game.swallows(key), true, key);
  assert.equal(await game.swallows('Tab'), false);
});

test('a click takes the pointer back, and the wheel zooms', async () => {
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
  // The prefab's `walk_share`.
  assertNear(await velocity(['AltLeft', 'KeyS']), 0.37 * run, 0.05);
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

/** Stands the player 2 m from the wall that the practice ledge and ladder are on, facing that node. */
async function face(name) {
  const wall = (await game.placeOf('Practice ladder'))[Z];
  await game.put([(await game.placeOf(name))[X], 0, wall + 2], 180);
}

test('a jump at a ledge mantles onto it', async () => {
  await face('Practice ledge');
  await game.hold(['KeyW'], lasts(0.6));
  await game.hold(['KeyW', 'Space'], tick => tick.mode === 'mantle');
  const top = (await game.until(tick => tick.mode === 'ground')).at(-1);
  assertNear(top.position[Y], 2, 0.05);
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
  await face('Practice ladder');
  await game.hold(['KeyW'], tick => tick.mode === 'climb' && tick.position[Y] > 2);
  await assertQuickLoadReturns();
  const ticks = await game.hold(['AltLeft', 'KeyW'], tick => tick.mode === 'ground');
  assertNear(ticks.at(-1).position[Y], 4.5, 0.05);
});

test('an enemy gives chase, E knocks it down, and it gets up again, also in a loaded game', async () => {
  await game.meetEnemy();
  await game.page.keyboard.press('KeyE');
  await game.until(tick => tick.followers[0].isDown, 2);
  await game.wait(0.4);
  await game.page.keyboard.press('F6');
  await game.screenshot('enemies');
  await game.until(tick => !tick.followers[0].isDown);
  await game.page.keyboard.press('F9');
  await game.until(tick => tick.followers[0].isDown, 1);
  await game.until(tick => !tick.followers[0].isDown);
  // The others cross the wall and the stage to get here.
  const post = index => game.first.followers[index].position;
  await game.until(tick => tick.followers.every(({ position }, index) => position[Z] > post(index)[Z] + 2), 20);
  // Until the player is on its feet again, in case one has hit it.
  await game.put();
  await game.wait(5);
});

test('the pool is swum and the zip line ridden, with debug drawing on', async () => {
  await game.page.keyboard.press('F2');
  const pool = await game.placeOf('Water');
  await game.put([pool[X] + 8, pool[Y] - 1.5, pool[Z]]);
  await game.until(tick => tick.mode === 'swim', 2);

  const gangway = await game.placeOf('Gangway');
  await game.put([gangway[X], gangway[Y] + 0.3, gangway[Z]], 180);
  await game.hold(['KeyW', 'Space'], tick => tick.mode === 'zip line', 2);
  const end = (await game.until(tick => tick.mode === 'ground')).at(-1);
  assert.ok(end.position[Z] < gangway[Z] - 35);
  await game.page.keyboard.press('F2');
});

test('after ten minutes in a hidden tab, play resumes at once from where it was', async () => {
  // The engine treats every fifth long frame differently.
  for (let round = 0; round < 6; round++) {
    const before = await game.wait(0.1);
    // Such a tab gets no frames.
    const ticks = [...(await game.frame(600)), ...(await game.frame())];
    assert.ok(ticks.length < 30, `it ran ${ticks.length} ticks`);
    assertNear(ticks.at(-1).time - before.time, 0.3, 0.25);
    assertNear(distance(ticks.at(-1).position, before.position), 0, 0.01);
  }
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

test('nothing went wrong on the way', () => assert.deepEqual(game.complaints, []));

test('a browser with no pointer lock plays by the keys', async () => {
  const phone = new Game();
  try {
    await phone.start({}, () => {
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
    assert.deepEqual(phone.complaints, []);
  } finally {
    await phone.stop();
  }
});

// One visit on a phone, in which each test starts where the player does.

import assert from 'node:assert/strict';
import { after, before, beforeEach, test } from 'node:test';
import { assertNear, distance, Game, hasLanded, heading, speed, X, Y, Z } from './game.mjs';

const UPRIGHT = { width: 360, height: 640 };
const ON_ITS_SIDE = { width: 640, height: 320 };
const CONTROLS = ['#stick', ...['jump', 'crouch', 'sprint', 'attack'].map(name => `[name=${name}]`)];
const [STICK, JUMP, CROUCH, SPRINT, ATTACK] = CONTROLS;

const game = new Game();
before(async () => {
  await game.start({ viewport: UPRIGHT, deviceScaleFactor: 3, isMobile: true, hasTouch: true });
  // The page would read any time before it opened as 0.
  timestamp = Date.now() / 1000;
});
beforeEach(async () => {
  if (fingers.size) await cancelAll();
  await game.put();
});
after(() => game.stop());

const fingers = new Map();
/** Seconds. Events are stamped with this, so that a tap is short on any machine. */
let timestamp;

function send(type, touchPoints, seconds = 0.01) {
  timestamp += seconds;
  return game.session.send('Input.dispatchTouchEvent', { type, touchPoints, timestamp });
}

function cancelAll() {
  fingers.clear();
  return send('touchCancel', []);
}

/** Puts one more finger down, on the middle of a control or at a point. */
async function touch(target) {
  const box = typeof target === 'string' && (await game.page.locator(target).boundingBox());
  const id = Math.max(0, ...fingers.keys()) + 1;
  const point = { id, ...(box ? { x: box.x + box.width / 2, y: box.y + box.height / 2 } : target) };
  fingers.set(id, point);
  await send('touchStart', [...fingers.values()]);
  return {
    drag(right, down) {
      point.x += right;
      point.y += down;
      return send('touchMove', [...fingers.values()]);
    },
    lift(afterSeconds) {
      fingers.delete(id);
      return send('touchEnd', [point], afterSeconds);
    },
  };
}

const tap = async target => (await touch(target)).lift();

async function pushStick(right, down) {
  const thumb = await touch(STICK);
  await thumb.drag(right, down);
  return thumb;
}

test('the controls fit the screen either way up, and no keys are listed', async () => {
  for (const [name, screen] of Object.entries({ 'phone-side': ON_ITS_SIDE, phone: UPRIGHT })) {
    await game.page.setViewportSize(screen);
    await game.wait(0.3);
    // The camera's 62 degrees go to the shorter side.
    assertNear((await game.wait(0.1)).viewWidth, screen === UPRIGHT ? 62 : 100.5, 0.5);
    await game.screenshot(name);
    const boxes = await Promise.all(CONTROLS.map(control => game.page.locator(control).boundingBox()));
    const middle = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
    for (const [index, box] of boxes.entries()) {
      assert.ok(box.x >= 0 && box.x + box.width <= screen.width && box.y + box.height <= screen.height);
      assert.ok(box.width >= 48, 'a finger can hit it');
      assert.equal(middle(box)[0] < screen.width / 2, CONTROLS[index] === STICK);
      for (const other of boxes.slice(0, index)) {
        assert.ok(distance(middle(box), middle(other)) > (box.width + other.width) / 2);
      }
    }
    // A density of 3 is drawn at 2.
    const pixels = await game.page.$eval('canvas', canvas => [canvas.width, canvas.height]);
    assert.deepEqual(pixels, [2 * screen.width, 2 * screen.height]);
  }
  assert.doesNotMatch(await game.page.innerText('body'), /click|WASD/i);
});

test('the stick moves the character: the further, the faster', async () => {
  const thumb = await pushStick(0, -60);
  assertNear((await game.wait(0.5)).velocity[Z], 4, 0.1);
  await thumb.drag(26, 60);
  const { velocity } = await game.wait(0.5);
  assertNear(velocity[X], -2, 0.2);
  assertNear(velocity[Z], 0, 0.05);
  await thumb.lift();
  assertNear(speed(await game.wait(0.5)), 0, 0.01);
});

test('the stick comes to a thumb that misses it', async () => {
  const thumb = await touch({ x: 120, y: UPRIGHT.height - 220 });
  assertNear(speed(await game.wait(0.3)), 0, 0.01);
  await thumb.drag(0, -60);
  assertNear((await game.wait(0.5)).velocity[Z], 4, 0.1);
});

test('a drag turns the view, and does nothing else', async () => {
  const before = await game.wait(0.1);
  const finger = await touch({ x: 150, y: 200 });
  await finger.drag(100, 40);
  await finger.lift();
  const after = await game.wait(0.3);
  assertNear(heading(after) - heading(before), 30, 0.5);
  assert.ok(after.look[Y] < before.look[Y] - 0.15);
  assertNear(distance(after.position, before.position), 0, 0.01);
  assert.equal(await game.isLocked(), false);
});

test('Jump jumps in full while it is held, and a tap between two ticks counts', async () => {
  const height = async () => Math.max(...(await game.until(hasLanded)).map(tick => tick.position[Y])) - game.first.position[Y];
  const finger = await touch(JUMP);
  assertNear(await height(), 1.2, 0.1);
  await finger.lift();
  await game.wait(0.2);
  await tap(JUMP);
  assertNear(await height(), 0.6, 0.45);
});

test('Crouch crouches while it is held', async () => {
  const finger = await touch(CROUCH);
  await pushStick(0, -60);
  assertNear(speed(await game.wait(0.6)), 1.4, 0.1);
  await finger.lift();
  assertNear(speed(await game.wait(0.6)), 4, 0.1);
});

test('Sprint lasts while it is held, or from one tap to the next', async () => {
  const isSprinting = async () => {
    await game.put();
    return speed(await game.wait(0.1)) > 5;
  };
  await pushStick(0, -60);
  const finger = await touch(SPRINT);
  assert.equal(await isSprinting(), true);
  await finger.lift(1);
  assert.equal(await isSprinting(), false);
  for (const expected of [true, false]) {
    await tap(SPRINT);
    assert.equal(await isSprinting(), expected);
    assert.equal(await game.page.getAttribute(SPRINT, 'aria-pressed'), String(expected));
  }
});

test('three fingers run, look and jump at once, and each lifts alone', async () => {
  await pushStick(0, -60);
  const looking = await touch({ x: 200, y: 200 });
  const jumping = await touch(JUMP);
  await looking.drag(50, 0);
  const inAir = await game.wait(0.3);
  assert.equal(inAir.mode, 'air');
  assertNear(heading(inAir), 15, 0.5);
  await jumping.lift();
  await looking.lift();
  await game.until(tick => tick.mode === 'ground');
  assertNear(speed(await game.wait(0.3)), 4, 0.1);
});

test('no control sticks when the system takes the fingers, or the page loses the focus', async () => {
  for (const interrupt of [cancelAll, () => game.page.evaluate(() => dispatchEvent(new Event('blur')))]) {
    await pushStick(0, -60);
    await game.until(tick => speed(tick) > 1);
    await interrupt();
    assertNear(speed(await game.wait(0.5)), 0, 0.01);
  }
});

test('Attack knocks down an enemy that has chased the player', async () => {
  await game.meetEnemy();
  await tap(ATTACK);
  await game.until(tick => tick.followers.some(enemy => enemy.isDown), 2);
  await game.screenshot('phone-attack');
});

test('a mouse puts the controls away, and a finger brings them back', async () => {
  await game.page.mouse.click(150, 200);
  assert.equal(await game.page.isVisible(STICK), false);
  await game.wait(0.2);
  await tap({ x: 150, y: 200 });
  assert.equal(await game.page.isVisible(STICK), true);
  await game.page.waitForFunction(() => !document.pointerLockElement);
});

test('nothing went wrong on the way', () => assert.deepEqual(game.complaints, []));

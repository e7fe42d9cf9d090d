// Opens the playground in headless Chromium and watches the game's ticks.

import assert from 'node:assert/strict';
import { PATIENCE, screenshotPath, Site } from './site.mjs';

/** Small, since it is drawn without a graphics card. */
export const VIEW = { width: 640, height: 360 };
/** Seconds of play in a frame. */
const FRAME = 0.1;

export const [X, Y, Z] = [0, 1, 2];
export const speed = ({ velocity }) => Math.hypot(velocity[X], velocity[Z]);
export const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));
/** Degrees to the right of +Z. */
export const heading = ({ look }) => (Math.atan2(-look[X], look[Z]) * 180) / Math.PI;
export const lasts = seconds => (tick, [first]) => tick.time >= first.time + seconds;
export const hasLanded = (tick, all) => tick.mode === 'ground' && all.some(({ mode }) => mode === 'air');

export function assertNear(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

/** Runs in the page. Drawing in software is slow, so only `paint` draws a frame, which then stays on the page. */
export function skipDrawing() {
  let isPainting = false;
  for (const name of ['drawElements', 'drawElementsInstanced', 'clear', 'blitFramebuffer']) {
    const draw = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...args) {
      if (isPainting) draw.apply(this, args);
    };
  }
  globalThis.paint = async () => {
    await new Promise(requestAnimationFrame);
    isPainting = true;
    await new Promise(requestAnimationFrame);
    isPainting = false;
  };
}

/** Runs in the page. The clock moves only in `play`, or on a slow machine the character would run metres past each mark. */
function takeControl() {
  const ticks = [];
  globalThis.answers = [];
  globalThis.onPlaygroundTick = tick => {
    ticks.push(tick);
    return answers.shift();
  };
  let time = performance.now();
  performance.now = () => time;
  globalThis.play = async seconds => {
    time += 1000 * seconds;
    await new Promise(requestAnimationFrame);
    return ticks.splice(0);
  };
}

export class Game {
  #site = new Site();
  #log = [];

  /** `device` has Playwright's options for a page, and `prepare` runs in the page before the game does. */
  async start(device, prepare) {
    await this.#site.start();
    this.page = await this.#site.newPage({ viewport: VIEW, ...device });
    this.page.on('pageerror', error => this.#log.push(error.message));
    this.page.on('console', message => {
      const text = message.text();
      if (message.type() === 'error' || /^\[(WARNING|ERROR)\]/.test(text)) this.#log.push(text);
    });
    this.session = await this.page.context().newCDPSession(this.page);
    await this.page.addInitScript(skipDrawing);
    if (prepare) await this.page.addInitScript(prepare);
    await this.page.goto(this.#site.address);
    const problem = await this.#load();
    if (problem) throw new Error([problem, ...this.complaints].join('\n'));
    await this.page.evaluate(takeControl);
    this.first = await this.wait(1);
  }

  /** Why the page did not load, if so. Playwright's own queries count as clicks, and would earn the game the pointer. */
  async #load() {
    const expression = `new Promise(done => {
      setInterval(() => {
        const { state } = document.documentElement.dataset;
        if (state === 'playing') setTimeout(done, 1000);
        if (state === 'failed') done(document.querySelector('[role=status]').textContent);
      }, 100);
      setTimeout(done, ${PATIENCE}, 'The scene never loaded.');
    })`;
    return (await this.session.send('Runtime.evaluate', { expression, awaitPromise: true })).result.value;
  }

  stop() {
    return this.#site.stop();
  }

  /** What the game has thrown, or logged as a warning or an error. The engine warns of each optional file that it misses. */
  get complaints() {
    return this.#log.filter(text => !text.includes('.options'));
  }

  /** Where the node of this name is. */
  async placeOf(name) {
    await this.page.evaluate(name => void (onPlaygroundTick.watched = [name]), name);
    const place = (await this.wait(0.1)).places[name];
    assert.ok(place, `The scene has no node named ${name}`);
    return place;
  }

  /** Stands the player there, by default where it started, with the view turned `yaw` degrees left of +Z. */
  async put(position = this.first.position, yaw = 0) {
    await this.page.evaluate(answer => void answers.push(answer), { position, yaw });
    return this.wait(0.5);
  }

  /** Faces the first enemy from 7 m away, and waits until it has come within reach. */
  async meetEnemy() {
    const post = this.first.followers[0].position;
    // Above the hills, which are before it.
    await this.put([post[X], post[Y] + 1.3, post[Z] + 7], 180);
    await this.page.keyboard.down('KeyW');
    await this.wait(0.2);
    await this.page.keyboard.up('KeyW');
    await this.until(tick => distance(tick.followers[0].position, tick.position) < 2);
  }

  /** The ticks of one frame that is this long. */
  frame(seconds = FRAME) {
    return this.page.evaluate(seconds => play(seconds), seconds);
  }

  /** The ticks from now until one meets `isDone`, which must be within `seconds` of play. */
  async until(isDone, seconds = 10) {
    const ticks = [];
    for (let time = 0; time < seconds; time += FRAME) {
      for (const tick of await this.frame()) {
        ticks.push(tick);
        if (isDone(tick, ticks)) return ticks;
      }
    }
    throw new Error(`Never ${isDone}. The last tick was ${JSON.stringify(ticks.at(-1))}`);
  }

  /** The last tick of that much play. */
  async wait(seconds) {
    return (await this.until((tick, [first]) => tick.time >= first.time + seconds, seconds + 1)).at(-1);
  }

  /** Holds the keys until a tick meets `isDone`, and lets the character come to rest. Returns the ticks with them down. */
  async hold(keys, isDone, seconds) {
    try {
      for (const key of keys) await this.page.keyboard.down(key);
      return await this.until(isDone, seconds);
    } finally {
      for (const key of keys) await this.page.keyboard.up(key);
      await this.wait(0.5);
    }
  }

  isLocked() {
    return this.page.evaluate(() => document.pointerLockElement !== null);
  }

  /** Whether the game keeps this key from the browser. */
  async swallows(key) {
    await this.page.evaluate(() => addEventListener('keydown', event => (globalThis.lastKey = event), { capture: true }));
    await this.page.keyboard.press(key);
    return this.page.evaluate(() => lastKey.defaultPrevented);
  }

  /** Playwright's own Esc goes to the page. With a native key code it goes to the browser first, as a user's does. */
  async pressEscape() {
    const key = { key: 'Escape', code: 'Escape', windowsVirtualKeyCode: 27, nativeVirtualKeyCode: 9 };
    for (const type of ['rawKeyDown', 'keyUp']) await this.session.send('Input.dispatchKeyEvent', { type, ...key });
  }

  /** Saves a picture of the page, and returns it. `options` are Playwright's. */
  async screenshot(name, options) {
    await this.page.evaluate(() => paint());
    return this.page.screenshot({ path: screenshotPath(name), ...options });
  }
}

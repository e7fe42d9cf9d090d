// Serves the built site, opens it in headless Chromium and watches the game's ticks.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { chromium } from 'playwright-core';

const SITE = process.env.SUREFOOT_SITE;
export const SCREENSHOTS = join(SITE, '..', 'web-screenshots');
/** Small, since it is drawn without a graphics card. */
export const VIEW = { width: 640, height: 360 };
/** Seconds of play in a frame. */
const FRAME = 0.1;
/** Milliseconds. Far more than a busy machine needs. */
const PATIENCE = 180_000;

async function serve() {
  const options = ['-u', '-m', 'http.server', '--bind', '127.0.0.1', '--directory', SITE, '0'];
  const server = spawn('python3', options, { stdio: ['ignore', 'pipe', 'ignore'] });
  process.on('exit', () => server.kill());
  const [greeting] = await once(server.stdout, 'data');
  return { server, address: `http://127.0.0.1:${String(greeting).match(/port (\d+)/)[1]}/` };
}

/**
 * Runs in the page. Drawing in software is so slow that the character would run metres past each
 * mark. So the clock moves only in `play`, and pixels are drawn only in `paint`.
 */
function takeControl() {
  const ticks = [];
  globalThis.onPlaygroundTick = tick => ticks.push(tick);
  let time = performance.now();
  performance.now = () => time;
  const frame = () => new Promise(requestAnimationFrame);
  globalThis.play = async seconds => {
    time += 1000 * seconds;
    await frame();
    return ticks.splice(0);
  };

  const gl = document.querySelector('canvas').getContext('webgl2');
  let isPainting = false;
  for (const name of ['drawElements', 'drawElementsInstanced', 'clear', 'blitFramebuffer']) {
    const draw = gl[name].bind(gl);
    gl[name] = (...args) => isPainting && draw(...args);
  }
  globalThis.paint = async isOn => {
    isPainting = isOn;
    await frame();
    await frame();
  };
}

export class Game {
  /** What the game has logged as a warning or an error, and what it has thrown. */
  complaints = [];

  /** `prepare` runs in the page before the game does. */
  async start(prepare) {
    const { server, address } = await serve();
    this.server = server;
    const args = ['--enable-unsafe-swiftshader', '--disable-quic'];
    this.browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
    this.page = await this.browser.newPage({ viewport: VIEW });
    this.page.setDefaultTimeout(PATIENCE);
    this.page.on('pageerror', error => this.complaints.push(error.message));
    this.page.on('console', message => {
      const text = `${message.text()} ${message.location().url}`;
      if (message.type() === 'error' || /^\[(WARNING|ERROR)\]/.test(text)) this.complaints.push(text);
    });
    this.session = await this.page.context().newCDPSession(this.page);
    if (prepare) await this.page.addInitScript(prepare);
    await this.page.goto(address);
    const note = await this.#load();
    if (!note.startsWith('Click')) throw new Error([note, ...this.complaints].join('\n'));
    await this.page.evaluate(takeControl);
    await this.wait(1);
  }

  /** What the page says once it has loaded. Playwright's own queries count as clicks, and would earn the game the pointer. */
  async #load() {
    const expression = `new Promise(done => {
      const note = document.querySelector('[role=status]');
      setInterval(() => note.textContent.startsWith('Loading') || setTimeout(done, 1000, note.textContent), 100);
      setTimeout(done, ${PATIENCE}, 'The scene never loaded.');
    })`;
    return (await this.session.send('Runtime.evaluate', { expression, awaitPromise: true })).result.value;
  }

  async stop() {
    await this.browser?.close();
    this.server?.kill();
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

  /** Playwright's own Esc goes to the page. With a native key code it goes to the browser first, as a user's does. */
  async pressEscape() {
    const key = { key: 'Escape', code: 'Escape', windowsVirtualKeyCode: 27, nativeVirtualKeyCode: 9 };
    for (const type of ['rawKeyDown', 'keyUp']) await this.session.send('Input.dispatchKeyEvent', { type, ...key });
  }

  async screenshot(name) {
    await this.page.evaluate(() => paint(true));
    await this.page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) });
    await this.page.evaluate(() => paint(false));
  }
}

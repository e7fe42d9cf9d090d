// Downloads the playground and starts it. `fail` is in index.html.

import { download, serveFromMemory } from './download.js';
import { shareKeyboardAndMouse } from './keys.js';
import { addTouchControls } from './touch.js';

/** Pixels of the picture for each of the page's. More are hard to see, and a phone would draw over twice as many. */
const HIGHEST_DENSITY = 2;
/** Frames in which the scene must appear. Its files are in memory by then, so it takes only a few. */
const PATIENCE = 600;
const DAMAGED = "The playground's files are damaged.";

const page = document.documentElement;
const isLoading = () => page.dataset.state === 'loading';

function showProgress(received, total) {
  if (!isLoading()) return;
  Object.assign(document.querySelector('progress'), { max: total, value: received });
  const percent = Math.floor((100 * received) / total);
  document.querySelector('[role=status]').textContent = received < total ? `Loading… ${percent}%` : 'Starting…';
}

function hasWebGl() {
  const gl = document.createElement('canvas').getContext('webgl2');
  gl?.getExtension('WEBGL_lose_context')?.loseContext();
  return Boolean(gl);
}

/** The engine sizes its picture and its text by `devicePixelRatio`. */
function limitDensity() {
  const real = Object.getOwnPropertyDescriptor(window, 'devicePixelRatio').get.bind(window);
  Object.defineProperty(window, 'devicePixelRatio', { get: () => Math.min(real(), HIGHEST_DENSITY) });
  // Where this exists, the engine takes the picture's size from it instead.
  delete ResizeObserverEntry.prototype.devicePixelContentBoxSize;
}

function watchForFailures() {
  const stop = () => fail('The playground has stopped. The console says why.');
  // The browser's own notices come with no error.
  addEventListener('error', ({ error }) => error && stop());
  // A refusal of the cursor is a rejection too, and no failure.
  addEventListener('unhandledrejection', ({ reason }) => reason instanceof WebAssembly.RuntimeError && stop());
  addEventListener('webglcontextlost', () => fail('The browser has taken the graphics away.'), { capture: true });
}

async function waitForScene() {
  globalThis.onPlaygroundTick = ({ isDamaged }) => {
    delete globalThis.onPlaygroundTick;
    if (isDamaged) fail(DAMAGED);
    if (isLoading()) page.dataset.state = 'playing';
  };
  for (let frame = 0; frame < PATIENCE && isLoading(); frame++) await new Promise(requestAnimationFrame);
  if (isLoading()) fail(DAMAGED);
}

async function start() {
  const files = await download(showProgress);
  const { default: run } = await import('./executor.js').catch(error => {
    throw new Error('executor.js could not be downloaded.', { cause: error });
  });
  if (!isLoading()) return;
  const program = files.get('executor_bg.wasm');
  files.delete('executor_bg.wasm');
  serveFromMemory(files);
  limitDensity();
  watchForFailures();
  shareKeyboardAndMouse();
  addTouchControls();
  await run({ module_or_path: program }).catch(error => {
    throw new Error('The playground could not start. The console says why.', { cause: error });
  });
  await waitForScene();
}

if (hasWebGl()) {
  start().catch(error => {
    console.error(error, error.cause);
    fail(error.message);
  });
} else {
  fail('The playground needs WebGL 2, which this browser lacks or has switched off.', 'Try another browser.');
}

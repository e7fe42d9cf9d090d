// The on-screen controls. Each finger works the control that it came down on, until it lifts.

/** Degrees that the view turns for a pixel of a drag. */
const DRAG_SENSITIVITY = 0.3;
/** Shares of the stick's radius: within the first it does nothing, and from the second it gives full speed. */
const DEAD_ZONE = 0.1;
const FULL_PUSH = 0.75;
/** Milliseconds. A press of Sprint that is shorter leaves it on, which frees the thumb to jump. */
const LONGEST_TAP = 250;

const page = document.documentElement;
const ring = document.querySelector('#stick');
const knob = document.querySelector('#knob');
const buttons = [...document.querySelectorAll('#touch button')];

/** What each finger works, by its pointer's id: `{ element, move(event), lift(event) }`. */
const fingers = new Map();
/** The buttons pressed since the last tick, so that a tap between two ticks counts. */
const tapped = new Set();
/** X to the right and Y ahead, up to a length of 1. */
let stick = [0, 0];
/** Degrees to the right and down, since the last tick. */
let turn = [0, 0];
let staysSprinting = false;

const isHeld = element => [...fingers.values()].some(finger => finger.element === element);
const isOn = button => isHeld(button) || (button.name === 'sprint' && staysSprinting);

function holdStick(first) {
  const { left, top, width } = ring.getBoundingClientRect();
  const radius = width / 2;
  let centre = [left + radius, top + radius];
  // The stick comes to a thumb that has missed it.
  const miss = [first.clientX - centre[0], first.clientY - centre[1]];
  if (Math.hypot(...miss) > radius) {
    ring.style.translate = `${miss[0]}px ${miss[1]}px`;
    centre = [first.clientX, first.clientY];
  }
  const move = ({ clientX, clientY }) => {
    const [right, down] = [clientX - centre[0], clientY - centre[1]];
    const length = Math.hypot(right, down) || 1;
    const push = Math.min(length / radius, FULL_PUSH);
    const speed = Math.max(push - DEAD_ZONE, 0) / (FULL_PUSH - DEAD_ZONE);
    stick = [(speed * right) / length, (speed * -down) / length];
    knob.style.translate = [right, down].map(pixels => `${(pixels / length) * push * radius}px`).join(' ');
  };
  move(first);
  const lift = () => {
    stick = [0, 0];
    ring.style.translate = knob.style.translate = '';
  };
  return { element: ring, move, lift };
}

function holdButton(button, first) {
  tapped.add(button);
  if (button.name !== 'sprint') return { element: button };
  const wasOn = staysSprinting;
  const lift = last => {
    staysSprinting = !wasOn && last?.type === 'pointerup' && last.timeStamp - first.timeStamp < LONGEST_TAP;
  };
  return { element: button, lift };
}

function holdView(first) {
  let last = first;
  const move = event => {
    turn[0] += (event.clientX - last.clientX) * DRAG_SENSITIVITY;
    turn[1] += (event.clientY - last.clientY) * DRAG_SENSITIVITY;
    last = event;
    document.querySelector('#touch-hint').hidden = true;
  };
  return { move };
}

function showButtons() {
  for (const button of buttons) button.setAttribute('aria-pressed', isOn(button));
}

function press(event) {
  page.dataset.input = 'touch';
  // A finger has no place on the page while the cursor is locked.
  if (document.pointerLockElement) document.exitPointerLock();
  const { target } = event;
  let finger;
  if (buttons.includes(target)) finger = holdButton(target, event);
  else if (target.closest('#stick-zone') && !isHeld(ring)) finger = holdStick(event);
  else finger = holdView(event);
  fingers.set(event.pointerId, finger);
  showButtons();
}

function lift(id, event) {
  fingers.get(id)?.lift?.(event);
  fingers.delete(id);
  showButtons();
}

function liftAll() {
  for (const id of fingers.keys()) lift(id);
}

function useMouse() {
  liftAll();
  staysSprinting = false;
  page.dataset.input = 'mouse';
}

/** The game calls this in each tick. */
function takeControls() {
  const controls = { stick, turn };
  for (const button of buttons) {
    // One attack for each press.
    controls[button.name] = tapped.has(button) || (isOn(button) && button.name !== 'attack');
  }
  tapped.clear();
  turn = [0, 0];
  return controls;
}

/** Hears a finger or a pen in the engine's place. */
function onFinger(type, listener) {
  const hear = event => {
    if (event.pointerType === 'mouse' || page.dataset.state !== 'playing') return;
    // Or the canvas would lose the keyboard, and the browser would send a mouse's events too.
    event.preventDefault();
    event.stopPropagation();
    listener(event);
  };
  addEventListener(type, hear, { capture: true });
}

export function addTouchControls() {
  if (matchMedia('(pointer: coarse)').matches) page.dataset.input = 'touch';
  onFinger('pointerdown', press);
  onFinger('pointermove', event => fingers.get(event.pointerId)?.move?.(event));
  for (const type of ['pointerup', 'pointercancel']) onFinger(type, event => lift(event.pointerId, event));
  addEventListener('pointerdown', event => event.pointerType === 'mouse' && useMouse());
  // A finger that lifts in another app is never reported.
  addEventListener('blur', liftAll);
  document.addEventListener('visibilitychange', liftAll);
  // A long press would open a menu, and two quick taps would zoom an iPhone.
  for (const type of ['contextmenu', 'touchend']) {
    document.querySelector('#touch').addEventListener(type, event => event.cancelable && event.preventDefault());
  }
  globalThis.takeTouchControls = takeControls;
}

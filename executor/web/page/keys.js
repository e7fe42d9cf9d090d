// Shares the keyboard and the mouse between the game and the browser. The engine would keep every key.

const GAME_FUNCTION_KEYS = ['F1', 'F2', 'F6', 'F9'];
/** With Ctrl, these edit a field. */
const EDITING_KEYS = ['KeyA', 'ArrowLeft', 'ArrowRight', 'Home', 'End'];

const page = document.documentElement;

function isForBrowser({ code, ctrlKey, metaKey, altKey }, isTyping) {
  if (/^F\d+$/.test(code)) return !GAME_FUNCTION_KEYS.includes(code);
  if (code === 'Tab') return !isTyping;
  if (/^(Control|Meta)/.test(code)) return false;
  if (ctrlKey || metaKey) return !(isTyping && EDITING_KEYS.includes(code));
  return altKey && code.startsWith('Arrow');
}

export function shareKeyboardAndMouse() {
  let isTyping = false;
  globalThis.onTuningPanel = (isOpen, hasKeyboard) => {
    page.toggleAttribute('data-tuning', isOpen);
    isTyping = hasKeyboard;
  };

  document.addEventListener('pointerlockchange', () => {
    page.toggleAttribute('data-locked', Boolean(document.pointerLockElement));
    if (page.dataset.state === 'failed') document.exitPointerLock();
  });

  // Only the press is withheld from the game, so that no key can stick.
  const withhold = event => {
    if (document.pointerLockElement) return;
    if (page.dataset.state === 'failed' || isForBrowser(event, isTyping)) event.stopPropagation();
  };
  addEventListener('keydown', withhold, { capture: true });
}

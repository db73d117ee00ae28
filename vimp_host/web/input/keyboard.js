import { legacyCode } from './key-codes.js';

const CONTROL = 17;
const ALT = 18;

/**
 * Sends each key to the window that is open, or else to the game.
 * @param {{modes: Record<number, string>, cmds: Record<number, string>}} controls
 * @param {import('./held-keys.js').HeldKeys} keys
 * @param {import('../ui/hud.js').Hud} hud
 */
export function listenToKeyboard({ modes, cmds }, keys, hud) {
  const { chat, vote, stat } = hud;
  let scoresHeld = false;

  /** @param {KeyboardEvent} event @returns {(() => void) | undefined} */
  function actionFor(event) {
    const code = legacyCode(event);
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
    if (cmds[code] === 'escape') return () => [chat, stat, vote].find((mode) => mode.isOpen)?.toggle(false);
    if (chat.isOpen) return undefined;
    if (cmds[code] === 'enter' && document.activeElement?.matches('button, a')) return undefined;
    if (vote.isOpen && digit) return () => vote.press(Number(digit));
    if (modes[code] === 'chat' || cmds[code] === 'enter') return () => hud.toggleChat();
    if (modes[code] === 'vote') return () => vote.toggle();
    if (modes[code] === 'stat') return () => stat.toggle((scoresHeld = true));
    if (keys.command(code)) return () => keys.set(code, true);
    if (event.code === 'F3') return () => hud.overlay.toggle();
    keys.set(code, true); // It may mean something in the next key set.
    return undefined;
  }

  function releaseScores() {
    if (scoresHeld) stat.toggle((scoresHeld = false));
  }

  function releaseEverything() {
    keys.releaseAll();
    releaseScores();
  }

  addEventListener('keydown', (event) => {
    // macOS sends no key-up while Command is down.
    if (event.metaKey) return releaseEverything();
    const shortcut = (event.ctrlKey && !keys.command(CONTROL)) || (event.altKey && !keys.command(ALT));
    if (shortcut || event.isComposing || !hud.takesKeys) return;
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) action();
  });
  addEventListener('keyup', (event) => {
    const code = legacyCode(event);
    if (modes[code] === 'stat') releaseScores();
    keys.set(code, false);
  });
  // The key-up goes to whatever takes the focus.
  for (const type of ['blur', 'contextmenu']) {
    addEventListener(type, (event) => event.defaultPrevented || releaseEverything());
  }
  document.addEventListener('visibilitychange', releaseEverything);
}

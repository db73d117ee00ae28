import { systemLine } from '../sdk/wording.js';
import { colored, element } from './dom.js';
import { waitForComposition } from './events.js';

const TO_TEAM = '/t ';

/** Recent lines, which fade; opening the input shows the history too. */
export class Chat {
  /** @type {Set<string>} An operator's words, whose chat lines are about to come. */
  announcements = new Set();
  #unsent = element('div', { className: 'chat-lines' });
  /** It lasts from line to line, so that words for the team do not slip out to everybody. */
  #toTeam = false;

  /**
   * @param {Record<string, any>} config
   * @param {import('../sdk/teams.js').Teams} teams
   * @param {(text: string) => void} say
   */
  constructor(config, teams, say) {
    const { elems, params } = config.modules.chat;
    this.config = config;
    this.params = params;
    this.teams = teams;
    this.lines = element('div', { id: elems.chatBox, className: 'chat-lines', role: 'log' });
    this.input = element('input', {
      id: elems.cmd,
      ariaLabel: 'Chat message',
      autocomplete: 'off',
      enterKeyHint: 'send',
    });
    this.maxLength = config.chatMaxLength ?? 60;
    const onclick = () => this.#address(!this.#toTeam);
    this.audience = element('button', { id: 'chat-audience', type: 'button', hidden: !teams.rivals, onclick });
    this.audience.title = 'Talk to everybody, or to your team (Tab)';
    this.#address(false);
    this.input.onkeydown = (event) => {
      if (event.key !== 'Tab' || event.shiftKey || !teams.rivals) return;
      event.preventDefault();
      onclick();
    };
    this.form = element('form', { hidden: true }, this.audience, this.input, element('button', { type: 'submit' }, 'Send'));
    waitForComposition(this.form);
    this.form.onsubmit = (event) => {
      event.preventDefault();
      const text = this.input.value.trim();
      if (text) say(this.#toTeam && !text.startsWith('/') ? TO_TEAM + text : text);
      this.toggle(false);
    };
    this.root = element('div', { id: 'chat' }, this.lines, this.#unsent, this.form);
  }

  get isOpen() {
    return !this.form.hidden;
  }

  toggle(open = !this.isOpen) {
    this.form.hidden = !open;
    this.root.classList.toggle('open', open);
    this.input.value = '';
    if (open) this.input.focus();
    else this.input.blur();
    this.lines.scrollTop = this.lines.scrollHeight;
  }

  /** @param {string | [string, string?, number?, string?]} message */
  receive(message) {
    const line = typeof message === 'string' ? this.#systemLine(message) : this.#playerLine(message);
    if (!line) return;
    const { listLimit, lineTime, cacheMin, cacheMax } = this.params;
    const lines = this.lines.children;
    this.lines.append(line);
    lines[lines.length - 1 - listLimit]?.classList.add('old');
    setTimeout(() => line.classList.add('old'), lineTime);
    if (lines.length > cacheMax) for (const old of [...lines].slice(0, -cacheMin)) old.remove();
    if (this.isOpen) this.lines.scrollTop = this.lines.scrollHeight;
  }

  /** Lines of one's own that wait for the link to come back. @param {string[]} texts */
  showUnsent(texts) {
    const lines = texts.map((text) => element('div', { className: 'line unsent' }, `${text} (sending…)`));
    this.#unsent.replaceChildren(...lines);
  }

  /** @param {boolean} toTeam */
  #address(toTeam) {
    this.#toTeam = toTeam;
    this.audience.textContent = toTeam ? 'Team' : 'All';
    this.audience.classList.toggle('primary', toTeam);
    this.input.placeholder = toTeam ? 'Say to your team' : 'Say something';
    this.input.maxLength = this.maxLength - (toTeam ? TO_TEAM.length : 0);
  }

  /** @param {[string, string?, number?, string?]} message Its last item is the name's colour, or "team". */
  #playerLine([text, name, team = -1, extra = '']) {
    if (name == null && this.announcements.delete(text)) return element('div', { className: 'line announcement' }, text);
    if (name == null) return element('div', { className: 'line system' }, String(text));
    const usual = this.teams.rivals ? this.teams.color(team) : 'var(--accent)';
    const tint = /^#([0-9a-f]{3}){1,2}$/i.test(extra) ? extra : usual;
    const mark = extra === 'team' && colored(element('span', { className: 'to-team' }, 'Team '), tint);
    return element('div', { className: 'line' }, mark, colored(element('bdi', {}, name), tint), ': ', String(text));
  }

  /** @param {string} message */
  #systemLine(message) {
    const text = systemLine(message, this.config, this.teams);
    return text === null ? null : element('div', { className: 'line system' }, text);
  }
}

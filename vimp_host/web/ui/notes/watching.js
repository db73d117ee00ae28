import { element } from '../dom.js';

/** Tells a watcher that they are one, and gives a spectator the way in. */
export class WatchingNote {
  #text = element('span');
  #role = { watching: false, spectator: false };
  #watchable = true;

  /** @param {(() => void) | undefined} join Absent if the game has no way to choose a team. */
  constructor(join) {
    this.button = join && element('button', { className: 'primary', onclick: join }, 'Join');
    this.root = element('div', { id: 'watching', hidden: true }, this.#text, this.button);
  }

  /** @param {boolean} watching @param {boolean} spectator Not on a team, as against out for the moment. */
  show(watching, spectator) {
    this.#role = { watching, spectator };
    this.root.hidden = !watching || !(spectator || this.#watchable);
    const asSpectator = this.#watchable ? 'You are watching' : 'You are not playing';
    this.#text.textContent = spectator ? asSpectator : 'Waiting to get back in';
    if (this.button) this.button.hidden = !spectator;
  }

  /** @param {boolean} watchable False while nobody has an actor, as in a waiting room, and between rounds. */
  showWatchable(watchable) {
    this.#watchable = watchable;
    this.show(this.#role.watching, this.#role.spectator);
  }
}

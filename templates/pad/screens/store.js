// The games on this phone. Each tap is written before it is drawn, and each tab reads afresh, so none overwrites another.
/* exported padStore */
"use strict";

const padStore = (() => {
  // Signing out of a locked site clears what starts with "rummy ", and no game may go with that.
  const PREFIX = `rummy-pad ${new URL(".", location.href).pathname} `;
  const GAME = "game ";
  /** What the browser would not take, which lasts as long as this tab. @type {Map<string, string>} */
  const unsaved = new Map();

  /** A browser may refuse storage. @template Result @param {() => Result} use */
  function stored(use) {
    try {
      return use();
    } catch {
      return undefined;
    }
  }

  /** @param {string} name @returns {any} */
  const kept = (name) => stored(() => JSON.parse(unsaved.get(name) ?? localStorage.getItem(PREFIX + name) ?? "null")) ?? null;

  /** Whatever could not be saved earlier is tried again. @param {string} name @param {unknown} value */
  function keep(name, value) {
    unsaved.set(name, JSON.stringify(value));
    for (const [each, text] of unsaved) stored(() => (localStorage.setItem(PREFIX + each, text), unsaved.delete(each)));
    dispatchEvent(new Event("padsaving"));
  }

  /** @param {string} name */
  function forget(name) {
    unsaved.delete(name);
    stored(() => localStorage.removeItem(PREFIX + name));
  }

  /** One that cannot be read, as from a later pad, is left as it is. @param {string} id @returns {PadGame | null} */
  function game(id) {
    const found = kept(GAME + id);
    return found?.format === 1 && found.sheet?.open && found.rules ? found : null;
  }

  function ids() {
    const names = stored(() => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length))) ?? [];
    return [...new Set([...names, ...unsaved.keys()])].filter((name) => name.startsWith(GAME)).map((name) => name.slice(GAME.length));
  }

  /** The latest comes first. */
  const games = () => ids().flatMap((id) => game(id) ?? []).sort((one, other) => other.changed - one.changed);

  return {
    kept, keep, forget, game, games,
    unreadable: () => ids().filter((id) => !game(id)).length,
    current: () => game(kept("current") ?? ""),
    open: (/** @type {PadGame} */ { id }) => keep("current", id),
    save: (/** @type {PadGame} */ each) => keep(GAME + each.id, each),
    remove: (/** @type {PadGame} */ { id }) => forget(GAME + id),
    isFailing: () => unsaved.size > 0,
  };
})();

// The game on screen, and the one way in which a screen changes it.
/* global padGame, padParts, padPhone, padRecord, padStore, PadRefusal */
/* exported padSession */
"use strict";

const padSession = (() => {
  const { contents, tell } = padParts;
  let shown = "";

  const stampOf = (/** @type {PadGame | null} */ game) => `${game?.id} ${game?.version}`;
  const changed = () => dispatchEvent(new Event("padchange"));

  /** Returns the game to draw. */
  function gameToShow() {
    const game = padStore.current();
    shown = stampOf(game);
    return game;
  }

  /** @param {PadAction[]} actions are all done, or none is */
  function act(...actions) {
    const game = padStore.current();
    if (!game || stampOf(game) !== shown) {
      changed();
      throw new PadRefusal("This game was changed in another tab. Here it is as it stands, so tap again.");
    }
    padStore.save(actions.reduce((before, action) => padGame.act(before, action, contents.limits, Date.now()), game));
    changed();
  }

  /** @param {string} screen */
  function go(screen) {
    padParts.close();
    if (location.hash.slice(1) !== screen) history.pushState(null, "", screen ? `#${screen}` : location.pathname);
    changed();
  }

  /** @param {PadGame} game */
  function open(game) {
    padStore.open(game);
    go("");
  }

  /** @param {Omit<Parameters<typeof padGame.start>[0], "id">} setup */
  function start(setup) {
    const id = Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, "0")).join("");
    const game = padGame.start({ ...setup, id }, contents.limits, Date.now());
    // Undo takes most of the room that a game needs.
    for (const old of padStore.games().slice(2)) if (old.past.length || old.future.length) padStore.save({ ...old, past: [], future: [] });
    padStore.save(game);
    padPhone.askToLast();
    open(game);
  }

  /** @param {PadGame} game */
  const hasAnything = ({ sheet }) => sheet.hands.length > 0 || sheet.open.asides.length > 0;

  /** Returns why a game has to be sent home, or nothing. @param {PadGame} game */
  const whyUnsent = (game) => (game.sent === padRecord.digestOf(game) ? "" : game.sent ? "Changed since it was sent home" : hasAnything(game) ? "Not sent home" : "");

  const howSent = (/** @type {PadGame} */ game) => (game.wasDownloaded ? "Downloaded: mail the file home" : "Sent already");

  /** @param {PadGame} game @param {boolean} [byDownload] */
  async function send(game, byDownload) {
    const news = await padPhone.send(game, byDownload);
    padParts.close();
    changed();
    tell(news);
  }

  return { gameToShow, act, go, open, start, whyUnsent, howSent, send, changed };
})();

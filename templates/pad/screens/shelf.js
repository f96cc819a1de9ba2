// The games on this phone, which of them have yet to go home, and how safe they are here.
/* global padParts, padPhone, padScoring, padSession, padStore */
/* exported padShelf */
"use strict";

const padShelf = (() => {
  const { contents, make, button, figure, counted, listed, dayOf, show } = padParts;

  const nameOf = (/** @type {PadGame} */ game) => `${game.sheet.title || game.rules.title}, ${dayOf(game)}`;

  function unsentNotice() {
    const unsent = padStore.games().filter(padSession.whyUnsent);
    const words = unsent.length === 1 ? `${nameOf(unsent[0])}, has not been sent home as it stands.` : `${unsent.length} games have not been sent home.`;
    return unsent.length > 0 && make("p", { class: "notice" }, make("span", {}, words), button(unsent.length === 1 ? "See it" : "See them", () => padSession.go("games")));
  }

  function aboutThisPhone() {
    const install = padPhone.install();
    const how = "To put the pad on your home screen, choose Add to Home Screen in the browser’s Share or ⋮ menu. Do that before a game, since an iPhone or iPad keeps that copy’s games apart.";
    return make("div", { class: "hint" },
      !padPhone.isInstalled() && make("p", {}, install ? button("Put the pad on the home screen", install) : how),
      !padPhone.canWorkOffline() && make("p", {}, "At this address the pad needs a signal to open. At one that starts with https:// it does not."),
      make("p", {}, `Games are kept on this device only${padPhone.isLasting() ? "" : ", and its browser may clear them after a week or more"}, so send each one home.`),
      contents.site && make("p", {}, make("a", { href: "../index.html" }, `Go to ${contents.site}`)));
  }

  /** @param {PadGame} game */
  function askToDelete(game) {
    const warning = padSession.whyUnsent(game) ? "It has not been sent home as it stands, so this is the only copy." : game.sent && "Be sure first that it has reached the archive.";
    show("Delete this game?", make("p", {}, `${nameOf(game)}. `, make("b", {}, warning)), make("div", { class: "stack" },
      button("Keep it", padParts.close, { class: "main" }),
      button("Delete it for good", () => (padStore.remove(game), padSession.go("games")), { class: "danger" })));
  }

  /** @param {PadGame} game */
  function entry(game) {
    const ledger = padScoring.ledgerOf(game.rules, game.sheet);
    const [winners, why] = [padScoring.winnersIn(ledger), padSession.whyUnsent(game)];
    return make("li", { class: "card" },
      make("h2", {}, nameOf(game)),
      make("p", {}, [...ledger[ledger.length - 1].totals].map(([name, total]) => `${name} ${figure(total)}`).join(" · ")),
      make("p", { class: "hint" }, `${counted(game.sheet.hands.length, "hand")}${winners.length ? `, won by ${listed(winners)}` : ""}`),
      (why || game.sent) && make("p", { class: why ? "unsent" : !game.wasDownloaded && "sent" }, why || padSession.howSent(game)),
      make("div", { class: "chips" },
        (why || game.sent) && button(why ? "Send home" : "Send again", () => padSession.send(game), { class: why && "main" }),
        (why || game.sent) && padPhone.canShare() && button("Download", () => padSession.send(game, true)),
        button("Open", () => padSession.open(game)),
        button("Delete", () => askToDelete(game))));
  }

  function screen() {
    const [games, unreadable] = [padStore.games(), padStore.unreadable()];
    games.sort((one, other) => Number(!padSession.whyUnsent(one)) - Number(!padSession.whyUnsent(other)));
    return [
      make("div", { class: "bar" }, make("h1", {}, "Games"), padStore.current() && button("Back", () => padSession.go("")), button("New game", () => padSession.go("new"))),
      make("div", { class: "page" }, make("div", { class: "scrolls", tabindex: 0, role: "region", "aria-label": "Games on this device" },
        unreadable > 0 && make("p", { class: "notice" }, `This pad cannot read ${counted(unreadable, "saved game")}. Open it again with a signal, in case there is a newer pad.`),
        games.length ? make("ul", { class: "cards" }, games.map(entry)) : make("p", {}, "No game has been kept on this device yet."),
        aboutThisPhone())),
    ];
  }

  return { screen, unsentNotice, aboutThisPhone };
})();

// Draws the screen that the address names, whenever anything changes, here or in another tab.
/* global padGame, padParts, padPhone, padRecord, padSession, padSetup, padSheet, padShelf, padStore, padTable */
"use strict";

(() => {
  const { byId, dialog, make, button, attempt, redraw } = padParts;
  const dark = matchMedia("(prefers-color-scheme: dark)");
  /** @type {Record<string, PadAction>} */
  const KEYS = { Enter: { do: "next" }, Backspace: { do: "erase" } };
  const main = byId("screen");

  function warnIfUnsaved() {
    const [alarm, game] = [byId("alarm"), padStore.current()];
    if (!padStore.isFailing()) return alarm.replaceChildren();
    const words = "Not saved! This browser’s storage is full or switched off. Keep this page open, and send the game home before you close it.";
    redraw(alarm, make("span", {}, words), game && button("Send home", () => padSession.send(padStore.current() ?? game)));
  }

  function draw() {
    const game = padSession.gameToShow();
    const asked = location.hash.slice(1);
    const name = asked === "games" ? asked : !game || asked === "new" ? "new" : asked === "sheet" ? asked : "table";
    const where = `${name} ${game?.id} ${game?.sheet.hands.length} ${game?.sheet.fixing?.id}`;
    if (main.dataset.where !== where) main.querySelector(".scrolls")?.scrollTo(0, 0);
    main.dataset.where = where;
    main.dataset.screen = name;
    document.documentElement.dataset.look = padStore.kept("look") ?? (dark.matches ? "dark" : "light");
    redraw(main, name === "games" ? padShelf.screen() : !game || name === "new" ? padSetup.screen() : name === "sheet" ? padSheet.screen(game) : padTable.screen(game));
    main.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    byId("spoken").textContent = padTable.summary();
    padPhone.stayAwake(name === "table" || name === "sheet");
    warnIfUnsaved();
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const action = /^[\d+-]$/.test(event.key) ? { do: /** @type {const} */ ("key"), value: event.key } : KEYS[event.key];
    const isPressing = event.key === "Enter" && document.activeElement?.matches("button:focus-visible:not(.digits *, .entry)");
    if (!action || isPressing || dialog.open || event.ctrlKey || event.metaKey || event.altKey || !main.querySelector(".digits")) return;
    event.preventDefault();
    // Or the next Enter would press whatever was last clicked.
    if (action.do === "key" && document.activeElement instanceof HTMLElement) document.activeElement.blur();
    attempt(() => padSession.act(action));
  }

  function tick() {
    const [shown, game] = [main.querySelector("time"), main.querySelector("time") && padStore.current()];
    const seconds = game && padGame.clockOf(game.sheet, Date.now());
    if (shown && seconds === null) draw();
    else if (shown) shown.textContent = padRecord.spellTime(Number(seconds));
  }

  for (const name of ["padchange", "popstate", "storage", "pageshow", "beforeinstallprompt"]) addEventListener(name, draw);
  addEventListener("popstate", padParts.close);
  addEventListener("padsaving", warnIfUnsaved);
  addEventListener("keydown", onKey);
  addEventListener("resize", () => main.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }));
  addEventListener("beforeunload", (event) => padStore.isFailing() && padStore.games().some(padSession.whyUnsent) && event.preventDefault());
  document.addEventListener("visibilitychange", () => document.hidden || draw());
  dark.addEventListener("change", draw);
  setInterval(tick, 1000);
  padStore.keep("opened", true); // So that a browser that saves nothing is known before the first hand.
  draw();
})();

// Draws the place on the page's lines: lights them, opens their hand, and keeps them in view until the reader scrolls.
"use strict";

(async () => {
  rummy.provide("reading", null);
  const place = await rummy.load("place", "assets/place.js");
  const SCROLLED_PIXELS = 30;
  const MARGIN = 8;
  const SETTLING_MILLISECONDS = 400;
  let scrolledTo = scrollY;
  let settlesAt = document.readyState === "complete" ? performance.now() + SETTLING_MILLISECONDS : Infinity;

  /** @param {string} name @param {(HTMLElement | null)[]} lines */
  function mark(name, lines) {
    for (const old of document.querySelectorAll(`:is(li, tr, p).${name}`)) old.classList.remove(name);
    for (const line of lines) line?.classList.add(name);
  }

  const sightHeight = () => innerHeight - (document.querySelector(".player, .dock")?.clientHeight ?? 0);

  /** Puts something at a height in the window, unless it is between `highest` and `lowest` already.
   * @param {Element} target @param {number} at @param {number} highest @param {number} lowest */
  function scrollPage(target, at, highest, lowest) {
    const { top } = target.getBoundingClientRect();
    if (top < highest || top > lowest) scrollBy(0, top - at);
    scrolledTo = scrollY;
  }

  /** Within the list of a replay only. @param {HTMLElement} line */
  function scrollList(line) {
    const list = line.closest(".board + .entries");
    if (!list) return;
    const { top, height } = list.getBoundingClientRect();
    const isBeside = top < (list.previousElementSibling?.getBoundingClientRect().bottom ?? 0) - MARGIN;
    const [from, to] = isBeside ? [Math.max(-top, 0), Math.min(sightHeight() - top, height)] : [0, height];
    list.scrollTo({ top: line.offsetTop - Math.max((from + Math.max(to, from + 200) - line.offsetHeight) / 2, from) });
  }

  function keepInView() {
    const { line, hand, cause, following, away } = place.where;
    const target = line ?? hand;
    if (!target || away || !following) return;
    const isSteering = ["link", "tape", "seek"].includes(cause);
    const board = hand?.querySelector(".board");
    const isStacked = !matchMedia("(min-width: 56rem)").matches;
    if (isSteering && board && !(isStacked && cause === "link" && target.matches("li:not(.turn)"))) {
      const start = cause === "link" && !isStacked && hand ? hand : board;
      scrollPage(start, MARGIN, 0, Math.max(sightHeight() - board.clientHeight - 100, MARGIN + 1));
    }
    scrollList(target);
    if (isSteering && !(board && (target === hand || (isStacked && (cause !== "link" || target.matches(".turn")))))) {
      const at = target === hand ? MARGIN : sightHeight() / 4;
      scrollPage(target, at, 0, Math.max(sightHeight() - target.clientHeight - (board ? 0 : sightHeight() / 5), at + 1));
    }
  }

  place.watch((where, before) => {
    const { line, hand, lit, following } = where;
    if (line !== before?.line) mark("now", [line]);
    if (lit.length !== before?.lit.length || lit.some((each, at) => each !== before.lit[at])) mark("heard", lit);
    const hasMoved = line !== before?.line || hand !== before.hand || (where.cause !== "tape" && where.playing === before.playing);
    if (hand && following && (hasMoved || !before?.following)) hand.open = true;
    if (hasMoved || following !== before?.following) keepInView();
  });

  const stopFollowing = () => place.where.following && place.set({ following: false });
  addEventListener("scroll", () => {
    if (Math.abs(scrollY - scrolledTo) <= SCROLLED_PIXELS) return;
    if (performance.now() < settlesAt) keepInView();
    else stopFollowing();
  });
  // The browser makes its own jump to a link, some time after the page has made a better one.
  for (const name of ["load", "hashchange"]) addEventListener(name, () => { settlesAt = performance.now() + SETTLING_MILLISECONDS; });
  // WebKit has made it by now, but on a slow device tells of it only after the settling is over.
  addEventListener("load", keepInView);
  for (const name of ["keydown", "pointerdown"]) addEventListener(name, () => { settlesAt = 0; });
  for (const name of ["wheel", "touchmove"]) {
    document.querySelector("main")?.addEventListener(name, ({ target }) => {
      if (target instanceof Element && !target.closest(".controls, .speaking")) stopFollowing();
    }, { passive: true });
  }
  // A table or a photo arrives late and moves what is below it.
  const layout = new ResizeObserver(() => {
    scrolledTo = scrollY;
    keepInView();
  });
  for (const part of document.querySelectorAll("body, .has-replay .entries")) layout.observe(part);
  place.watch((where, before) => {
    if (where.following && !before?.following) scrolledTo = scrollY;
  });

  document.addEventListener("click", (event) => {
    const target = event.target instanceof HTMLElement ? event.target : null;
    const line = target?.closest(".entries li, .starts");
    const link = target?.closest("a");
    if (!(line instanceof HTMLElement) || (link && !link.matches(".cue, .no, .here")) || (!link && String(getSelection()))) return;
    event.preventDefault();
    const move = link ? null : target?.closest("span[data-f]");
    scrolledTo = scrollY;
    place.toLine(line, "reader", move instanceof HTMLElement ? Number(move.dataset.f) : undefined);
    if (link ? link.matches(".cue") : line.matches(".speech") && line.querySelector(".cue")) place.set({ playing: true });
  });

  if (!place.tapes.length && document.querySelector(".entries")) {
    const dock = rummy.element("aside", { class: "dock", "aria-label": "This place" }, place.copyButton());
    document.querySelector("main")?.after(dock);
    place.watch(({ line, hand }) => dock.classList.toggle("has-place", Boolean(line ?? hand)));
  }
})();

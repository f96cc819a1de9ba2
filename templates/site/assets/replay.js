// The table of each played hand, drawn from the place. Its buttons, keys, swipes and slider only move the place.
"use strict";

(async () => {
  const { element, icon } = rummy;
  const place = await rummy.load("place", "assets/place.js");
  const MILLISECONDS_A_MOVE = 1400;
  const SWIPE_PIXELS = 45;
  const address = document.querySelector("[data-replays]")?.getAttribute("data-replays") ?? "";
  /** @type {Map<Element, Viewer>} */
  const viewers = new Map();

  /** A line's own words, without its links and remarks. @param {Element} line */
  function wordsOf(line) {
    const copy = element("span", {}, ...[...line.childNodes].map((part) => part.cloneNode(true)));
    for (const part of copy.querySelectorAll(`a.no, a.here, a.cue, p, figure${line.closest(".unseen") ? ", .secret" : ""}`)) part.remove();
    for (const move of copy.querySelectorAll("[data-f]")) move.replaceWith(...move.childNodes);
    return copy;
  }

  class Viewer {
    /** @param {HTMLDetailsElement} section @param {HandReplay} hand @param {HTMLElement} list */
    constructor(section, hand, list) {
      this.section = section;
      this.hand = hand;
      this.list = list;
      this.positions = felt.positions(hand);
      this.last = this.positions.length - 1;
      this.frame = 0;
      /** @type {HTMLElement | null} */
      this.line = null;
      /** @type {number | null} The seat whose view it is. */
      this.eyes = null;
      this.timer = 0;
      /** @param {string} label @param {string} path @param {() => void} click */
      const button = (label, path, click) => element("button", { "aria-label": label, title: label, click }, icon(path));
      this.auto = button("Play the hand", rummy.PLAY, () => this.play(!this.timer));
      /** @type {HTMLInputElement} */
      this.slider = element("input", { type: "range", max: this.last, "aria-label": "Move", input: () => this.go(Number(this.slider.value)) });
      this.speaking = element("p", { class: "speaking", "aria-hidden": true });
      this.said = element("div", { class: "said", "aria-live": "polite" });
      this.table = element("div", { class: "felt" });
      /** @type {HTMLSelectElement} */
      const eyes = element("select", { change: () => this.look(eyes.value === "" ? null : Number(eyes.value)) },
        element("option", { value: "" }, "every known card"),
        hand.players.map((name, seat) => element("option", { value: seat }, `what ${name} saw`)));
      const kind = list.querySelector(".speech .cue") ? "board with-talk" : "board";
      this.board = element("div", { class: kind, role: "group", "aria-label": `Replay of ${section.querySelector("h3")?.textContent}` },
        this.speaking,
        element("div", { class: "controls" },
          button(this.positions[0].resumed ? "To the start" : "To the deal", "M5 5h3v14H5zM20 5v14L9 12z", () => this.go(0)),
          button("Back", "M16 3l2.5 2.5L12 12l6.5 6.5L16 21l-9-9z", () => this.go(this.frame - 1)),
          this.auto,
          button("Forward", "M8 3L5.5 5.5L12 12l-6.5 6.5L8 21l9-9z", () => this.go(this.frame + 1)),
          button("To the end", "M16 5h3v14h-3zM4 5v14l11-7z", () => this.go(this.last)),
          this.slider),
        this.said, this.table, element("label", { class: "eyes" }, "Show ", eyes));
      list.before(this.board);
      list.tabIndex = 0;
      this.listenForSwipes();
      // A click first moves the place to its line, so this waits for that.
      list.addEventListener("click", ({ target }) => target instanceof HTMLElement && target.dataset.better && setTimeout(() => this.suppose(JSON.parse(target.dataset.better ?? ""))));
      this.drawTable();
      this.draw(place.where);
    }

    listenForSwipes() {
      /** @type {PointerEvent | null} */
      let start = null;
      this.table.addEventListener("pointerdown", (event) => { start = event; });
      this.table.addEventListener("pointerup", (event) => {
        const [across, down] = start ? [event.clientX - start.clientX, event.clientY - start.clientY] : [0, 0];
        if (Math.abs(across) > Math.max(SWIPE_PIXELS, Math.abs(down))) this.go(this.frame + (across < 0 ? 1 : -1));
        start = null;
      });
    }

    /** @param {number} wanted @param {Cause} cause */
    go(wanted, cause = "reader") {
      const frame = Math.min(Math.max(wanted, 0), this.last);
      const line = this.moveAt(frame)?.closest("li") ?? (frame ? this.list.querySelector(`li[data-f="${frame}"]`) : null);
      place.toLine(line instanceof HTMLElement ? line : this.section, cause, frame);
    }

    /** Shows a play that was not made, until the place moves. @param {SupposedPlay} play */
    suppose({ from, frame }) {
      const position = felt.positions({ ...this.hand, frames: [...this.hand.frames.slice(0, from + 1), frame] })[from + 1];
      this.table.replaceChildren(...felt.draw(this.hand, position, this.positions[from], this.eyes));
      this.table.classList.add("supposed");
      this.said.replaceChildren("The analyser’s play. ", element("button", { click: () => this.drawTable() }, "Back to what happened"));
      this.board.scrollIntoView({ block: "nearest" });
    }

    /** @param {number} frame */
    moveAt(frame) {
      return this.list.querySelector(`span[data-f="${frame}"]`);
    }

    /** @param {boolean} on */
    play(on) {
      const step = () => (this.frame < this.last ? this.go(this.frame + 1, "autoplay") : this.play(false));
      clearInterval(this.timer);
      this.timer = on ? setInterval(step, MILLISECONDS_A_MOVE) : 0;
      this.auto.replaceChildren(icon(on ? rummy.PAUSE : rummy.PLAY));
      for (const name of ["aria-label", "title"]) this.auto.setAttribute(name, on ? "Pause the hand" : "Play the hand");
      if (on) this.go(this.frame === this.last ? 1 : this.frame + 1, "autoplay");
    }

    /** @param {number | null} eyes */
    look(eyes) {
      this.eyes = eyes;
      for (const line of this.list.querySelectorAll("[data-seat]")) {
        line.classList.toggle("unseen", eyes !== null && Number(line.getAttribute("data-seat")) !== eyes);
      }
      this.section.classList.toggle("one-view", eyes !== null);
      this.drawTable();
    }

    /** A hand that the place has left stays as it was. @param {Where} where */
    draw({ hand, line, frame, lit, cause, playing }) {
      const isHere = hand === this.section;
      if (this.timer && (!isHere || cause !== "autoplay" || playing)) this.play(false);
      const talk = lit.filter((each) => this.list.contains(each) && each.matches(".speech, .note")).map(wordsOf);
      if (talk.map((words) => words.textContent).join("") !== this.speaking.textContent) this.speaking.replaceChildren(...talk);
      if (!isHere || (frame === this.frame && line === this.line)) return;
      [this.frame, this.line] = [Math.min(frame, this.last), line];
      this.drawTable();
    }

    drawTable() {
      const [before, position] = [this.positions[Math.max(this.frame - 1, 0)], this.positions[this.frame]];
      // A play with no table of its own must not borrow the nearest one, or that table's caption.
      const untabled = this.line?.matches(".fragment, .unreplayed") ? this.line : null;
      const move = untabled ? null : this.moveAt(this.frame);
      this.slider.value = this.board.dataset.frame = String(this.frame);
      this.table.replaceChildren(...felt.draw(this.hand, position, before, this.eyes));
      this.table.classList.remove("supposed");
      this.table.classList.toggle("stale", Boolean(untabled));
      this.list.querySelector("span.now")?.classList.remove("now");
      move?.classList.add("now");
      this.said.replaceChildren(...this.caption(position, move, untabled));
      this.slider.setAttribute("aria-valuetext", this.said.textContent ?? "");
    }

    /** @param {TablePosition} position @param {Element | null} move @param {HTMLElement | null} untabled */
    caption(position, move, untabled) {
      const why = untabled?.matches(".fragment") ? "This play was only heard" : "The replay stops at the error";
      if (untabled) return [wordsOf(untabled), `. ${why}, so the table is not known here.`];
      if (move) return [element("b", {}, this.hand.players[position.mover ?? 0]), " ", wordsOf(move), "."];
      if (position.resumed) return ["The table as it was seen, in the middle of the hand."];
      return [this.frame ? "The replay stops here." : "The cards are dealt."];
    }
  }

  /** @param {Element | null} section */
  async function build(section) {
    const list = section?.querySelector(".entries");
    if (!(section instanceof HTMLDetailsElement && list instanceof HTMLElement && section.matches(".has-replay"))) return;
    const replays = await rummy.load("replays", address, list.parentElement);
    if (!viewers.has(section)) viewers.set(section, new Viewer(section, replays[section.id], list));
  }

  // The hand where we are, if it is in sight; otherwise the one that most fills the window.
  function viewerInSight() {
    const visible = (/** @type {Viewer} */ { section, board }) => {
      const { top, bottom } = board.getBoundingClientRect();
      return section.open ? Math.min(bottom, innerHeight) - Math.max(top, 0) : 0;
    };
    const inSight = [...viewers.values()].filter((viewer) => visible(viewer) > 0).sort((one, other) => visible(other) - visible(one));
    return inSight.find(({ section }) => section === place.where.hand) ?? inSight[0];
  }

  place.watch((where, before) => {
    if (where.hand !== before?.hand) build(where.hand);
    for (const viewer of viewers.values()) viewer.draw(where);
  });

  document.addEventListener("keydown", (event) => {
    const [viewer, target] = [viewerInSight(), event.target instanceof Element ? event.target : document.body];
    if (!viewer || target.matches("input, select") || event.altKey || event.ctrlKey || event.metaKey) return;
    /** @type {Record<string, number | undefined>} */
    const frames = { ArrowLeft: viewer.frame - 1, ArrowRight: viewer.frame + 1, ...(viewer.section.contains(target) && { Home: 0, End: viewer.last }) };
    const frame = frames[event.key];
    if (frame === undefined) return;
    event.preventDefault();
    viewer.go(frame);
  });

  // The positions are only fetched once an open hand comes near.
  const nearby = new IntersectionObserver((seen) => {
    for (const { target, isIntersecting } of seen) if (isIntersecting && target.matches("[open]")) build(target);
  }, { rootMargin: "600px" });
  for (const section of document.querySelectorAll(".has-replay")) {
    nearby.observe(section);
    section.addEventListener("toggle", () => {
      if (!section.matches("[open]")) viewers.get(section)?.play(false);
      nearby.unobserve(section);
      nearby.observe(section);
    });
  }
})();

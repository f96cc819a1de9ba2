// The replay of each played hand: buttons, keys, swipes, the slider, the move list, links and the tape all step it.
"use strict";

(() => {
  const { element, icon } = rummy;
  const MILLISECONDS_A_MOVE = 1400;
  const SWIPE_PIXELS = 45;
  const address = document.querySelector("[data-replays]").dataset.replays;
  const viewers = new Map();
  let active = null;

  class Viewer {
    constructor(section, hand) {
      this.section = section;
      this.hand = hand;
      this.positions = felt.positions(hand);
      this.list = section.querySelector(".entries");
      this.frame = 0;
      this.eyes = null;
      this.timer = null;
      this.build();
      this.show(0);
    }

    get last() {
      return this.positions.length - 1;
    }

    build() {
      const button = (label, path, click) => element("button", { "aria-label": label, title: label, click }, icon(path));
      const title = this.section.querySelector("h3").textContent;
      this.auto = button("Play the hand", rummy.PLAY, () => this.play(!this.timer));
      this.slider = element("input", { type: "range", max: this.last, "aria-label": "Move", input: () => this.go(Number(this.slider.value)) });
      this.said = element("div", { class: "said", "aria-live": "polite" });
      this.table = element("div", { class: "felt" });
      const eyes = element("select", { change: () => this.look(eyes.value === "" ? null : Number(eyes.value)) },
        element("option", { value: "" }, "every known card"),
        this.hand.players.map((name, seat) => element("option", { value: seat }, `what ${name} saw`)));
      this.board = element("div", { class: "board", role: "group", "aria-label": `Replay of ${title}` },
        element("div", { class: "controls" },
          button("To the deal", "M5 5h3v14H5zM20 5v14L9 12z", () => this.go(0)),
          button("Back", "M16 3l2.5 2.5L12 12l6.5 6.5L16 21l-9-9z", () => this.go(this.frame - 1)),
          this.auto,
          button("Forward", "M8 3L5.5 5.5L12 12l-6.5 6.5L8 21l9-9z", () => this.go(this.frame + 1)),
          button("To the end", "M16 5h3v14h-3zM4 5v14l11-7z", () => this.go(this.last)),
          this.slider),
        this.said, this.table, element("label", { class: "eyes" }, "Show ", eyes));
      this.list.before(this.board);
      this.list.tabIndex = 0;
      this.list.addEventListener("click", (event) => {
        const clicked = event.target.closest("[data-f]");
        if (clicked && !event.target.closest("a:not(.no)")) {
          event.preventDefault();
          this.go(Number(clicked.dataset.f));
        }
      });
      this.listenForSwipes();
    }

    listenForSwipes() {
      let start = null;
      this.table.addEventListener("pointerdown", (event) => { start = event; });
      this.table.addEventListener("pointerup", (event) => {
        const [across, down] = start ? [event.clientX - start.clientX, event.clientY - start.clientY] : [0, 0];
        if (Math.abs(across) > Math.max(SWIPE_PIXELS, Math.abs(down))) this.go(this.frame + (across < 0 ? 1 : -1));
        start = null;
      });
    }

    // The reader's own step, which stops the hand from playing by itself and gives the address bar a link to it.
    go(frame) {
      this.play(false);
      this.show(frame);
      active = this;
      const turn = this.list.querySelector("li.now");
      const isMidTurn = turn && Number(turn.dataset.f) !== this.frame;
      const link = isMidTurn ? `${this.section.id}-m${this.frame}` : (turn ?? this.section).id;
      // Safari refuses more than a few changes of address a second, and a held key makes many.
      clearTimeout(this.linking);
      this.linking = setTimeout(() => history.replaceState(null, "", `#${link}`), 200);
    }

    play(on) {
      clearInterval(this.timer);
      if (on && this.frame === this.last) this.show(0);
      const step = () => (this.frame < this.last ? this.show(this.frame + 1) : this.play(false));
      this.timer = on ? setInterval(step, MILLISECONDS_A_MOVE) : null;
      this.auto.replaceChildren(icon(on ? rummy.PAUSE : rummy.PLAY));
      for (const name of ["aria-label", "title"]) this.auto.setAttribute(name, on ? "Pause the hand" : "Play the hand");
      if (on) step();
    }

    look(eyes) {
      this.eyes = eyes;
      for (const line of this.list.querySelectorAll("[data-seat]")) {
        line.classList.toggle("unseen", eyes !== null && Number(line.dataset.seat) !== eyes);
      }
      this.section.classList.toggle("one-view", eyes !== null);
      this.show(this.frame);
    }

    show(frame) {
      this.frame = this.slider.value = this.board.dataset.frame = Math.min(Math.max(frame, 0), this.last);
      const [before, position] = [this.positions[Math.max(this.frame - 1, 0)], this.positions[this.frame]];
      this.table.replaceChildren(...felt.draw(this.hand, position, before, this.eyes));
      for (const old of this.list.querySelectorAll(".now")) old.classList.remove("now");
      const move = this.list.querySelector(`span[data-f="${this.frame}"]`);
      const line = move?.closest("li");
      move?.classList.add("now");
      line?.classList.add("now");
      this.say(position, move, line);
      this.bringIntoView(line);
    }

    say(position, move, line) {
      const words = move?.cloneNode(true);
      words?.removeAttribute("data-f");
      words?.classList.remove("now");
      if (line?.classList.contains("unseen")) words.querySelector(".secret")?.remove();
      const mover = element("b", {}, this.hand.players[position.mover]);
      this.said.replaceChildren(...(words ? [mover, " ", words, "."] : [this.frame ? "The replay stops here." : "The cards are dealt."]));
      this.slider.setAttribute("aria-valuetext", this.said.textContent);
    }

    // Within the list only: the page itself must not jump.
    bringIntoView(line) {
      const top = line ? line.offsetTop - (this.list.clientHeight - line.offsetHeight) / 2 : 0;
      this.list.scrollTo({ top });
    }
  }

  async function viewerOf(section) {
    const replays = await rummy.load("replays", address);
    if (!viewers.has(section)) viewers.set(section, new Viewer(section, replays[section.id]));
    return viewers.get(section);
  }

  // The hand last stepped, if it is in sight; otherwise the one that most fills the window.
  function viewerInSight() {
    const visible = ({ section, board }) => {
      const { top, bottom } = board.getBoundingClientRect();
      return section.open ? Math.min(bottom, innerHeight) - Math.max(top, 0) : 0;
    };
    const inSight = [...viewers.values()].filter((viewer) => visible(viewer) > 0).sort((one, other) => visible(other) - visible(one));
    return inSight.includes(active) ? active : inSight[0];
  }

  async function followLink() {
    const [, hand, frame] = /^#(h\d+)(?:-m(\d+))?/.exec(location.hash) ?? [];
    const section = document.getElementById(hand);
    if (!section?.matches(".has-replay")) return;
    section.open = true;
    const line = document.getElementById(location.hash.slice(1));
    active = await viewerOf(section);
    active.show(Number(frame ?? line?.dataset.f ?? 0));
    const isTalk = line?.matches("li:not(.turn)");
    if (isTalk) active.bringIntoView(line);
    section.scrollIntoView();
    if (isTalk) line.scrollIntoView({ block: "nearest" });
  }

  document.addEventListener("keydown", (event) => {
    const viewer = viewerInSight();
    if (!viewer || event.target.matches("input, select") || event.altKey || event.ctrlKey || event.metaKey) return;
    const inside = viewer.section.contains(event.target);
    const frame = { ArrowLeft: viewer.frame - 1, ArrowRight: viewer.frame + 1, ...(inside && { Home: 0, End: viewer.last }) }[event.key];
    if (frame === undefined) return;
    event.preventDefault();
    viewer.go(frame);
  });
  document.addEventListener("heard", async ({ target }) => {
    const section = target.closest(".has-replay");
    if (!section) return;
    const viewer = await viewerOf(section);
    viewer.play(false);
    viewer.show(Number(target.dataset.f));
    if (viewer.list.contains(target)) viewer.bringIntoView(target);
  });
  addEventListener("hashchange", followLink);

  // The positions are only fetched once an open hand comes near.
  const nearby = new IntersectionObserver((seen) => {
    for (const { target, isIntersecting } of seen) if (isIntersecting && target.open) viewerOf(target);
  }, { rootMargin: "600px" });
  for (const section of document.querySelectorAll(".has-replay")) {
    nearby.observe(section);
    section.addEventListener("toggle", () => {
      viewers.get(section)?.play(false);
      nearby.unobserve(section);
      nearby.observe(section);
    });
  }
  followLink();
})();

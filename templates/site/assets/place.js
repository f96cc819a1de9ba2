// Where we are: a hand, a line, a move, a tape and a time. The table, the lit lines, the player and the address are all
// drawn from this, and none of them tells another anything.
"use strict";

(() => {
  // Safari allows a hundred changes of address in thirty seconds.
  const ADDRESS_MILLISECONDS = 400;
  // A browser may land a hair before the time that it was asked for.
  const HAIR = 0.05;
  // Further than this into talk that nobody wrote down, a link gives the time and not the last line.
  const SECONDS_PAST_A_LINE = 20;

  /** @typedef {{line: HTMLElement, sound: string, start: number, end: number, isStory: boolean}} Cue */

  /** @type {Tape[]} */
  const tapes = JSON.parse(document.getElementById("tapes")?.textContent ?? "[]");
  const cues = [...document.querySelectorAll("a.cue")].flatMap((link) => (link instanceof HTMLElement ? cuesOf(link) : []));
  const inOrder = [...cues].sort((one, other) => one.start - other.start);
  /** @type {((where: Where, before: Where | null) => void)[]} */
  const watchers = [];
  const first = inOrder.find((cue) => cue.sound === cues[0].sound);
  const isLaterPage = tapes.some(({ marks }) => marks[0]?.page) && !document.querySelector(".talk");
  /** @type {Where} */
  let where = {
    line: null, hand: null, frame: 0, lit: [], away: null, playing: false, following: false, cause: "start",
    tape: (isLaterPage && tapeCalled(first?.sound)) || (tapes[0] ?? null),
    time: isLaterPage ? (first?.start ?? 0) : 0,
  };
  /** @type {Cue | undefined} The last that the tape has reached. */
  let reached;
  let addressTimer = 0;
  let addressedAt = 0;
  let knownHash = "";

  /** A story's line has a time in the story's own sound, and another on the tape. @param {HTMLElement} link @returns {Cue[]} */
  function cuesOf(link) {
    const { sound = "", start, end, taped } = link.dataset;
    const line = link.parentElement ?? link;
    return [[sound, start, end], ...(taped ? [taped.split(" ")] : [])].map(([name = "", since, until]) => (
      { line, sound: name, start: Number(since), end: Number(until), isStory: line.matches(".story") }));
  }

  /** @param {string | undefined} sound */
  function tapeCalled(sound) {
    return tapes.find((tape) => tape.sound === sound);
  }

  /** @param {HTMLElement} line */
  const handOf = (line) => line.closest("details");
  /** @param {HTMLElement} line */
  const frameOf = (line) => Number(line.dataset.f ?? 0);

  /** @param {Partial<Where>} changes */
  function set(changes) {
    const before = where;
    where = { ...where, ...changes };
    for (const draw of watchers) draw(where, before);
    if (where.cause !== "start" && !addressTimer) {
      addressTimer = setTimeout(writeAddress, Math.max(addressedAt + ADDRESS_MILLISECONDS - performance.now(), 0));
    }
  }

  /** A line with no time goes by the timed one above it. @param {HTMLElement} line */
  function cueFor(line) {
    const near = cues.filter((cue) => cue.line === line || (!cue.isStory && handOf(cue.line) === handOf(line)));
    const above = near.filter((cue) => cue.line === line || cue.line.compareDocumentPosition(line) & Node.DOCUMENT_POSITION_FOLLOWING);
    const timed = (above.pop() ?? near[0])?.line;
    const own = line.matches("tr") ? [] : near.filter((cue) => cue.line === timed);
    return own.find((cue) => cue.sound === where.tape?.sound) ?? own[0];
  }

  /** @param {HTMLElement} line @param {Cause} cause @param {number} frame */
  function toLine(line, cause, frame = frameOf(line)) {
    const cue = cueFor(line);
    const tape = tapeCalled(cue?.sound);
    const playing = where.playing && cause !== "autoplay";
    const here = { line, hand: handOf(line), frame, cause, playing };
    if (!cue || !tape) return set({ ...here, following: !playing });
    reached = lastReached(startedBy(tape, cue.start));
    set({ ...here, tape, time: cue.start, away: null, following: true, lit: playing ? litAt(tape, cue.start) : [] });
  }

  /** @param {Tape} tape @param {number} time */
  const startedBy = (tape, time) => inOrder.filter((cue) => cue.sound === tape.sound && cue.start <= time + HAIR);

  /** A story may be listed well ahead of its time, so it does not say where the game is. @param {Cue[]} started */
  const lastReached = (started) => started.filter((cue) => !cue.isStory).pop() ?? started[started.length - 1];

  /** @param {Tape} tape @param {number} time */
  function litAt(tape, time) {
    const started = startedBy(tape, time);
    const latest = started[started.length - 1]?.start;
    const isSilent = tape.silences.some(([start, end]) => start <= time && time < end);
    const isGoingOn = (/** @type {Cue} */ cue) => !(time > cue.end) && (cue.start === latest || (cue.end > 0 && !cue.isStory));
    return isSilent ? [] : started.filter(isGoingOn).map((cue) => cue.line);
  }

  /** @param {Tape} tape @param {number} time @param {Cause} cause */
  function toTime(tape, time, cause) {
    const marks = tape.marks.filter((mark) => mark.story === undefined && mark.start <= time + HAIR);
    const away = marks.sort((one, other) => one.start - other.start).pop()?.page ?? null;
    const now = { tape, time, cause, away, lit: away ? [] : litAt(tape, time), following: where.following || cause === "seek" };
    const started = startedBy(tape, time);
    const cue = lastReached(started);
    const isSame = cause === "tape" && cue === reached;
    reached = cue;
    if (away || isSame) return set(now);
    const hand = cue ? handOf(cue.line) : null;
    const frames = started.filter((each) => !each.isStory && handOf(each.line) === hand).map((each) => frameOf(each.line));
    // While the tape plays, the table never runs backwards.
    const frame = Math.max(0, ...frames, cause === "tape" && hand === where.hand ? where.frame : 0);
    const firstLine = inOrder.find((each) => each.sound === tape.sound)?.line;
    set({ ...now, line: cue?.line ?? null, hand: cue || !firstLine ? hand : handOf(firstLine), frame });
  }

  function timeAnchor(seconds = Math.floor(where.time)) {
    const number = where.tape ? tapes.indexOf(where.tape) : 0;
    return `at${seconds}${number ? `-${number + 1}` : ""}`;
  }

  // Rounded down, the time could be before that page's first hand, and the page would turn back.
  const awayAddress = () => `${rummy.root}${where.away}#${timeAnchor(Math.ceil(where.time * 10) / 10)}`;

  function anchor() {
    const { line, hand, frame, time, cause, away } = where;
    if (cause === "tape" || cause === "seek") {
      const isNear = reached && !away && time < (reached.end || reached.start) + SECONDS_PAST_A_LINE;
      return (isNear && (line?.id || hand?.id)) || timeAnchor();
    }
    return hand && line && frame !== frameOf(line) ? `${hand.id}-m${frame}` : line?.id || hand?.id || "";
  }

  function writeAddress() {
    clearTimeout(addressTimer);
    [addressTimer, addressedAt] = [0, performance.now()];
    if (location.hash !== knownHash) return;  // A link has been followed, and its event is still to come.
    const [hash, isByTape] = [`#${anchor()}`, where.cause === "tape" || where.cause === "seek"];
    if (where.cause === "start" || hash === "#" || (hash === location.hash && where.playing)) return;
    try {
      history.replaceState(isByTape ? { sound: where.tape?.sound, time: where.time } : null, "", hash);
      knownHash = location.hash;
    } catch {
      addressTimer = setTimeout(writeAddress, 10 * ADDRESS_MILLISECONDS);  // Safari has had enough for now.
    }
  }

  function followLink() {
    clearTimeout(addressTimer);
    [addressTimer, knownHash] = [0, location.hash];
    const name = location.hash.slice(1);
    const [, seconds, number = "1", goesOn] = /^at(\d+(?:\.\d)?)(?:-(\d+))?(-on)?$/.exec(name) ?? [];
    const [, hand, move] = /^h(\d+)(?:-m(\d+))?/.exec(name) ?? [];
    const section = hand ? document.getElementById(`h${hand}`) : null;
    const line = (move ? section?.querySelector(`span[data-f="${move}"]`)?.closest("li") : document.getElementById(name)) ?? section;
    const tape = tapeCalled(history.state?.sound) ?? (seconds ? tapes[Number(number) - 1] : undefined);
    if (tape && goesOn) where = { ...where, playing: true };
    if (tape) return toTime(tape, Math.min(history.state?.time ?? Number(seconds), tape.seconds), "seek");
    if (line?.matches("li, tr, details")) return toLine(line, "link", move ? Number(move) : undefined);
    const pages = [...document.querySelectorAll("a")].filter((link) => link.matches("[data-first]:not([aria-current])"));
    const page = pages.find(({ dataset }) => Number(dataset.first) <= Number(hand) && Number(hand) <= Number(dataset.last));
    if (page) location.replace(page.href + location.hash);
  }

  // The address says that the tape is playing, since in Firefox the pages of a folder share no storage.
  function turnPage() {
    if (where.away) location.replace(awayAddress() + (where.playing ? "-on" : ""));
  }

  function copyButton() {
    const button = rummy.element("button", { "aria-live": "polite", click: copy }, "Copy link");
    async function copy() {
      writeAddress();
      const here = where.away ? new URL(awayAddress(), location.href).href : location.href;
      const link = window.linkForOthers?.(here) ?? here;
      try {
        await navigator.clipboard.writeText(link);
        button.textContent = "Copied";
        setTimeout(() => { button.textContent = "Copy link"; }, 2000);
      } catch {
        prompt("Copy this link:", link);  // A page on a plain http host has no clipboard.
      }
    }
    return button;
  }

  addEventListener("hashchange", followLink);
  // Before a link is followed, so that Back returns to the very place.
  document.addEventListener("click", ({ target }) => target instanceof Element && target.closest("a") && addressTimer && writeAddress(), true);
  followLink();
  rummy.provide("place", {
    get where() { return where; },
    watch(draw) {
      watchers.push(draw);
      draw(where, null);
    },
    tapes, set, toLine, toTime, turnPage, copyButton,
  });
  rummy.load("reading", "assets/reading.js");
})();

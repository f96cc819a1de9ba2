// The one player of a page. It plays whatever the place says, and moves the place along as the tape runs.
"use strict";

(async () => {
  const { element, icon } = rummy;
  const place = await rummy.load("place", "assets/place.js");
  const { tapes } = place;
  const JUMP_SECONDS = 10;
  const SPEEDS = [0.75, 1, 1.25, 1.5, 2];
  // Someone who was listening a moment ago, on another page of this game, has only turned the page.
  const PAGE_TURN_MILLISECONDS = 15_000;
  const LEFT_OFF = `rummy ${location.pathname.replace(/(\.\d+)?\.html$/, "")}`;
  const NEEDS_A_TAP = "rummy needs a tap";
  // When a story is heard as it was taped, playing stops at the end of each part, or goes on to the next.
  const parts = [...document.querySelectorAll("a")].filter((link) => "part" in link.dataset)
    .map(({ dataset }) => ({ sound: dataset.sound, start: Number(dataset.start), end: Number(dataset.end) }));
  /** @type {(typeof parts)[number] | undefined} */
  let part;
  /** @type {Tape["files"][number] | undefined} A long sound comes in several files, which play as one. */
  let file;
  let savedAt = 0;
  let isRefused = false;

  const audio = element("audio", { preload: "metadata" });
  const toggle = element("button", { class: "round", click: () => play(!place.where.playing) });
  const clock = element("span", { class: "clock" });
  const wave = element("div", { class: "wave" });
  /** @type {HTMLInputElement} */
  const slider = element("input", { type: "range", step: 1, "aria-label": "Place on the tape", input: () => seek(Number(slider.value)), change: place.turnPage });
  // The slider is for keys and screen readers. An iPad would move it only by its thumb, which cannot be seen.
  const reel = element("div", { class: "reel", pointerdown: grab, pointermove: drag, pointerup: place.turnPage, click: () => slider.focus({ preventScroll: true }) }, wave, slider);
  /** @type {HTMLSelectElement} */
  const speed = element("select", { "aria-label": "Speed", change: () => setSpeed(Number(speed.value)) },
    SPEEDS.map((rate) => element("option", { value: rate }, `${rate}×`)));
  /** @type {HTMLSelectElement} */
  const sides = element("select", { "aria-label": "Which tape", hidden: tapes.length === 1, change: () => startOf(tapes[sides.selectedIndex]) },
    tapes.map((tape, index) => element("option", { value: tape.sound }, nameOf(tape, index))));
  const news = element("p");
  const catchUp = element("button", { hidden: true, click: () => play(true) }, "Catch up with the tape");
  document.querySelector(".player")?.append(
    audio, element("div", { class: "news", role: "status" }, news, catchUp),
    jumpButton(-JUMP_SECONDS), toggle, jumpButton(JUMP_SECONDS), reel, clock, speed, sides, place.copyButton());

  /** @param {Tape} tape @param {number} index */
  function nameOf(tape, index) {
    if (!tapes[0].isStory) return `Tape ${index + 1}`;
    return tape.isStory ? "The story" : `As taped${tapes.length > 2 ? `, ${index}` : ""}`;
  }

  /** @param {number} seconds */
  function jumpButton(seconds) {
    const label = `${seconds < 0 ? "Back" : "Forward"} ${JUMP_SECONDS} seconds`;
    return element("button", { "aria-label": label, title: label, click: () => jump(seconds) }, `${seconds < 0 ? "−" : "+"}${JUMP_SECONDS}`);
  }

  /** @param {number} seconds */
  function spoken(seconds) {
    const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
    const two = (/** @type {number} */ number) => String(Math.floor(number)).padStart(2, "0");
    return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
  }

  // What the listener does.

  /** @param {boolean} playing */
  const play = (playing) => place.set({ playing, following: playing || place.where.following });
  /** @param {number} seconds */
  const jump = (seconds) => seek(place.where.time + seconds);
  /** @param {Tape} tape */
  const startOf = (tape) => place.toTime(tape, parts.find(({ sound }) => sound === tape.sound)?.start ?? 0, "seek");

  /** @param {number} time */
  function seek(time) {
    const { tape } = place.where;
    if (tape) place.toTime(tape, Math.min(Math.max(time, 0), tape.seconds), "seek");
  }

  /** @param {Event} event */
  function grab(event) {
    if (!(event instanceof PointerEvent) || event.button) return;
    reel.setPointerCapture(event.pointerId);
    drag(event);
  }

  /** @param {Event} event */
  function drag(event) {
    if (!(event instanceof PointerEvent && reel.hasPointerCapture(event.pointerId))) return;
    const { left, width } = reel.getBoundingClientRect();
    seek(Math.round((Number(slider.max) * (event.clientX - left)) / width));
  }

  /** @param {number} rate */
  function setSpeed(rate) {
    audio.defaultPlaybackRate = audio.playbackRate = rate;
    speed.value = String(rate);
    keep("rummy speed", rate);
  }

  // A browser may refuse storage, and then nothing is remembered.

  /** @param {string} key @param {unknown} value */
  function keep(key, value) {
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch { /* as above */ }
  }

  /** @param {string} key */
  function kept(key) {
    try {
      return JSON.parse(localStorage.getItem(key) ?? "null");
    } catch {
      return null;
    }
  }

  function save() {
    const { tape, time, playing } = place.where;
    savedAt = Date.now();
    // A tape's file gets a new name with each new edit, so it is known by its number.
    if (tape && audio.played.length) keep(LEFT_OFF, { number: tapes.indexOf(tape), time, playing, page: location.pathname, at: savedAt });
  }

  function takeUp() {
    const saved = kept(LEFT_OFF);
    const tape = tapes[saved?.number];
    if (!tape || !(saved.time > 0 && saved.time < tape.seconds - 1)) return;
    const goesOn = saved.playing && saved.page !== location.pathname && Date.now() - saved.at < PAGE_TURN_MILLISECONDS;
    if (place.where.cause === "start") place.toTime(tape, saved.time, "start");
    else if (goesOn && place.where.cause === "seek" && Math.abs(saved.time - place.where.time) < 2) seek(saved.time);
    if (goesOn) place.set({ playing: true });
    else if (place.where.cause === "start") say(`You left off at ${spoken(saved.time)}.`, "Start again", () => startOf(tapes[0]));
  }

  // Drawing the place.

  /** @param {string} text @param {string} [offer] @param {() => void} [click] */
  function say(text, offer, click) {
    if (news.firstChild?.textContent !== text || !text) news.replaceChildren(...(text ? [text, element("button", { click }, offer)] : []));
  }

  /** @param {Tape} tape */
  function drawWave(tape) {
    const peaks = (tape.peaks.match(/../g) ?? []).map((peak) => 1 + Math.sqrt(parseInt(peak, 16) / 255) * 48);
    const shape = peaks.map((height, at) => `M${at} ${50 - height}h1v${2 * height}h-1z`).join("");
    const drawing = (/** @type {string} */ name) => element("svg", { class: name, viewBox: `0 0 ${peaks.length} 100`, preserveAspectRatio: "none", "aria-hidden": true }, element("path", { d: shape }));
    const percent = (/** @type {number} */ seconds) => `${(100 * seconds) / tape.seconds}%`;
    /** @param {string} kind @param {number} start @param {number} [end] @param {string} [label] */
    const mark = (kind, start, end, label) => element("span", { class: `${kind}-mark`, style: `left:${percent(start)};${end ? `width:${percent(end - start)}` : ""}` }, label);
    wave.replaceChildren(drawing("ahead"), drawing("behind"), ...tape.silences.map(([start, end]) => mark("private", start, end)),
      ...tape.marks.filter(({ story, hand }) => story ?? hand).map(({ story, hand, start, end }) => mark(story ? "story" : "hand", start, end, story ?? hand)));
    slider.max = String(Math.floor(tape.seconds));
    sides.value = tape.sound;
  }

  /** @param {Tape} tape @param {number} time */
  function windTo(tape, time) {
    const wanted = tape.files.filter(({ start }) => start <= time).pop() ?? tape.files[0];
    if (wanted !== file || audio.error) audio.src = window.soundInside?.(wanted.name) ?? `${rummy.root}sound/${wanted.name}`;
    file = wanted;
    audio.currentTime = time - file.start;
    // Before a part, the tape is on its way into that part.
    part = parts.find((other) => other.sound === tape.sound && time < other.end);
  }

  /** @param {Where} where @param {Where | null} before */
  function draw({ tape, time, playing, following, cause, away }, before) {
    if (!tape) return;
    const hasJumped = tape !== before?.tape || (cause !== "tape" && time !== before.time);
    if (tape !== before?.tape) drawWave(tape);
    if (hasJumped || (playing && !before?.playing && audio.error)) windTo(tape, time);
    if (playing && audio.paused) audio.play().catch((error) => error.name === "NotAllowedError" && waitForATap());
    if (playing) isRefused = false;
    else audio.pause();
    if (playing !== before?.playing) {
      toggle.replaceChildren(icon(playing ? rummy.PAUSE : rummy.PLAY));
      toggle.setAttribute("aria-label", playing ? "Pause the tape" : "Play the tape");
    }
    clock.textContent = `${spoken(time)} / ${spoken(tape.seconds)}`;
    slider.value = String(time);
    slider.setAttribute("aria-valuetext", spoken(time));
    wave.style.setProperty("--done", `${(100 * time) / tape.seconds}%`);
    catchUp.hidden = following || !playing || !(away || document.querySelector("a.cue"));
    const silence = cause === "start" ? undefined : tape.silences.find(([start, end]) => start <= time && time < end);
    if (audio.error) say("The tape could not be played.", "Try again", () => play(true));
    else if (isRefused) say("This browser needs a tap on each new page.", "Go on listening", () => play(true));
    else say(silence ? `This part is private, until ${spoken(silence[1])}.` : "", "Go past it", () => seek(silence?.[1] ?? time));
    if (before && (hasJumped || playing !== before.playing || Date.now() - savedAt > 2000)) save();
    if (hasJumped || playing !== before?.playing) tellThePhone(tape, time, playing);
    // With the phone locked, or where a new page would stop it, the sound matters more than the page.
    if (!(away && playing && following && cause !== "seek")) return;
    if (!before?.away && kept(NEEDS_A_TAP)) queueMicrotask(() => place.set({ following: false }));
    else if (!document.hidden) place.turnPage();
  }

  function waitForATap() {
    isRefused = true;
    keep(NEEDS_A_TAP, true);
    play(false);
  }

  /** @param {Tape} tape @param {number} time @param {boolean} playing */
  function tellThePhone(tape, time, playing) {
    if (!("mediaSession" in navigator)) return;
    navigator.mediaSession.playbackState = playing ? "playing" : "paused";
    navigator.mediaSession.setPositionState?.({ duration: tape.seconds, position: Math.min(time, tape.seconds), playbackRate: audio.playbackRate });
  }

  // What the tape does.

  function runOn() {
    const { tape, playing, time: was } = place.where;
    if (!tape || !file || !audio.readyState) return;
    const time = file.start + audio.currentTime;
    const nextFile = tape.files[tape.files.indexOf(file) + 1];
    if (playing && part && (time >= part.end || (audio.ended && !nextFile))) return goOn(parts[parts.indexOf(part) + 1], parts[0]);
    if (playing && audio.ended) {
      const next = parts.length ? undefined : tapes[tapes.indexOf(tape) + 1];
      return goOn(nextFile ? { sound: tape.sound, start: nextFile.start } : next && { sound: next.sound, start: 0 });
    }
    // A lock screen, or the browser's own controls, can wind the tape too.
    const isWound = time < was - 0.3 || (!playing && Math.abs(time - was) > 0.3);
    if (playing || isWound) place.toTime(tape, time, isWound ? "seek" : "tape");
  }

  /** @typedef {{sound?: string, start: number}} Spot */
  /** Goes on at `next`, or else stops at `rest`. @param {Spot | undefined} next @param {Spot} [rest] */
  function goOn(next, rest) {
    if (!next) place.set({ playing: false, following: false });
    const { sound, start } = next ?? rest ?? {};
    const tape = tapes.find((other) => other.sound === sound);
    if (!tape || start === undefined) return;
    windTo(tape, start);
    place.toTime(tape, start, "tape");
  }

  // `timeupdate` is too coarse to stop a story on time, but it keeps coming when the page is out of sight.
  function watchForTheEnd() {
    if (part && file && file.start + audio.currentTime >= part.end) runOn();
    if (parts.length && !audio.paused) requestAnimationFrame(watchForTheEnd);
  }

  for (const name of ["timeupdate", "ended"]) audio.addEventListener(name, runOn);
  // An iPad may forget a time that it was given before the sound had begun to load.
  audio.addEventListener("loadedmetadata", () => {
    const wanted = place.where.time - (file?.start ?? 0);
    if (Math.abs(audio.currentTime - wanted) > 0.3) audio.currentTime = wanted;
  });
  audio.addEventListener("play", () => {
    if (!audio.paused && !place.where.playing) play(true);
    watchForTheEnd();
  });
  // A call, or unplugged headphones.
  audio.addEventListener("pause", () => audio.paused && audio.readyState && !audio.ended && place.where.playing && play(false));
  audio.addEventListener("error", () => play(false));
  addEventListener("pagehide", save);
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a[data-sound]:not(.cue)") : null;
    const tape = link instanceof HTMLElement && tapes.find(({ sound }) => sound === link.dataset.sound);
    if (!tape) return;
    event.preventDefault();
    place.toTime(tape, Number(link.dataset.start), "seek");
    play(true);
  });
  if ("mediaSession" in navigator) {
    const [title, album] = ["h1", ".brand"].map((selector) => document.querySelector(selector)?.textContent ?? "");
    navigator.mediaSession.metadata = new MediaMetadata({ title, album });
    navigator.mediaSession.setActionHandler("play", () => play(true));
    navigator.mediaSession.setActionHandler("pause", () => play(false));
    navigator.mediaSession.setActionHandler("seekbackward", ({ seekOffset }) => jump(-(seekOffset ?? JUMP_SECONDS)));
    navigator.mediaSession.setActionHandler("seekforward", ({ seekOffset }) => jump(seekOffset ?? JUMP_SECONDS));
    navigator.mediaSession.setActionHandler("seekto", ({ seekTime }) => seek(seekTime ?? 0));
  }
  setSpeed(SPEEDS.includes(kept("rummy speed")) ? kept("rummy speed") : 1);
  place.watch(draw);
  takeUp();
})();

// The one player of a page: a waveform marked with hands and stories, which lights up the line being heard.
"use strict";

(() => {
  const { element, icon } = rummy;
  const tapes = JSON.parse(document.getElementById("tapes").textContent);
  const stretchOf = ({ dataset }) => ({ sound: dataset.sound, start: Number(dataset.start), end: Number(dataset.end) });
  // Latest first, because older tablets have no findLast.
  const cues = [...document.querySelectorAll("a.cue")]
    .map((link) => ({ ...stretchOf(link), line: link.parentElement }))
    .sort((one, other) => one.start - other.start)
    .reverse();
  // On a story's page, playing stops at the end of each part, or goes on to the next.
  const parts = [...document.querySelectorAll("[data-part]")].map(stretchOf);
  let tape = null;
  let part = null;
  let heard = null;

  const audio = element("audio", { preload: "metadata" });
  const toggle = element("button", { class: "round", click: () => (audio.paused ? resume() : audio.pause()) });
  const clock = element("span", { class: "clock" });
  const wave = element("div", { class: "wave" });
  const slider = element("input", { type: "range", step: 1, "aria-label": "Place on the tape", input: () => seek(tape.sound, Number(slider.value)) });
  const sides = element("select", { "aria-label": "Which tape", change: () => seek(sides.value, 0) },
    tapes.map(({ sound }, index) => element("option", { value: sound }, `Tape ${index + 1}`)));
  sides.hidden = tapes.length === 1;
  document.querySelector(".player").append(audio, toggle, element("div", { class: "reel" }, wave, slider), element("div", {}, clock, sides));

  function spoken(seconds) {
    const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
    const two = (number) => String(Math.floor(number)).padStart(2, "0");
    return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
  }

  function drawWave() {
    const peaks = tape.peaks.match(/../g).map((peak) => 1 + Math.sqrt(parseInt(peak, 16) / 255) * 48);
    const shape = peaks.map((height, at) => `M${at} ${50 - height}h1v${2 * height}h-1z`).join("");
    const drawing = (name) => element("svg", { class: name, viewBox: `0 0 ${peaks.length} 100`, preserveAspectRatio: "none", "aria-hidden": true }, element("path", { d: shape }));
    const percent = (seconds) => `${(100 * seconds) / tape.seconds}%`;
    const marks = tape.marks.map(({ hand, story, start, end }) => element("span", {
      class: story ? "story-mark" : "hand-mark",
      style: `left:${percent(start)};${story ? `width:${percent(end - start)}` : ""}`,
    }, story ?? String(hand)));
    wave.replaceChildren(drawing("ahead"), drawing("behind"), ...marks);
  }

  function seek(sound, time) {
    if (tape?.sound !== sound) {
      tape = tapes.find((other) => other.sound === sound);
      audio.src = `${rummy.root}sound/${sound}`;
      sides.value = sound;
      slider.max = Math.floor(tape.seconds);
      drawWave();
    }
    audio.currentTime = time;
    part = parts.find((other) => other.sound === sound && other.start <= time && time < other.end) ?? null;
    update();
  }

  // A play that is cut short by a pause or a change of tape rejects, which is no fault.
  const resume = () => audio.play().catch(() => {});

  function update() {
    const time = audio.currentTime;
    if (part && (time >= part.end || audio.ended)) return endPart();
    toggle.replaceChildren(icon(audio.paused ? rummy.PLAY : rummy.PAUSE));
    toggle.setAttribute("aria-label", audio.paused ? "Play the tape" : "Pause the tape");
    clock.textContent = `${spoken(time)} / ${spoken(tape.seconds)}`;
    slider.value = time;
    slider.setAttribute("aria-valuetext", spoken(time));
    wave.style.setProperty("--done", `${(100 * time) / tape.seconds}%`);
    // The browser may land a hair before the time that it was asked for.
    const now = cues.find((cue) => cue.sound === tape.sound && cue.start <= time + 0.05 && !(time > cue.end));
    if (now !== heard && (!audio.paused || heard)) {
      heard?.line.classList.remove("heard");
      now?.line.classList.add("heard");
      now?.line.dispatchEvent(new CustomEvent("heard", { bubbles: true }));
      heard = now;
    }
  }

  function endPart() {
    const next = parts[parts.indexOf(part) + 1];
    if (!next) audio.pause();
    const { sound, start } = next ?? parts[0];
    seek(sound, start);
    if (next) resume();
  }

  function nextTape() {
    const next = tapes[tapes.indexOf(tape) + 1];
    if (parts.length || !next || !audio.ended) return;
    seek(next.sound, 0);
    resume();
  }

  // `timeupdate` is too coarse to stop a story on time, but it keeps coming when the page is out of sight.
  function watchForTheEnd() {
    if (part && audio.currentTime >= part.end) update();
    if (!audio.paused) requestAnimationFrame(watchForTheEnd);
  }

  for (const name of ["timeupdate", "play", "pause", "ended"]) audio.addEventListener(name, update);
  audio.addEventListener("ended", nextTape);
  audio.addEventListener("play", watchForTheEnd);
  audio.addEventListener("error", () => { clock.textContent = "The tape could not be played."; });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-sound]");
    if (!link) return;
    event.preventDefault();
    seek(link.dataset.sound, Number(link.dataset.start));
    resume();
  });
  seek(parts[0]?.sound ?? tapes[0].sound, parts[0]?.start ?? 0);
})();

// The tape's waveform, with its stretches as regions. The lists beside it do all the same by keyboard.
import { element, one } from "./app.js";
import { KINDS, markInOrder, player, room, stretches, times, watch } from "./marks.js";
import { editStretch, newStretch } from "./tape-dialogs.js";
import { Regions, Timeline, WaveSurfer } from "./vendor/wavesurfer.js";

/** @type {Record<string, string>} */
const COLOURS = { story: "#1b5a40", private: "#a3261a", bleep: "#6a2c91", skip: "#28507a" };
const HEIGHT = 110;
const MOST_PIXELS_A_SECOND = 120;

/** Returns what zooms it. @param {import("./sound.js").Sound} sound */
export function drawWaveform(sound) {
  const container = one("#waveform", HTMLElement);
  const peaks = Float32Array.from({ length: sound.peaks.length / 2 }, (_, at) => Math.sqrt(parseInt(sound.peaks.slice(2 * at, 2 * at + 2), 16) / 255));
  const regions = Regions.create();
  const wave = WaveSurfer.create({
    container, media: player, url: sound.sound, peaks: [peaks], duration: sound.seconds, height: HEIGHT, barHeight: 0.6,
    waveColor: "#8d7a5d", progressColor: "#655543", cursorColor: "#1769c4", cursorWidth: 2, autoCenter: false, plugins: [regions, Timeline.create({ height: 20 })],
  });
  /** @type {Map<object, import("./marks.js").Stretch>} */
  const lineOf = new Map();
  let isDrawing = false, isDragging = false, scale = 0;

  /** @param {Parameters<typeof regions.addRegion>[0]} shape @param {Partial<CSSStyleDeclaration>} style */
  function add(shape, style) {
    const region = regions.addRegion(shape);
    Object.assign(region.element?.style ?? {}, { minWidth: "4px" }, style);
    return region;
  }

  function draw() {
    if (isDragging || !wave.getDuration()) return;
    const shade = (/** @type {number} */ start, /** @type {number} */ end, /** @type {string} */ colour) =>
      add({ start, end, color: `${colour}30`, drag: false, resize: false }, { pointerEvents: "none" });
    isDrawing = true;
    regions.clearRegions();
    lineOf.clear();
    for (const [start, end] of room.marks.alsoSilent) shade(start, end, COLOURS.private);
    for (const line of stretches()) {
      const [start, end, colour] = [line.start, line.end ?? line.until, COLOURS[line.kind]];
      if (line.kind !== "story") shade(start, end, colour);
      // Each is a strip at the top or bottom, so that the wave between can still be clicked and dragged across.
      const strip = { height: "24px", top: line.kind === "story" ? "0" : `${HEIGHT - 24}px`, zIndex: line.kind === "bleep" ? "2" : "1" };
      const id = `${line.kind}-${line.number}`;
      lineOf.set(add({ id, start, end, color: colour, minLength: 0.1, content: element("div", {}, line.title || KINDS[line.kind]) }, strip), line);
    }
    isDrawing = false;
  }

  regions.enableDragSelection({ color: "#1769c440" });
  regions.on("region-created", (region) => {
    if (isDrawing) return;
    newStretch(region.start, region.end).then(() => region.remove());
  });
  regions.on("region-update", () => (isDragging = true));
  regions.on("region-updated", (region, side) => {
    const line = lineOf.get(region);
    isDragging = false;
    if (!line) return;
    const span = { start: region.start, end: line.end === null && side !== "end" ? null : region.end };
    markInOrder("move", line, { time: span.start, end: span.end }, `${KINDS[line.kind]} moved: ${times(span)}.`);
  });
  regions.on("region-double-clicked", (region) => {
    const line = lineOf.get(region);
    if (line) editStretch(line);
  });
  wave.on("ready", draw);
  watch(draw);

  const whenReady = new Promise((resolve) => wave.once("ready", resolve));
  /** @param {number} factor */
  function zoom(factor) {
    const whole = (container.clientWidth - 2) / sound.seconds;
    scale = Math.min(Math.max(scale, whole) * factor, MOST_PIXELS_A_SECOND);
    wave.zoom(scale > whole * 1.01 ? scale : 0);
    wave.setScrollTime(Math.max(player.currentTime - container.clientWidth / 2 / scale, 0));
  }
  // Zoomed in, it scrolls, and a keyboard has to reach it.
  wave.getWrapper().parentElement?.setAttribute("tabindex", "0");
  return whenReady.then(() => zoom);
}

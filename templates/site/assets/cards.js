// Draws a playing card from its code: 10H, JK, 7? or ?. The suits are shapes, so no font is needed for them.
"use strict";

const playingCards = (() => {
  const { element } = rummy;
  const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
  const RANK_WORDS = { A: "ace", J: "jack", Q: "queen", K: "king" };
  // Each in a box from -10 to 10.
  const SUITS = {
    S: ["spades", "M0-10C3-5 9-2 9 2.5A4.4 4.4 0 0 1 1.2 5L3 10H-3L-1.2 5A4.4 4.4 0 0 1-9 2.5C-9-2-3-5 0-10z"],
    H: ["hearts", "M0 10C-3 5-9.5 1-9.5-4.3A4.9 4.9 0 0 1 0-5.5A4.9 4.9 0 0 1 9.5-4.3C9.5 1 3 5 0 10z"],
    D: ["diamonds", "M0-10Q3.5-4.5 8 0Q3.5 4.5 0 10Q-3.5 4.5-8 0Q-3.5-4.5 0-10z"],
    C: ["clubs", "M-2.6-1.5A4.6 4.6 0 1 1 2.6-1.5A4.6 4.6 0 1 1 1.2 4.5L3 10H-3L-1.2 4.5A4.6 4.6 0 1 1-2.6-1.5z"],
  };
  const CROWNS = { K: "M-9 6L-10-6L-5-1L0-9L5-1L10-6L9 6z", Q: "M-8 6L-10-4L-6 0L-4-7L0-1L4-7L6 0L10-4L8 6z", J: "M-9 6Q-9-4 0-4L8-10L5-3Q9-1 9 6z" };
  const STAR = "M0-10L2.9-3.6L9.8-3L4.6 1.6L6.1 8.5L0 4.9L-6.1 8.5L-4.6 1.6L-9.8-3L-2.9-3.6z";
  // The rows of the outer columns and of the middle one, from -1 at the top to 1 at the bottom.
  const PIPS = {
    2: [[], [-1, 1]], 3: [[], [-1, 0, 1]], 4: [[-1, 1], []], 5: [[-1, 1], [0]], 6: [[-1, 0, 1], []],
    7: [[-1, 0, 1], [-0.5]], 8: [[-1, 0, 1], [-0.5, 0.5]], 9: [[-1, -0.33, 0.33, 1], [0]], 10: [[-1, -0.33, 0.33, 1], [-0.66, 0.66]],
  };

  const parse = (code) => (code === "JK" ? { rank: "JK" } : { rank: code.slice(0, -1), suit: code.slice(-1) });
  const shape = (d, x, y, scale, extra = {}) => element("path", { d, transform: `translate(${x} ${y}) scale(${scale})`, ...extra });

  function name(code) {
    const { rank, suit } = parse(code);
    if (!rank) return "a card face down";
    return rank === "JK" ? "joker" : `${RANK_WORDS[rank] ?? rank} of ${SUITS[suit]?.[0] ?? "an unknown suit"}`;
  }

  function middle(rank, pip) {
    if (rank === "A") return shape(pip, 40, 48, 1.4);
    if (CROWNS[rank]) {
      const frame = element("rect", { x: 25, y: 12, width: 30, height: 66, rx: 3, class: "court" });
      return [frame, shape(CROWNS[rank], 40, 31, 1.15, { class: "gold" }), shape(pip, 40, 57, 1.1)];
    }
    const [outer, inner] = PIPS[rank];
    const places = [...outer.flatMap((row) => [[31, row], [50, row]]), ...inner.map((row) => [40.5, row])];
    return places.map(([x, row]) => shape(pip, x, 44 + 27 * row, row > 0 ? "0.56 -0.56" : 0.56));
  }

  function face(code) {
    const { rank, suit } = parse(code);
    if (rank === "JK") {
      const letters = [..."JOKER"].map((letter, at) => element("text", { x: 11, y: 17 + 14.5 * at, class: "joker" }, letter));
      return [letters, shape(STAR, 39, 43, 1.6, { class: "gold" })];
    }
    const index = element("text", { x: 12.5, y: 23, textLength: rank === "10" && 21, lengthAdjust: "spacingAndGlyphs" }, rank);
    const pip = SUITS[suit]?.[1];
    return pip ? [index, shape(pip, 12.5, 37, 0.85), middle(rank, pip)] : [index, element("text", { x: 12.5, y: 47 }, "?")];
  }

  function draw(code) {
    const kind = code === "?" ? "back" : /[HD]$/.test(code) ? "red" : "black";
    const picture = code !== "?" && element("svg", { viewBox: "0 0 60 86", "aria-hidden": true }, face(code).flat());
    return element("span", { class: `card ${kind}`, "data-card": code }, picture);
  }

  // By rank and then suit, with jokers and then unknown cards last.
  function order(code) {
    const { rank, suit } = parse(code);
    return rank === "JK" ? 100 : rank ? RANKS.indexOf(rank) * 5 + "SHCD?".indexOf(suit) : 101;
  }

  return { draw, name, sorted: (codes) => [...codes].sort((one, other) => order(one) - order(other)) };
})();

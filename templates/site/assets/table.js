// Draws one position on the felt. It knows no rule: archive/pages/frames.py works every position out.
"use strict";

const felt = (() => {
  const { element } = rummy;
  const SYMBOLS = { S: "♠", H: "♥", D: "♦", C: "♣" };
  const codes = (text) => (text ? text.split(" ") : []);

  function spreadOf(text) {
    const [owner, ...cards] = text.split(" ");
    return {
      owner: Number(owner),
      cards: cards.map((played) => {
        const [, code, part, seat] = /^([^=/]+)(?:=([^/]*))?\/(\d+)$/.exec(played);
        return { code, part, seat: Number(seat) };
      }),
    };
  }

  // Each frame has only what changed, so this adds them up.
  function positions({ players, frames }) {
    let last = { hands: [], pile: [], spreads: [], seen: [], guesses: [], points: players.map(() => 0) };
    return frames.map((frame) => {
      const changed = (old, texts, read) => Object.assign([...old], Object.fromEntries(Object.entries(texts ?? {}).map(([at, text]) => [at, read(text)])));
      last = {
        mover: frame.a,
        out: frame.o,
        resumed: frame.r,
        hands: changed(last.hands, frame.h, codes),
        seen: changed(frame.r ? [] : last.seen, frame.t, codes),
        guesses: [...(frame.r ? [] : last.guesses), ...(frame.g ?? [])],
        spreads: changed(last.spreads, frame.s, spreadOf),
        pile: frame.p === undefined ? last.pile : codes(frame.p),
        stock: frame.k ?? last.stock,
        points: frame.v ?? last.points,
      };
      return last;
    });
  }

  // The cards of one place, with those that were not there a move ago lifted.
  function fan(label, cards, before, attributes = {}) {
    const wereHere = before.map((card) => card.code);
    const drawn = cards.map(({ code, part, isGuess }) => {
      const card = playingCards.draw(code);
      const old = wereHere.indexOf(code);
      if (old < 0) card.classList.add("moved");
      else wereHere.splice(old, 1);
      if (part) card.append(element("span", { class: "part" }, part.replace(/[SHDC]$/, (suit) => `${SYMBOLS[suit]}\ufe0e`) + (isGuess ? "?" : "")));
      card.classList.toggle("guessed", Boolean(part && isGuess));
      return card;
    });
    const names = cards.filter(({ code }) => code !== "?").map(({ code, part, isGuess }) => playingCards.name(code) + (part ? ` as ${part}${isGuess ? " (a guess)" : ""}` : ""));
    const backs = cards.length - names.length;
    const said = [...names, ...(backs ? [`${backs} face down`] : [])].join(", ") || "nothing";
    return element("div", { class: "fan", role: "img", "aria-label": `${label}: ${said}`, ...attributes }, drawn);
  }

  const plain = (list) => list.map((code) => ({ code }));

  function played(hand, position, before, seat) {
    return position.spreads.map((spread, index) => {
      const isGuess = (sign, { code }) => position.guesses.includes(`${index}${sign}${code}`);
      const own = (cards) => cards.filter((card) => card.seat === seat).map((card) => ({ ...card, isGuess: isGuess("=", card) }));
      if (!own(spread.cards).length) return null;
      const doubt = own(spread.cards).some((card) => isGuess("@", card)) ? ", a guess" : "";
      const label = (spread.owner === seat ? `Spread ${index + 1}` : `on ${index + 1} (${hand.players[spread.owner]})`) + doubt;
      const cards = fan(label, own(spread.cards), own(before.spreads[index]?.cards ?? []), { "data-spread": index });
      return element("div", { class: spread.owner === seat ? "laid" : "laid off" }, cards, element("span", { "aria-hidden": true }, label));
    });
  }

  function place(hand, position, before, seat, eyes) {
    const shown = ({ hands, seen }) => (eyes === null || eyes === seat ? hands[seat] : hands[seat].map((_, at) => seen[seat]?.[at] ?? "?"));
    const seen = (table) => plain(playingCards.sorted(shown(table)));
    const name = hand.players[seat];
    const held = position.hands[seat].length;
    const state = position.out === seat ? "out" : held ? `${held} in hand` : "no cards";
    return element("div", { class: position.mover === seat ? "seat to-move" : "seat", "data-seat": seat },
      element("p", { class: "who" },
        element("b", {}, name), hand.dealer === seat && element("span", { class: "dealer" }, "dealer"),
        element("span", {}, state), element("span", { class: "points" }, `${position.points[seat] ?? "?"} played`)),
      fan(`${name} holds`, seen(position), seen(before), { "data-zone": "hand" }),
      element("div", { class: "played" }, played(hand, position, before, seat)));
  }

  // `eyes` is the seat whose view it is, or null to see everything that is known.
  function draw(hand, position, before, eyes) {
    const pile = fan("The pile, from the bottom", plain(position.pile), plain(before.pile), { "data-zone": "pile" });
    return [
      element("div", { class: "middle" },
        element("div", { class: "laid stock" }, position.stock ? playingCards.draw("?") : element("span", { class: "card gone" }), element("span", {}, `Stock ${position.stock}`)),
        element("div", { class: "laid pile" }, pile, element("span", {}, position.pile.length ? "Pile" : "No pile")),
        hand.wild && element("p", { class: "wild" }, element("b", {}, hand.wild), " wild")),
      ...hand.players.map((_, seat) => place(hand, position, before, seat, eyes)),
    ];
  }

  return { positions, draw };
})();

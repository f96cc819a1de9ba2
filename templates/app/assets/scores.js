// A game's scores: the sheet beside the text, and the grid for typing up a paper.
import { all, beforeLeaving, complain, element, inTurn, one, why } from "./app.js";

/** @typedef {Record<string, number | null>} Figures */
/** @typedef {{ label: string, seats: string[], out: string | null, scores: Figures, totals: Figures, written: Record<string, Figures>, isWrong: boolean }} Hand */
/** @typedef {{ players: string[], hands: Hand[], totals: Figures, winners: string[] }} Sheet */

/** @param {number | null | undefined} points */
const figure = (points) => (points === undefined ? "" : points === null ? "?" : points.toLocaleString("en"));

/** @param {string[]} columns */
const headings = (columns) => element("tr", {}, ["Hand", ...columns].map((name) => element("th", { scope: "col" }, name)));

/** @param {Sheet} sheet */
const totals = (sheet) => element("tr", {}, element("th", { scope: "row" }, "Total"),
  sheet.players.map((name) => element("td", {}, figure(sheet.totals[name]), sheet.winners.includes(name) && " (won)")));

/** @param {Sheet} sheet */
export const scoreSheet = (sheet) => element("table", { class: "figures" },
  element("thead", {}, headings(sheet.players)),
  element("tbody", {}, sheet.hands.map((hand) => element("tr", { class: hand.isWrong && "is-wrong" }, element("th", { scope: "row" }, hand.label),
    sheet.players.map((name) => element("td", {}, hand.out === name && element("span", { class: "badge" }, "out"), " ", figure(hand.scores[name])))))),
  element("tfoot", {}, totals(sheet)));

/**
 * Returns what draws the grid. Its cells outlast each drawing, so that typing is never interrupted.
 * @param {(action: string, sent: object) => Promise<void>} write
 */
export function scoreGrid(write) {
  const grid = one("#grid", HTMLElement);
  const body = one("tbody", HTMLTableSectionElement, grid);
  const kind = one("#figures", HTMLSelectElement);
  const next = inTurn();
  /** Cells that hold what the text does not have yet. @type {Set<Element>} */
  const typedIn = new Set();
  /** @type {Sheet | null} */
  let last = null;

  /** @param {HTMLInputElement | HTMLSelectElement} cell @param {number} hand @param {string} column */
  function connect(cell, hand, column) {
    cell.oninput = () => (typedIn.add(cell), draw(last));
    cell.onchange = () => next(async () => {
      const { value } = cell;
      const failure = await write("cell", { hand, column, value, key: kind.value }).then(() => "", why);
      if (!failure && cell.value === value) typedIn.delete(cell);
      cell.ariaInvalid = String(Boolean(failure));
      cell.dataset.failure = failure && `${cell.ariaLabel} was not saved. ${failure}`;
      complain(grid, all("[aria-invalid=true]", grid).map((each) => each.dataset.failure).join(" "));
    });
    return element("td", {}, cell);
  }

  /** @param {string[]} players @param {number} hand */
  const row = (players, hand) => element("tr", {}, element("th", { scope: "row" }),
    players.map((name) => connect(element("input", { autocomplete: "off" }), hand, name)),
    connect(element("select", {}, ["", ...players, "nobody"].map((name) => element("option", {}, name))), hand, ""));

  /** Offers to take the figures that are there as the other kind. @param {Hand[]} hands */
  function drawDoubt(hands) {
    const has = (/** @type {string} */ key) => hands.some(({ written }) => Object.keys(written[key]).length);
    const columns = (last?.players ?? []).map((name) => hands.flatMap(({ written }) => written.Score[name] ?? []));
    const onlyRise = !has("Total") && columns.every((column) => column.length > 2 && column.every((figure, at) => !at || figure > column[at - 1]));
    const isOther = !has(kind.value) && has(kind.value === "Total" ? "Score" : "Total");
    const key = isOther ? kind.value : "Total";
    const [doubt, words] = [one("#other-kind", HTMLElement), key === "Total" ? "running totals" : "each hand’s own scores"];
    doubt.hidden = !isOther && !(onlyRise && hands.length > 0);
    one("span", HTMLElement, doubt).textContent = isOther ? `The figures so far were not typed as ${words}.` : "These figures only go up, as running totals do.";
    Object.assign(one("button", HTMLElement, doubt), {
      textContent: `Take them as ${words}`,
      onclick: () => next(() => write("figures", { key: (kind.value = key) }).catch((error) => complain(grid, why(error)))),
    });
  }

  /** @param {Sheet | null} sheet */
  function draw(sheet) {
    if (String(sheet?.players) !== String(last?.players)) {
      body.replaceChildren();
      one("thead", HTMLElement, grid).replaceChildren(sheet ? headings([...sheet.players, "Went out"]) : "");
      if (sheet?.hands.some(({ written }) => Object.keys(written.Total).length && !Object.keys(written.Score).length)) kind.value = "Total";
    }
    last = sheet;
    one("#grid-hint", HTMLElement).textContent = sheet
      ? "Enter goes to the next box. A sum such as 100+15 is added up. Leave a box empty if the figure cannot be read."
      : "The grid needs to know the game and its players. Under Text, add lines such as “Rules: hillbilly” and “Players: Mom, Dad”.";
    one("tfoot", HTMLElement, grid).replaceChildren(sheet ? totals(sheet) : "");
    drawDoubt(sheet?.hands ?? []);
    if (!sheet) return;
    // There is always a row below the one that she types in, however far the server is behind.
    const wanted = Math.max(sheet.hands.length, ...[...typedIn].map((cell) => cell.closest("tr")?.sectionRowIndex ?? 0)) + 2;
    while (body.rows.length < wanted) body.append(row(sheet.players, body.rows.length));
    while (body.rows.length > wanted && !body.lastElementChild?.contains(document.activeElement)) body.deleteRow(-1);
    [...body.rows].forEach((tableRow, at) => {
      const hand = sheet.hands[at];
      const label = hand?.label ?? String(at + 1);
      tableRow.cells[0].textContent = label;
      tableRow.classList.toggle("is-wrong", Boolean(hand?.isWrong));
      [...tableRow.querySelectorAll("input")].forEach((input, seat) => {
        const name = sheet.players[seat];
        const value = String(hand?.written[kind.value][name] ?? "");
        input.ariaLabel = `${name}, hand ${label}`;
        input.disabled = Boolean(hand) && !hand.seats.includes(name);
        input.placeholder = String((kind.value === "Total" ? hand?.totals : hand?.scores)?.[name] ?? "");
        if (!typedIn.has(input) && input.value !== value) input.value = value;
      });
      const out = one("select", HTMLSelectElement, tableRow);
      out.ariaLabel = `Who went out in hand ${label}`;
      if (!typedIn.has(out)) out.value = hand?.out ?? "";
    });
  }

  beforeLeaving.push(() => next(async () => {}));
  kind.onchange = () => draw(last);
  body.onkeydown = (event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    const cells = all("input:enabled", body);
    const following = cells[cells.indexOf(event.target) + 1];
    if (following instanceof HTMLInputElement) following.select();
    following?.focus();
  };
  return draw;
}

// Draws each puzzle's table.
"use strict";

for (const place of document.querySelectorAll("[data-table]")) {
  const hand = JSON.parse(place.getAttribute("data-table") ?? "");
  const [position] = felt.positions(hand);
  place.replaceChildren(rummy.element("div", { class: "felt" }, felt.draw(hand, position, position, null)));
}

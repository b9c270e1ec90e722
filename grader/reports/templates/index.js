"use strict";
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// A cell sorts by its data-value if it has one, else by its text.
function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const keyed = Array.from(body.rows, (row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: "value" in cell.dataset ? Number(cell.dataset.value) : cell.textContent };
  });
  keyed.sort((a, b) =>
    sign * (typeof a.key === "number" ? a.key - b.key : collator.compare(a.key, b.key)));
  body.replaceChildren();
  for (const { row } of keyed) body.append(row);
}

for (const heading of document.querySelectorAll("th[data-sort]")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(heading));
  heading.append(button);
}

const search = document.getElementById("search");
const students = Array.from(document.querySelectorAll("#students tbody tr"), (row) => (
  { row, text: plain(Array.from(row.cells, (cell) => cell.textContent).join(" ")) }));
search.hidden = false;
search.addEventListener("input", () => {
  const words = plain(search.value).split(/\s+/);
  let shown = 0;
  for (const { row, text } of students) {
    row.hidden = !words.every((word) => text.includes(word));
    shown += !row.hidden;
  }
  document.getElementById("shown").textContent =
    shown < students.length ? `${shown} of ${students.length} shown` : "";
});

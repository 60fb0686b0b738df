/** A link into a folded part opens it. */
function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  let folded = target?.closest("details");
  if (!folded) return;
  for (; folded; folded = folded.parentElement?.closest("details")) folded.open = true;
  target?.scrollIntoView();
}
addEventListener("hashchange", reveal);
reveal();

for (const box of document.querySelectorAll("input")) {
  box.addEventListener("change", () => {
    for (const details of document.querySelectorAll(box.dataset.opens ?? "")) details.toggleAttribute("open", box.checked);
  });
}

/**
 * Calls `visit` with each cell and the first column that it covers, allowing for cells that span rows.
 * @param {HTMLTableSectionElement} section
 * @param {(cell: HTMLTableCellElement, column: number) => void} visit
 */
function eachCell(section, visit) {
  /** @type {number[]} For each column, the first row in which it is free. */
  const freeFrom = [];
  for (const row of section.rows) {
    let column = 0;
    for (const cell of row.cells) {
      while (freeFrom[column] > row.sectionRowIndex) column++;
      visit(cell, column);
      for (let covered = 0; covered < cell.colSpan; covered++) freeFrom[column++] = row.sectionRowIndex + cell.rowSpan;
    }
  }
}

/**
 * Gives each cell the heading of its column, which the style sheet shows once the table is stacked.
 * @param {HTMLTableElement} table
 */
function nameCells(table) {
  /** @type {string[]} */
  const headings = [];
  if (table.tHead) {
    eachCell(table.tHead, (cell, first) => {
      for (let column = first; column < first + cell.colSpan; column++) {
        headings[column] = [headings[column], cell.textContent].filter(Boolean).join(": ");
      }
    });
  }
  for (const body of table.tBodies) eachCell(body, (cell, column) => (cell.dataset.heading = headings[column] ?? ""));
}

/** A table that is wider than the screen would cut its numbers, so its rows become lines that wrap. */
const fitter = new ResizeObserver((entries) => {
  for (const { target: frame } of entries) {
    const table = frame.querySelector("table");
    table?.classList.remove("stacked");
    if (!table || frame.scrollWidth <= frame.clientWidth) continue;
    nameCells(table);
    table.classList.add("stacked");
  }
});
for (const frame of document.querySelectorAll(".scroll")) fitter.observe(frame);

"use strict";
// Sorting and filtering. The tables are whole without it.
for (const table of document.querySelectorAll("table.sortable")) {
  const body = table.tBodies[0];
  const heads = [...table.tHead.lastElementChild.cells];
  const collator = new Intl.Collator(undefined, { numeric: true });

  heads.forEach((head, column) => {
    if (!head.textContent) return;
    const numeric = head.classList.contains("num");
    const keyOf = (row) => {
      const cell = row.cells[column];
      return numeric ? parseFloat(cell.dataset.key ?? cell.textContent.replaceAll(",", "")) : cell.textContent;
    };
    const button = document.createElement("button");
    button.append(...head.childNodes);
    head.append(button);
    button.addEventListener("click", () => {
      const ascending = head.ariaSort ? head.ariaSort === "descending" : !numeric;
      heads.forEach((other) => other.removeAttribute("aria-sort"));
      head.ariaSort = ascending ? "ascending" : "descending";
      const sign = ascending ? 1 : -1;
      // A missing figure goes last in either direction.
      const compare = numeric
        ? (a, b) => isNaN(a) - isNaN(b) || sign * (a - b) || 0
        : (a, b) => sign * collator.compare(a, b);
      const keyed = [...body.rows].map((row) => [keyOf(row), row]);
      keyed.sort((a, b) => compare(a[0], b[0])).forEach(([, row]) => body.append(row));
    });
  });

  if (table.dataset.filter) {
    const search = Object.assign(document.createElement("input"), { type: "search", placeholder: table.dataset.filter });
    const count = Object.assign(document.createElement("output"), { className: "note" });
    search.ariaLabel = table.dataset.filter;
    table.parentElement.before(search, count);
    search.addEventListener("input", () => {
      const words = search.value.toLowerCase().split(/\s+/);
      const rows = [...body.rows];
      for (const row of rows) {
        const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
        row.hidden = !words.every((word) => text.includes(word));
      }
      count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
    });
  }
}

// A click on a heading sorts by its column, a second reverses, and a third restores the order.
// Rows stay in their group, which is a body of its own.
for (const table of document.querySelectorAll("table.sortable")) {
  const originals = new Map([...table.tBodies].map((body) => [body, [...body.rows]]));
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    heading.querySelector("button").addEventListener("click", () => {
      const next = { none: "descending", descending: "ascending", ascending: "none" };
      const order = next[heading.getAttribute("aria-sort") ?? "none"];
      headings.forEach((other) => other.setAttribute("aria-sort", other === heading ? order : "none"));
      const sign = { none: 0, ascending: 1, descending: -1 }[order];
      const isText = heading.classList.contains("text");
      const compare = (a, b) => {
        if (isText) return sign * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
        const [x, y] = [Number(a.dataset.value), Number(b.dataset.value)];
        return isNaN(x) - isNaN(y) || sign * (x - y) || 0; // missing values go last
      };
      for (const [body, original] of originals) {
        const rows = [...original];
        if (sign) rows.sort((a, b) => compare(a.cells[column], b.cells[column]));
        body.append(...rows);
      }
    });
  });
}

"use strict";
// Sorting, filtering and paging. Without this script a page shows all its rows.

function element(tag, parent, text = "") {
  const made = parent.appendChild(document.createElement(tag));
  made.textContent = text;
  return made;
}

// A cell sorts by its number if it stands for one, else by its text. No number sorts lowest.
function sortKey(cell) {
  if (!cell.matches("[data-sort], .number")) return cell.textContent;
  const number = parseFloat(cell.dataset.sort ?? cell.textContent);
  return Number.isNaN(number) ? -Number.MAX_VALUE : number;
}

class List {
  constructor(table) {
    this.body = table.tBodies[0];
    this.rows = [...this.body.rows];
    this.pageSize = Number(table.dataset.page);
    this.accepts = () => true;
    this.addSorting([...table.tHead.rows[0].cells]);
    this.addPager(table.closest(".scroll") ?? table);
    const filters = table.closest("section").querySelector(".filters");
    if (filters) this.addFilters(filters);
    this.show(this.pageSize);
    // What does not fit on a page starts with the rows that matter most.
    if (this.rows.length > this.pageSize) table.querySelector("[data-first-sort]")?.click();
    table.classList.add("paged");
  }

  show(limit) {
    const accepted = this.rows.filter(this.accepts);
    this.shown = Math.min(limit, accepted.length);
    this.body.replaceChildren();
    for (const row of accepted.slice(0, limit)) this.body.append(row);
    this.status.textContent =
      this.shown < this.rows.length ? `${this.shown} of ${accepted.length}` : "";
    if (accepted.length < this.rows.length) this.status.textContent += " that match";
    for (const button of this.buttons) button.hidden = this.shown === accepted.length;
  }

  addPager(above) {
    const pager = document.createElement("div");
    above.after(pager);
    pager.className = "pager";
    this.status = element("output", pager);
    this.buttons = [element("button", pager, "Show more"), element("button", pager, "Show all")];
    this.buttons[0].onclick = () => this.show(this.shown + 4 * this.pageSize);
    this.buttons[1].onclick = () => this.show(Infinity);
  }

  addSorting(headings) {
    headings.forEach((heading, column) => {
      const title = heading.textContent;
      heading.replaceChildren();
      element("button", heading, title);
      heading.onclick = () => {
        const sign = this.sort(column, heading.ariaSort);
        for (const other of headings) other.ariaSort = null;
        heading.ariaSort = sign > 0 ? "ascending" : "descending";
      };
    });
  }

  // Numbers go from the largest at first, text from A; another click reverses them.
  sort(column, previous) {
    const keys = new Map(this.rows.map((row) => [row, sortKey(row.cells[column])]));
    const isText = typeof keys.get(this.rows[0]) === "string";
    const compare = isText ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => a - b;
    const sign = previous === "descending" || (!previous && isText) ? 1 : -1;
    this.rows.sort((a, b) => sign * compare(keys.get(a), keys.get(b)));
    this.show(Math.max(this.shown, this.pageSize));
    return sign;
  }

  addFilters(filters) {
    const [search, decision] = filters.children;
    const partsOf = (row) => [...row.querySelectorAll(".searched")];
    const textOf = (row) => partsOf(row).map((part) => part.textContent).join(" ").toLowerCase();
    let texts;
    filters.hidden = false;
    filters.oninput = () => {
      texts ??= new Map(this.rows.map((row) => [row, textOf(row)]));
      const phrases = search.value.toLowerCase().split(/ and |,/).map((phrase) => phrase.trim());
      this.accepts = (row) =>
        (decision.value === "" || row.dataset.class === decision.value) &&
        phrases.every((phrase) => texts.get(row).includes(phrase));
      this.show(this.pageSize);
    };
  }
}

for (const table of document.querySelectorAll("table.list")) new List(table);

// Example rows wait in <noscript>, which the browser does not parse, until their rule is opened.
document.addEventListener("click", (event) => {
  const examples = event.target.closest("details")?.querySelector("noscript");
  if (examples) examples.outerHTML = examples.textContent;
});

// Pointing at a mark or a row dims the marks of other groups.
const marks = document.querySelectorAll("svg [data-group]");
document.addEventListener("pointerover", (event) => {
  const group = event.target.closest("[data-group]")?.dataset.group;
  for (const mark of marks) {
    mark.classList.toggle("dimmed", group !== undefined && mark.dataset.group !== group);
  }
});

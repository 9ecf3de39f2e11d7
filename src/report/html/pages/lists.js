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
    this.addPager(table);
    this.show(this.pageSize);
    // What does not fit on a page starts with the rows that matter most.
    if (this.rows.length > this.pageSize) table.querySelector("[data-first-sort]")?.click();
    table.classList.add("paged");
  }

  // Paper has no buttons, so it gets every row.
  show(limit = this.limit, onPaper = false) {
    this.limit = limit;
    const accepted = this.rows.filter(this.accepts);
    const shown = onPaper ? accepted : accepted.slice(0, limit);
    this.body.replaceChildren();
    for (const row of shown) this.body.append(row);
    this.status.textContent =
      shown.length < this.rows.length ? `${shown.length} of ${accepted.length}` : "";
    if (accepted.length < this.rows.length) this.status.textContent += " that match";
    for (const button of this.buttons) button.hidden = shown.length === accepted.length;
  }

  addPager(table) {
    const pager = document.createElement("div");
    table.after(pager);
    pager.className = "pager";
    this.status = element("output", pager);
    this.buttons = [["Show more", 4 * this.pageSize], ["Show all", Infinity]].map(([name, more]) => {
      const button = element("button", pager, name);
      button.onclick = () => {
        const firstNew = this.limit;
        this.show(this.limit + more);
        if (!button.hidden) return;
        // The keyboard's place would go with the button.
        this.body.rows[firstNew].tabIndex = -1;
        this.body.rows[firstNew].focus();
      };
      return button;
    });
  }

  addSorting(headings) {
    headings.forEach((heading, column) => {
      const title = heading.textContent;
      heading.replaceChildren();
      element("button", heading, title);
      // For a narrow screen, where a row is a block and its cells name their columns.
      this.body.style.setProperty(`--heading-${column + 1}`, JSON.stringify(title));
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
    this.show();
    return sign;
  }
}

// Case, quotes and the spaces round a comparison make no difference to a search.
function plain(text) {
  return text.toLowerCase().replace(/["'\\]/g, "").replace(/\s+/g, " ")
    .replace(/ ?([<>=!]+) ?/g, "$1").replaceAll("==", "=").trim();
}

// A condition also answers to `x = a` if it is `x in {a, b}`, and to `x > 1` if it is `1 < x <= 2`.
function searchText(parts) {
  return parts.map(plain).flatMap((part) => {
    const [, name, negated, values] = part.match(/^(.*?)( not)? in \{(.*)\}$/) ?? [];
    if (values) return [part, ...values.split(", ").map((v) => name + (negated ? "!=" : "=") + v)];
    const [, low, closed, middle] = part.match(/^([^<]*)<(=?)(.*)</) ?? [];
    return middle ? [part, `${middle}>${closed}${low}`] : [part];
  }).join("\n");
}

// The rules that have no row. They are many, so they are read only when they are asked for.
class Unlisted {
  static mostShown = 500;

  constructor(details) {
    this.details = details;
    this.pre = details.querySelector("pre");
    this.source = this.pre.cloneNode(true);
    this.pre.replaceChildren();
    details.addEventListener("toggle", () => this.lines || this.filter([], ""));
  }

  read() {
    const markup = this.source.innerHTML.split("\n");
    return this.source.textContent.split("\n").slice(0, -1).map((text, i) => {
      return { text, markup: markup[i] };
    });
  }

  filter(phrases, kindText) {
    this.lines ??= this.read();
    const found = this.lines.filter((line) => {
      if (!line.text.includes(kindText)) return false;
      if (phrases.length > 0) line.searched ??= searchText(line.text.split(/ (?:IF|AND|THEN) /));
      return phrases.every((phrase) => line.searched.includes(phrase));
    });
    const shown = found.slice(0, Unlisted.mostShown);
    this.pre.innerHTML = shown.map((line) => line.markup).join("\n");
    this.details.querySelector("output").textContent =
      `(${shown.length} of ${found.length}${found.length < this.lines.length ? " that match" : ""})`;
  }
}

function addFilters(filters, list) {
  const [search, kind] = filters.children;
  const details = filters.parentElement.querySelector(".unlisted");
  const unlisted = details && new Unlisted(details);
  const texts = new Map();
  const textOf = (row) => {
    if (!texts.has(row)) {
      const parts = [row.cells[0], ...row.querySelectorAll("summary code")];
      const decision = `${filters.dataset.decision} = ${row.querySelector(".name").textContent}`;
      texts.set(row, searchText([...parts.map((part) => part.textContent), decision]));
    }
    return texts.get(row);
  };
  const apply = () => {
    const phrases = ` ${search.value} `.split(/(?<=\s)(?:if|and|then)(?=\s)|,/i).map(plain)
      .filter((phrase) => phrase !== "");
    list.accepts = (row) =>
      (kind.value === "" || row.dataset.kind === kind.value) &&
      phrases.every((phrase) => textOf(row).includes(phrase));
    list.show(list.pageSize);
    if (!unlisted) return;
    unlisted.filter(phrases, kind.selectedOptions[0].dataset.text ?? "");
    if (list.body.rows.length === 0) details.open = true;
  };
  filters.hidden = false;
  filters.oninput = apply;
  // After Back, the browser fills the fields in again and tells nobody.
  addEventListener("pageshow", ({ persisted }) => setTimeout(() => {
    if (!persisted && (search.value !== "" || kind.value !== "")) apply();
  }));
}

const lists = [...document.querySelectorAll("table.list")].map((table) => {
  const list = new List(table);
  const filters = table.parentElement.querySelector(".filters");
  if (filters) addFilters(filters, list);
  return list;
});

function showLists(onPaper) {
  for (const list of lists) list.show(list.limit, onPaper);
}
addEventListener("beforeprint", () => showLists(true));
addEventListener("afterprint", () => showLists(false));
matchMedia("print").onchange = ({ matches }) => showLists(matches);

// Example rows wait in <noscript>, which the browser does not parse, until their rule is opened.
document.addEventListener("click", (event) => {
  const examples = event.target.closest("details")?.querySelector("noscript");
  if (examples) examples.outerHTML = examples.textContent;
});

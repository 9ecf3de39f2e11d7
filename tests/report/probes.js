// What the browser tests do to a page and ask of it.
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const words = (node) => node.innerText.trim().split(/\s+/).join(" ");

const button = (text) => all("button").find((button) => button.textContent === text);
const click = (text) => button(text).click();

function enter(selector, value) {
  one(selector).value = value;
  one(selector).dispatchEvent(new Event("input", { bubbles: true }));
}

function listed() {
  const rows = all(".rules > tbody > tr");
  return rows.length === 0 ? "none" : `${rows.length} from ${rows[0].cells[0].textContent}`;
}

function found(phrases) {
  enter(".filters input", phrases);
  return all(".rules > tbody > tr").map((row) => row.cells[0].textContent).join(" ") || "none";
}

function openRules() {
  for (const summary of all(".rules summary")) summary.click();
}

// The texts that a reader would have to scroll sideways for, or that their box cuts off. On a
// screen the map, a large matrix and example rows may scroll by themselves.
function cutOff() {
  const cut = document.documentElement.scrollWidth > innerWidth ? ["the page"] : [];
  const mayScroll = matchMedia("print").matches ? "svg" : "svg, .wide .matrix, .examples";
  const texts = document.createTreeWalker(one("main"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { currentNode: text, currentNode: { parentElement: parent } } = texts;
    if (!text.data.trim() || parent.closest(mayScroll) || !parent.checkVisibility()) continue;
    const range = new Range();
    range.selectNode(text);
    const { right } = range.getBoundingClientRect();
    const boxes = ["td, th", "figure", ".scroll", "section", "main"].map((s) => parent.closest(s));
    if (boxes.some((box) => box && right > box.getBoundingClientRect().right + 1)) {
      cut.push(text.data);
    }
  }
  return cut.slice(0, 5).join(" | ") || "nothing cut";
}

// The numbers in these elements that run over more than one line.
function brokenNumbers(selector) {
  const numbers = all(selector).flatMap(({ firstChild: text }) =>
    [...text.data.matchAll(/\d[\d.]*/g)].map(({ 0: number, index }) => {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + number.length);
      return { number, lines: new Set([...range.getClientRects()].map(({ top }) => top)).size };
    }));
  const broken = numbers.filter(({ lines }) => lines > 1).map(({ number }) => number);
  return numbers.length === 0 ? "no numbers" : broken.join(" ") || "none broken";
}

// An element's words as they stand from left to right, on one line.
function leftToRight(selector) {
  const placed = [];
  const texts = document.createTreeWalker(one(selector), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    for (const { 0: word, index } of texts.currentNode.data.matchAll(/[^\s,{}()"]+/g)) {
      const range = new Range();
      range.setStart(texts.currentNode, index);
      range.setEnd(texts.currentNode, index + word.length);
      placed.push([range.getBoundingClientRect().left, word]);
    }
  }
  return placed.sort(([a], [b]) => a - b).map(([, word]) => word).join(" ");
}

function hiddenRings() {
  const rings = all(".ring path").map((ring) => ring.getBBox());
  const apart = (a, b) =>
    Math.hypot(a.x - b.x + (a.width - b.width) / 2, a.y - b.y + (a.height - b.height) / 2);
  const hidden = rings.filter((a) =>
    rings.some((b) => a !== b && apart(a, b) < (a.width + b.width) / 2));
  return `${hidden.length} hidden`;
}

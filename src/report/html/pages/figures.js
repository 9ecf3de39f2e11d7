// Pointing at a mark or a row dims the marks of other groups.
const marks = document.querySelectorAll("svg [data-group]");
document.addEventListener("pointerover", (event) => {
  const group = event.target.closest("[data-group]")?.dataset.group;
  for (const mark of marks) {
    mark.classList.toggle("dimmed", group !== undefined && mark.dataset.group !== group);
  }
});

const percent = (share) => (Number.isNaN(share) ? "–" : `${(100 * share).toFixed(1)}%`);

// The slider under the curves redoes the confusion matrix and the classes' figures.
class Threshold {
  constructor(controls) {
    // [threshold, positive rows flagged, others flagged], from the point that flags every row.
    this.points = JSON.parse(controls.dataset.points);
    this.positive = Number(controls.dataset.positive);
    this.scores = controls.closest(".scores");
    [this.slider, this.reset, this.status] = controls.querySelectorAll("input, button, output");
    this.cells = [...this.scores.querySelectorAll(".matrix tbody td")];
    this.own = this.cells.map((cell) => Number(cell.textContent));
    this.slider.oninput = () => this.move(this.points[this.slider.value]);
    this.reset.onclick = () => {
      this.slider.value = this.slider.defaultValue;
      this.show(this.own, "");
    };
    this.reset.click();
    controls.hidden = false;
  }

  move([threshold, found, alarms]) {
    const [, positives, others] = this.points[0];
    const counts = [found, positives - found, alarms, others - alarms];
    const risk = `${Number((100 * threshold).toPrecision(6))}%`;
    this.show(this.positive === 0 ? counts : counts.reverse(), `from a risk of ${risk}`);
  }

  // `counts` are the matrix's cells, row by row. `limit` is empty for the model's own decision.
  show(counts, limit) {
    const count = (actual, predicted) => counts[2 * actual + predicted];
    const size = (code) => count(code, 0) + count(code, 1);
    const predicted = (code) => count(0, code) + count(1, code);
    this.cells.forEach((cell, i) => {
      cell.textContent = Number(counts[i].toFixed(2));
      cell.className = counts[i] === 0 ? "empty" : i % 3 === 0 ? "right" : "wrong";
      cell.style.setProperty("--share", Math.sqrt(counts[i] / size(i >> 1)));
    });
    for (const row of this.scores.querySelectorAll(".classes tbody tr")) {
      const code = Number(row.dataset.code);
      [size(code), predicted(code)].forEach((whole, i) => {
        const [cell, share] = [row.cells[2 + i], count(code, code) / whole];
        cell.dataset.sort = share;
        cell.firstChild.style.setProperty("--share", share || 0);
        cell.lastChild.textContent = percent(share);
      });
    }
    const [yes, no] = [this.positive, 1 - this.positive];
    const shares = {
      recall: count(yes, yes) / size(yes),
      precision: count(yes, yes) / predicted(yes),
      alarms: count(no, yes) / size(no),
      flagged: predicted(yes) / (size(0) + size(1)),
    };
    for (const cursor of this.scores.querySelectorAll(".cursor")) {
      const [left, right, bottom, top] = JSON.parse(cursor.dataset.box);
      cursor.setAttribute("cx", left + (right - left) * (shares[cursor.dataset.x] || 0));
      cursor.setAttribute("cy", bottom + (top - bottom) * (shares[cursor.dataset.y] || 0));
      cursor.setAttribute("r", limit ? 5 : 0);
    }
    this.status.textContent = this.slider.ariaValueText =
      `${limit ? `Flagging ${limit} takes` : "The model's own decision flags"} ` +
      `${percent(shares.flagged)} of the rows: recall ${percent(shares.recall)}, ` +
      `precision ${percent(shares.precision)}.`;
    this.scores.querySelector(".moved").textContent = limit && `Rows are flagged ${limit}.`;
  }
}

for (const controls of document.querySelectorAll(".threshold")) new Threshold(controls);

// Ticking a scorecard's lines adds their points up and marks the total's box.
for (const card of document.querySelectorAll(".card")) {
  const addUp = () => {
    const ticked = [...card.querySelectorAll(".lines :checked")];
    const sum = ticked.reduce((points, box) => points + Number(box.value), 0);
    // A card with no tick is blank, to be filled in on paper.
    const total = ticked.length > 0 ? String(sum) : "";
    card.querySelector("output").textContent = total;
    for (const box of card.querySelectorAll(".totals li")) {
      box.ariaCurrent = box.dataset.total === total ? "true" : null;
    }
  };
  card.oninput = addUp;
  addEventListener("pageshow", () => setTimeout(addUp));
}

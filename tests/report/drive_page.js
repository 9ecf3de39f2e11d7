// Appended to a rules page of 5,000 rules: uses it as a reader would, and writes down what shows.
const seen = [];
const table = document.querySelector("table.rules");
const section = table.closest("section");
const rows = () => [...table.tBodies[0].rows];
const note = (step) =>
  seen.push(`${step}: ${rows().length} from ${rows()[0]?.cells[0].textContent}`);
const click = (text) =>
  [...section.querySelectorAll("button")].find((button) => button.textContent === text).click();
const enter = (selector, value) => {
  section.querySelector(selector).value = value;
  section.querySelector(selector).dispatchEvent(new Event("input", { bubbles: true }));
};

note("start");
click("Show more");
note("more");
click("Coverage");
note("widest");
click("Coverage");
note("narrowest");
enter("input", "X > 499, x");
note("filtered");
enter("select", "0");
note("one class");
enter("input", "nothing like it");
note("no match");
enter("input", "4999");
enter("select", "");
rows()[0].querySelector("summary").click();
seen.push("example: " + rows()[0].querySelector(".examples").rows[1].innerText.split(/\s+/));
seen.push("bar: " + (rows()[0].querySelector(".bar").offsetWidth > 0));
seen.push("fetched: " + performance.getEntriesByType("resource").length);
seen.push("injected: " + document.querySelectorAll("img").length);
document.body.textContent = `\n${seen.join("\n")}\n`;

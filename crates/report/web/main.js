// Builds the page from its data.

/** @import { Page } from "./model" */
import { curveSection } from "./curve.js";
import { relatedTables, showDetails } from "./details.js";
import { button, find, html } from "./dom.js";
import { grouped } from "./format.js";
import { graphDetails } from "./graph.js";
import { heatSection } from "./heat.js";
import { TableView, subjectColumn } from "./table.js";
import { timelineSection } from "./timeline.js";

/** @type {Page} */
const { tables, native, timeline } = JSON.parse(find("#data").textContent ?? "");
/** @type {string[] | undefined} */
let graphLines;

/** @param {number} row */
function functionName(row) {
  return tables[0].rows[row][subjectColumn(tables[0])];
}

/** @param {number} row */
function openFunction(row) {
  graphLines ??= (find("#graphs").textContent ?? "").split("\n");
  showDetails(
    tables[0],
    row,
    graphDetails(JSON.parse(graphLines[row]), functionName, openFunction),
  );
}

const views = tables.map((table, position) => {
  if (native && position === 0) return new TableView(table, openFunction);
  const open = (/** @type {number} */ row) =>
    showDetails(table, row, relatedTables(tables, table, row));
  return new TableView(table, subjectColumn(table) >= 0 ? open : null);
});

const main = find("main");
if (views.length > 1 && !native) {
  const link = (/** @type {TableView} */ { table, search, node }) =>
    button(`${table.title} (${grouped(table.rows.length)})`, () => {
      node.scrollIntoView();
      search.focus();
    });
  main.append(html("nav", { "aria-label": "Tables" }, views.map(link)));
}
if (native) {
  views[0].node.append(
    html("p", { class: "legend" }, [
      "Executed bytes are each block's size times its count. Calls and jumps are counted in the recording, " +
        "which is a sample. Jumps are the taken branches within a function.",
    ]),
  );
  main.append(heatSection(native, functionName, openFunction), curveSection(native));
}
if (timeline) {
  const { table, open } = views[timeline.table];
  main.append(timelineSection(timeline, table, (row) => open?.(row)));
}
main.append(...views.map((view) => view.node));

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key !== "/" || target instanceof HTMLInputElement || !(target instanceof Element)) return;
  // The table that has the focus, or else the first that is not scrolled past.
  const all = [...(document.querySelector("dialog[open]") ?? main).querySelectorAll(".table")];
  const table =
    target.closest(".table") ?? all.find((node) => node.getBoundingClientRect().bottom > 80);
  event.preventDefault();
  table?.querySelector("input")?.focus();
});

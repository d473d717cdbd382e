// The panel that opens over the page.

/** @import { Table } from "./model" */
import { button, find, html } from "./dom.js";
import { grouped } from "./format.js";
import { TableView, subjectColumn } from "./table.js";

/** Shows a row of `table`, with `content` below it. @param {Table} table @param {number} row @param {Node[]} content */
export function showDetails(table, row, content) {
  const dialog = /** @type {HTMLDialogElement} */ (find("dialog"));
  const [cells, subject] = [table.rows[row], subjectColumn(table)];
  const facts = table.columns.flatMap(({ heading, kind }, at) => {
    if (at === subject || !cells[at]) return [];
    const value = kind === "number" ? grouped(cells[at]) : cells[at];
    return html("div", {}, [html("dt", {}, [heading]), html("dd", {}, [value])]);
  });
  const title = html("h2", { id: "subject", tabindex: -1 }, [cells[subject]]);
  const top = html("div", { class: "tools" }, [title, button("Close", () => dialog.close())]);
  dialog.replaceChildren(html("div", {}, [top, html("dl", {}, facts), ...content]));
  dialog.onclick = (event) => event.target === dialog && dialog.close();
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  title.focus();
}

/**
 * The rows of every table that are about the same method or module as a row of `source`.
 * @param {Table[]} tables @param {Table} source @param {number} row
 */
export function relatedTables(tables, source, row) {
  return tables.flatMap((table) => {
    /** Pairs of a column of `source` and its counterpart here. */
    const keys = source.columns.flatMap(({ heading, kind }, own) => {
      const other = table.columns.findIndex(
        (it) => it.kind === kind && (kind === "name" || it.heading === heading),
      );
      return other >= 0 && (kind === "name" || kind === "group") ? [{ own, other }] : [];
    });
    if (!keys.some(({ own }) => own === subjectColumn(source))) return [];
    const wanted = source.rows[row];
    const rows = table.rows.filter((cells) =>
      keys.every(({ own, other }) => cells[other] === wanted[own]),
    );
    if (rows.length === 0 || (table === source && rows.length === 1)) return [];
    const isShown = (/** @type {unknown} */ _, /** @type {number} */ at) =>
      keys.every(({ other }) => other !== at);
    const columns = table.columns.filter(isShown);
    return new TableView(
      { title: table.title, columns, rows: rows.map((cells) => cells.filter(isShown)) },
      null,
    ).node;
  });
}

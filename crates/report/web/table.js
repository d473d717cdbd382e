// A table to sort and search. It draws one page of rows, so its length costs little.

/** @import { Column, Open, Table } from "./model" */
import { button, html, onKeys } from "./dom.js";
import { clamp, counted, grouped, largest } from "./format.js";

const PAGE_ROWS = 15;

/** @param {Column} column */
export function isNumeric(column) {
  return column.kind === "number" || column.kind === "position";
}

/** The column that says what a row is about, or -1. @param {Table} table */
export function subjectColumn(table) {
  const name = table.columns.findIndex((column) => column.kind === "name");
  return name >= 0 ? name : table.columns.findIndex((column) => column.kind === "group");
}

/** Such as `std::vector<a::b>::` of `std::vector<a::b>::insert<c::d>`. @param {string} name */
function scopeOf(name) {
  let [depth, end] = [0, 0];
  for (const { 0: mark, index } of name.matchAll(/::(?![<{])|[<>]/g)) {
    if (mark !== "::") depth += mark === "<" ? 1 : -1;
    else if (depth === 0) end = index + 2;
  }
  return name.slice(0, end);
}

/**
 * Greys what tells names apart least: folders, scopes, a compiler's hash, and parameters.
 * @param {Column["kind"]} kind @param {string} text
 */
function cellContent(kind, text) {
  if (kind !== "name" && kind !== "group") return [kind === "number" ? grouped(text) : text];
  const [, start, name, end] = /^(#\d{6,}\w*#|[^(<]*\/)?([^(]*)(.*)$/s.exec(text) ?? [];
  if (start?.endsWith("#") && start === text)
    return [html("small", { class: "anonymous" }, [text])];
  if (!name) return [text];
  // A bracket in a template's arguments starts no parameters.
  if (name.split("<").length !== name.split(">").length && name.includes("<")) return [text];
  const scope = scopeOf(name);
  return [
    html("small", {}, [start ?? "", scope]),
    name.slice(scope.length),
    html("small", {}, [end]),
  ];
}

export class TableView {
  /** @param {Table} table @param {Open | null} open */
  constructor(table, open) {
    this.table = table;
    this.open = open;
    /** All rows, in the chosen order. */
    this.order = table.rows.map((_, row) => row);
    /** Those that match the search. */
    this.matches = this.order;
    /** A position in `matches`. The page is the one that holds it. */
    this.cursor = 0;
    /** @type {string[] | undefined} */
    this.searchable = undefined;
    this.subject = subjectColumn(table);
    this.isShort = table.columns.map((_, at) => table.rows.every((row) => row[at].length < 14));
    this.barColumn = table.columns.findIndex((column) => column.kind === "number");
    this.barScale = largest(table.rows.map((row) => parseFloat(row[this.barColumn])));

    this.search = html("input", {
      type: "search",
      placeholder: "Search",
      "aria-label": `Search ${table.title}`,
    });
    this.search.addEventListener("input", () => this.filter());
    onKeys(this.search, { ArrowDown: () => this.move(0), Enter: () => this.move(0) });
    this.status = html("span", { role: "status" });
    this.previous = button("Previous", () => this.show(this.cursor - PAGE_ROWS));
    this.next = button("Next", () => this.show(this.cursor + PAGE_ROWS));
    this.headings = table.columns.map((column, position) =>
      html("th", { scope: "col", class: column.kind }, [
        button(column.heading, () => this.sort(position)),
      ]),
    );
    this.body = html("tbody");
    onKeys(this.body, {
      ArrowUp: () => this.move(-1),
      ArrowDown: () => this.move(1),
      PageUp: () => this.move(-PAGE_ROWS),
      PageDown: () => this.move(PAGE_ROWS),
      Home: () => this.move(-Infinity),
      End: () => this.move(Infinity),
      Enter: () => this.open?.(this.matches[this.cursor]),
    });
    const head = html("thead", {}, [html("tr", {}, this.headings)]);
    const pager = table.rows.length > PAGE_ROWS ? [this.previous, this.next] : [];
    this.node = html("div", { class: "table" }, [
      html("div", { class: "tools" }, [
        html("h2", {}, [table.title]),
        this.status,
        this.search,
        ...pager,
      ]),
      html("div", { class: "scroll" }, [
        html("table", { "aria-label": table.title }, [head, this.body]),
      ]),
    ]);
    this.show(0);
  }

  /** Amounts start with the largest, and a second press reverses. @param {number} position */
  sort(position) {
    const [column, heading] = [this.table.columns[position], this.headings[position]];
    const current = heading.getAttribute("aria-sort");
    const descends = current ? current === "ascending" : column.kind === "number";
    for (const other of this.headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
    const keys = this.table.rows.map(({ [position]: cell }) =>
      isNumeric(column) ? parseFloat(cell || "-Infinity") : cell.toLowerCase(),
    );
    const sign = descends ? -1 : 1;
    this.order.sort((one, other) =>
      keys[one] === keys[other] ? one - other : keys[one] < keys[other] ? -sign : sign,
    );
    this.filter();
  }

  /** A row matches if its text has every word, in any case. */
  filter() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const { rows, columns } = this.table;
    const isSearched = (/** @type {string} */ _, /** @type {number} */ at) =>
      columns[at].kind !== "number";
    const texts = (this.searchable ??= rows.map((row) =>
      row.filter(isSearched).join("\n").toLowerCase(),
    ));
    this.matches = this.order.filter((row) => words.every((word) => texts[row].includes(word)));
    this.show(0);
  }

  /** @param {number} steps */
  move(steps) {
    this.show(this.cursor + steps);
    this.body.rows[this.cursor % PAGE_ROWS]?.focus();
  }

  /** @param {number} cursor */
  show(cursor) {
    const { matches, table } = this;
    this.cursor = clamp(cursor, 0, matches.length - 1);
    const first = this.cursor - (this.cursor % PAGE_ROWS);
    const shown = matches.slice(first, first + PAGE_ROWS);
    this.body.replaceChildren(...shown.map((row, offset) => this.line(row, first + offset)));
    const range =
      matches.length > PAGE_ROWS
        ? `${grouped(first + 1)} to ${grouped(first + shown.length)} of `
        : "";
    const filtered =
      matches.length < table.rows.length ? ` (of ${grouped(table.rows.length)})` : "";
    this.status.textContent = `${range}${counted(matches.length, "row")}${filtered}`;
    // A disabled button would lose the keyboard's focus.
    this.previous.ariaDisabled = String(first === 0);
    this.next.ariaDisabled = String(first + PAGE_ROWS >= matches.length);
  }

  /** @param {number} row @param {number} position */
  line(row, position) {
    const cells = this.table.rows[row].map((text, at) => {
      const { kind } = this.table.columns[at];
      const content = html("span", {}, cellContent(kind, text));
      const cell = html("td", { class: kind }, [content]);
      if (this.isShort[at] && at < this.isShort.length - 1) cell.classList.add("short");
      if (text.length > 40) cell.title = text;
      if (at === this.subject && this.open) cell.classList.add("subject");
      if (at === this.barColumn && this.barScale > 0) {
        cell.classList.add("bar");
        cell.style.setProperty("--share", String((parseFloat(text) || 0) / this.barScale));
      }
      return cell;
    });
    const line = html("tr", { tabindex: position === this.cursor ? 0 : -1 }, cells);
    line.addEventListener("focus", () => (this.cursor = position));
    line.addEventListener("click", () => {
      // A drag that selects a name is no request to open it.
      if (!getSelection()?.toString()) this.open?.(row);
    });
    return line;
  }
}

// The program's code as a grid of cells in address order, before and after layout.

/** @import { Footprint, Native, Open } from "./model" */
import { caption, chart, html, onKeys, pointerIn, readout, section, svg } from "./dom.js";
import { bytes, clamp, largest, percent } from "./format.js";

const CELL_COLUMNS = 128;
const HEAT_LEVELS = ["less", "0.001%", "0.01%", "0.1%", "1%", "10%"];

/** Each level is ten times the one below. @param {number} share */
function heatLevel(share) {
  return clamp(Math.floor(Math.log10(share)) + HEAT_LEVELS.length, 0, HEAT_LEVELS.length - 1);
}

/** @param {Native} native @param {(row: number) => string} nameOf @param {Open} open */
export function heatSection(native, nameOf, open) {
  const status = readout("Point at a cell to see its hottest function, and click to open that.");
  const map = (
    /** @type {string} */ title,
    /** @type {Footprint} */ side,
    /** @type {string | null} */ start,
  ) =>
    html("figure", {}, [
      html("figcaption", {}, [title]),
      heatMap(native, side, title, open, ([cell, share, row]) => {
        const offset = BigInt(cell) * BigInt(native.cell_bytes);
        const place = start
          ? `0x${(BigInt(start) + offset).toString(16)}`
          : `offset 0x${offset.toString(16)}`;
        status.textContent = `${title}, ${place}: ${percent(share)} of execution, led by ${nameOf(row)}`;
      }),
    ]);
  const swatch = (/** @type {string} */ style, /** @type {string} */ label) =>
    html("span", {}, [html("i", { class: style }), label]);
  const hottest = largest(
    [...native.before.cells, ...native.after.cells].map(([, share]) => share),
  );
  return section("Heat map", [
    html("p", { class: "legend" }, [
      html("span", {}, [
        `Each cell is ${bytes(native.cell_bytes)} of code. Its share of the executed bytes:`,
      ]),
      swatch("cold", "none"),
      ...HEAT_LEVELS.slice(0, heatLevel(hottest) + 1).map((label, level) =>
        swatch(`heat${level}`, level ? `≥ ${label}` : label),
      ),
    ]),
    html("div", { class: "pair" }, [
      map("Before", native.before, native.start),
      map("After (predicted)", native.after, null),
    ]),
    status,
  ]);
}

/**
 * @param {Native} native @param {Footprint} side @param {string} title @param {Open} open
 * @param {(cell: Footprint["cells"][0]) => void} describe
 */
function heatMap({ cell_bytes, cell_count }, { cells }, title, open, describe) {
  const [left, size] = [52, 4];
  const rows = Math.ceil(cell_count / CELL_COLUMNS);
  // A small program gets taller cells.
  const height = Math.max(size, Math.min(24, Math.floor(96 / rows)));
  const drawing = chart(left + CELL_COLUMNS * size + 2, rows * height + 4, `Heat map: ${title}`);
  const corner = (/** @type {number} */ cell) =>
    `M${left + (cell % CELL_COLUMNS) * size} ${2 + Math.floor(cell / CELL_COLUMNS) * height}`;
  const box = (/** @type {number} */ cell, wide = 1, tall = 1) =>
    `${corner(cell)}h${wide * size}v${tall * height}h${-wide * size}z`;

  const rest = cell_count % CELL_COLUMNS;
  const all =
    box(0, CELL_COLUMNS, Math.floor(cell_count / CELL_COLUMNS)) + box(cell_count - rest, rest);
  const shapes = HEAT_LEVELS.map(() => "");
  for (const [cell, share] of cells) shapes[heatLevel(share)] += box(cell);
  const cursor = svg("path", { class: "cursor" });
  drawing.classList.add("cells");
  drawing.append(
    svg("path", { d: all, class: "cold" }),
    ...shapes.map((d, level) => svg("path", { d, class: `heat${level}` })),
    cursor,
  );
  for (let row = 0; row < rows; row += 2 ** Math.ceil(Math.log2(Math.max(1, 24 / height)))) {
    if ((rows - row) * height >= 10)
      drawing.append(
        caption(left - 6, row * height + 11, bytes(row * CELL_COLUMNS * cell_bytes), "end"),
      );
  }

  let current = -1;
  const select = (/** @type {number} */ position) => {
    current = clamp(position, 0, cells.length - 1);
    cursor.setAttribute("d", box(cells[current][0]));
    describe(cells[current]);
  };
  const from = (/** @type {number} */ wanted) => cells.findIndex(([cell]) => cell >= wanted);
  const here = () => cells[current]?.[0] ?? -CELL_COLUMNS;
  const under = (/** @type {MouseEvent} */ event) => {
    const { x, y } = pointerIn(drawing, event);
    const wanted = Math.floor((y - 2) / height) * CELL_COLUMNS + Math.floor((x - left) / size);
    const isHot = x >= left && cells[from(wanted)]?.[0] === wanted;
    if (isHot) select(from(wanted));
    return isHot;
  };
  if (cells.length === 0) return drawing;
  drawing.addEventListener("pointermove", under);
  drawing.addEventListener("click", (event) => under(event) && open(cells[current][2]));
  onKeys(drawing, {
    ArrowLeft: () => select(current - 1),
    ArrowRight: () => select(current + 1),
    ArrowUp: () => select(cells.findLastIndex(([cell]) => cell <= here() - CELL_COLUMNS)),
    ArrowDown: () => select(Math.max(current, from(here() + CELL_COLUMNS))),
    Enter: () => current >= 0 && open(cells[current][2]),
  });
  return drawing;
}

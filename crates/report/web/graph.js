// Draws a function's graph twice, with its blocks in the old and in the new order.

/** @import { Graph, Open } from "./model" */
/** @import { Line, Link, Order } from "./orders.js" */
import { button, caption, html, svg } from "./dom.js";
import { bytes, counted, grouped, largest, sum } from "./format.js";
import { ordersOf, takenJumps } from "./orders.js";

const LINE_HEIGHT = 20;
const LANES = 14;
const LANE_WIDTH = 7;
const EDGE_CHARACTERS = 34;
/** Of ribbons and of arcs. The listings have every block and edge. */
const MOST_DRAWN = 400;
const GROUP_LINES = 100;
const MOST_NEIGHBOURS = 12;

/** @param {Graph} graph @param {(row: number) => string} nameOf @param {Open} open */
export function graphDetails(graph, nameOf, open) {
  const orders = ordersOf(graph);
  const hottest = largest(orders[0].lines.map((line) => line.count));
  const shade = (/** @type {Line} */ { count }) =>
    count === 0
      ? "cold"
      : `heat${Math.max(0, 4 - Math.floor(Math.log(hottest / count) / Math.log(4)))}`;
  const listings = html(
    "div",
    { class: "pair" },
    orders.map((order, side) => listing(side ? "After" : "Before", order, shade)),
  );
  listings.addEventListener("pointerover", ({ target }) => {
    const block =
      target instanceof Element && target.closest("[data-block]")?.getAttribute("data-block");
    for (const node of listings.querySelectorAll(".lit")) node.classList.remove("lit");
    for (const node of listings.querySelectorAll(`[data-block="${block}"], [data-from="${block}"]`))
      node.classList.add("lit");
  });
  return [
    html("div", { class: "pair" }, [
      neighbours("Called by", graph.callers, nameOf, open),
      neighbours("Calls", graph.callees, nameOf, open),
    ]),
    html("h3", {}, ["Where its blocks move"]),
    movement(orders, shade),
    html("h3", {}, ["Graph, in memory order"]),
    html("p", { class: "legend" }, [
      "↓ falls through and → jumps, each with its count. Arcs draw the heaviest jumps. B7′ is a copy of B7. " +
        "A dashed line splits the function.",
    ]),
    listings,
  ];
}

/** @param {string} title @param {Graph["callers"]} calls @param {(row: number) => string} nameOf @param {Open} open */
function neighbours(title, calls, nameOf, open) {
  const item = (/** @type {Graph["callers"][0]} */ [row, count]) =>
    html("li", {}, [
      button(nameOf(row), () => open(row), { class: "link", title: nameOf(row) }),
      grouped(count),
    ]);
  const list = html("ul", { class: "neighbours" }, calls.slice(0, MOST_NEIGHBOURS).map(item));
  if (calls.length === 0) list.append(html("li", {}, ["no function that was laid out"]));
  if (calls.length > MOST_NEIGHBOURS) {
    const more = button(
      `and ${grouped(calls.length - MOST_NEIGHBOURS)} more`,
      () => {
        list.lastChild?.remove();
        for (const call of calls.slice(MOST_NEIGHBOURS)) list.append(item(call));
        list.children[MOST_NEIGHBOURS].querySelector("button")?.focus();
      },
      { class: "link" },
    );
    list.append(html("li", {}, [more]));
  }
  return html("div", {}, [html("h3", {}, [title]), list]);
}

/** Both orders as bars to scale, with ribbons for the hottest blocks. @param {Order[]} orders @param {(line: Line) => string} shade */
function movement(orders, shade) {
  const [left, width, barHeight, lower] = [48, 1100, 14, 70];
  const scale =
    width / Math.max(1, ...orders.map(({ lines }) => sum(lines.map((line) => line.size))));
  const drawing = svg("svg", {
    viewBox: `0 0 ${left + width} ${lower + barHeight}`,
    class: "chart",
    role: "img",
    "aria-label": "The blocks before and after",
  });
  /** @type {Map<number, number>} */
  const oldPlaces = new Map();
  const counts = orders[1].lines.map((line) => line.count).sort((one, other) => other - one);
  const leastForRibbon = counts[MOST_DRAWN] ?? 0;
  let ribbons = 0;
  /** One path for each style, however many blocks there are. @type {Record<string, string>} */
  const shapes = {};
  const add = (/** @type {string} */ style, /** @type {string} */ shape) =>
    (shapes[style] = (shapes[style] ?? "") + shape);
  orders.forEach(({ lines }, side) => {
    let x = left;
    drawing.append(caption(0, side * lower + 11, side ? "After" : "Before"));
    for (const line of lines) {
      const [wide, old] = [line.size * scale, oldPlaces.get(line.original)];
      add(shade(line), `M${x} ${side * lower}h${wide}v${barHeight}h${-wide}z`);
      if (side === 0 && line.original >= 0) oldPlaces.set(line.original, x);
      if (
        side === 1 &&
        old !== undefined &&
        line.count >= leastForRibbon &&
        ribbons++ < MOST_DRAWN
      ) {
        add(`ribbon ${shade(line)}`, `M${old} ${barHeight}h${wide}L${x + wide} ${lower}h${-wide}z`);
      }
      x += wide;
    }
  });
  drawing.append(
    ...Object.keys(shapes)
      .sort()
      .map((style) => svg("path", { d: shapes[style], class: style })),
  );
  return drawing;
}

/** @param {string} title @param {Order} order @param {(line: Line) => string} shade */
function listing(title, order, shade) {
  const { lines, links } = order;
  /** @type {string[][]} */
  const exits = lines.map(() => []);
  for (const { from, to, weight, falls } of links) {
    exits[from].push(falls ? `↓ ${grouped(weight)}` : `→${lines[to].label}: ${grouped(weight)}`);
  }
  const texts = exits.map(wrapped);
  /** Where each line starts, below the headings, and where the last ends. */
  const tops = [LINE_HEIGHT];
  for (const text of texts) tops.push(tops[tops.length - 1] + LINE_HEIGHT * text.length);
  const row = (
    /** @type {string[]} */ cells,
    /** @type {Record<string, string | number>} */ attributes,
    role = "cell",
  ) =>
    html(
      "div",
      { role: "row", ...attributes },
      cells.map((cell) => html("span", { role }, [cell])),
    );
  const rows = lines.map((line, at) => {
    const style = `block ${shade(line)}${line.startsPart ? " part" : ""}`;
    if (line.original < 0)
      return row(["", grouped(line.size), "", counted(line.blocks, "cold block")], {
        class: style,
      });
    const cells = [line.label, grouped(line.size), grouped(line.count), texts[at].join("\n")];
    return row(cells, { class: style, "data-block": line.original });
  });
  const head = row(["block", "bytes", "count", "edges"], { class: "block head" }, "columnheader");
  // The browser lays out only the groups that are in view.
  const groups = [];
  for (let first = 0; first < rows.length; first += GROUP_LINES) {
    const end = Math.min(rows.length, first + GROUP_LINES);
    const group = html("div", { role: "rowgroup" }, rows.slice(first, end));
    group.style.height = `${tops[end] - tops[first]}px`;
    groups.push(group);
  }
  const hot = sum(lines.filter((line) => line.count > 0).map((line) => line.size));
  return html("figure", {}, [
    html("figcaption", {}, [
      title,
      html("span", {}, [`${counted(takenJumps(order), "taken jump")}, ${bytes(hot)} hot`]),
    ]),
    html("div", { class: "listing" }, [
      arcs(order, tops),
      html("div", { role: "table", "aria-label": title }, [head, ...groups]),
    ]),
  ]);
}

/** Breaks a block's edges into lines, as a switch can have hundreds. @param {string[]} exits */
function wrapped(exits) {
  const text = [exits[0] ?? ""];
  for (const exit of exits.slice(1)) {
    if (text[text.length - 1].length + exit.length + 2 > EDGE_CHARACTERS) text.push(exit);
    else text[text.length - 1] += `  ${exit}`;
  }
  return text;
}

/**
 * The heaviest jumps get lanes first. Short ones then take the inner lanes, so that fewer cross.
 * @param {Order} order @param {number[]} tops
 */
function arcs({ lines, links }, tops) {
  const width = LANES * LANE_WIDTH + 10;
  const drawing = svg("svg", {
    width,
    height: tops[lines.length],
    "aria-hidden": "true",
  });
  const ends = (/** @type {Link} */ { from, to }) => [Math.min(from, to), Math.max(from, to) + 1];
  const crossing = new Uint8Array(lines.length);
  const jumps = links.filter((link) => !link.falls).slice(0, MOST_DRAWN);
  const drawn = jumps.filter((link) => {
    const span = crossing.subarray(...ends(link));
    if (span.includes(LANES - 2)) return false;
    span.forEach((count, at) => (span[at] = count + 1));
    return true;
  });
  drawn.sort((one, other) => Math.abs(one.from - one.to) - Math.abs(other.from - other.to));
  const lanes = Array.from({ length: LANES }, () => new Uint8Array(lines.length));
  for (const link of drawn) {
    const lane = lanes.findIndex((used) => !used.subarray(...ends(link)).includes(1));
    if (lane < 0) continue;
    lanes[lane].fill(1, ...ends(link));
    const [start, end] = [tops[link.from] + 0.7 * LINE_HEIGHT, tops[link.to] + 0.35 * LINE_HEIGHT];
    const x = width - 10 - lane * LANE_WIDTH;
    const strength = Math.sqrt(link.weight / links[0].weight);
    drawing.append(
      svg(
        "g",
        { class: "arc", opacity: 0.35 + 0.65 * strength, "data-from": lines[link.from].original },
        [
          svg("title", {}, [
            `${lines[link.from].label} to ${lines[link.to].label}: ${grouped(link.weight)}`,
          ]),
          svg("path", {
            d: `M${width} ${start}H${x}V${end}H${width - 5}`,
            fill: "none",
            "stroke-width": 1 + 2.5 * strength,
          }),
          svg("path", { d: `M${width} ${end}l-6 -3.5v7z`, stroke: "none" }),
        ],
      ),
    );
  }
  return drawing;
}

// Builds elements. Strings become text nodes, so no name is ever read as markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  for (const child of children) node.append(child);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, children = []) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, children = []) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} label @param {() => void} act @param {Attributes} attributes */
export function button(label, act, attributes = {}) {
  const node = html("button", { type: "button", ...attributes }, [label]);
  node.addEventListener("click", act);
  return node;
}

/** @param {string} title @param {(Node | string)[]} children */
export function section(title, children) {
  return html("section", { "aria-label": title }, [html("h2", {}, [title]), ...children]);
}

/** A drawing that takes the keyboard. @param {number} width @param {number} height @param {string} label */
export function chart(width, height, label) {
  const viewBox = `0 0 ${width} ${height}`;
  return svg("svg", {
    viewBox,
    class: "chart",
    tabindex: 0,
    role: "application",
    "aria-label": label,
  });
}

/** The line under a chart that says what its cursor is on. @param {string} text */
export function readout(text) {
  return html("p", { class: "readout", role: "status" }, [text]);
}

/** @param {number} x @param {number} y @param {string} text @param {string} anchor */
export function caption(x, y, text, anchor = "start") {
  return svg("text", { x, y, "text-anchor": anchor }, [text]);
}

/** Where the pointer is, in a drawing's own units. @param {SVGSVGElement} drawing @param {MouseEvent} event */
export function pointerIn(drawing, event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(
    drawing.getScreenCTM()?.inverse(),
  );
}

/** @param {HTMLElement | SVGElement} node @param {Record<string, () => void>} actions */
export function onKeys(node, actions) {
  /** @type {GlobalEventHandlers} */ (node).addEventListener("keydown", (event) => {
    if (!Object.hasOwn(actions, event.key) || event.ctrlKey || event.metaKey || event.altKey)
      return;
    event.preventDefault();
    actions[event.key]();
  });
}

/** @param {string} selector */
export function find(selector) {
  const node = document.querySelector(selector);
  if (!node) throw new Error(`the page has no ${selector}`);
  return node;
}

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>} Attributes */

/**
 * Makes an element. Strings become text nodes, never markup. A function in `onclick` and the like becomes a listener.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...present(children));
  return element;
}

/**
 * Replaces what differs among the children. The rest stays, and with it the focus, the selection and a click in
 * progress. Listeners are not compared, so they must not capture data that changes.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function update(parent, ...children) {
  const fresh = present(children).map((child) => (typeof child === "string" ? new Text(child) : child));
  const old = [...parent.childNodes];
  fresh.forEach((node, index) => {
    const previous = old[index];
    if (!previous) parent.append(node);
    else if (previous === node) return;
    else if (!shell(previous).isEqualNode(shell(node))) previous.replaceWith(node);
    else if (previous instanceof Element) update(previous, ...node.childNodes);
  });
  old.slice(fresh.length).forEach((node) => node.remove());
}

/**
 * A node without its children, and without the mark that a control wears while it works.
 * @param {Node} node
 */
function shell(node) {
  const copy = node.cloneNode();
  if (copy instanceof Element) copy.removeAttribute("aria-busy");
  return copy;
}

/** @param {Child[]} children */
function present(children) {
  return children.filter((child) => child !== false && child !== undefined);
}

import { h } from "./dom.js";
import { NOTHING } from "./format.js";
import { t } from "./words.js";

/** @typedef {import("./dom.js").Child} Child */

/** @param {BadgeState} state */
export const badge = (state) => h("span", { class: "badge", "data-tone": state }, t(`state.${state}`));

/**
 * The top of a page. Also names the tab.
 * @param {{title: string, back?: [href: string, label: string], states?: BadgeState[], facts?: Child[]}} page
 * @param {Child[]} actions
 */
export function heading({ title, back, states = [], facts = [] }, ...actions) {
  document.title = `${title} · seckill`;
  return h("div", { class: "heading" },
    back && h("a", { class: "back", href: back[0] }, back[1]),
    h("div", { class: "subject" },
      h("div", { class: "title" }, h("h1", { dir: "auto" }, title), ...states.map(badge)),
      h("p", { class: "facts" }, ...facts.map((fact) => fact && h("span", {}, fact)))),
    h("div", { class: "actions" }, ...actions));
}

/**
 * @param {string} title
 * @param {Child[]} content
 */
export const card = (title, ...content) => h("section", { class: "card" }, h("h2", {}, title), ...content);

/**
 * A card that a table fills, with its actions beside its title.
 * @param {string} title
 * @param {Child} content
 * @param {Child[]} actions
 */
export function section(title, content, ...actions) {
  return h("section", { class: "card tabled", "aria-label": title },
    h("div", { class: "card-head" }, h("h2", {}, title), h("div", { class: "actions" }, ...actions)), content);
}

/** @param {Child[]} content */
export const empty = (...content) => h("div", { class: "card empty" }, ...content);

export const loading = () => h("p", { class: "loading" }, t("loading"));

/**
 * @param {string} reason
 * @param {[href: string, label: string]} back
 */
export function missing(reason, [href, label] = ["#/", t("sales.all")]) {
  return empty(h("h1", {}, reason), h("a", { class: "button", href }, label));
}

/**
 * @param {"good" | "warn" | "bad"} tone
 * @param {Child[]} content
 */
export const callout = (tone, ...content) => h("p", { class: "callout", "data-tone": tone }, ...content);

/** @param {Child[]} content */
export const hint = (...content) => h("p", { class: "hint" }, ...content);

/**
 * Users' text, which may be long and run in either direction.
 * @param {string | undefined} text
 */
export const loose = (text) => h("bdi", { class: "loose" }, text ?? NOTHING);

/**
 * @param {string} label
 * @param {string} value
 * @param {Child[]} note
 */
export function figure(label, value, ...note) {
  return h("div", { class: "tile", role: "group", "aria-label": label },
    h("span", {}, label), h("strong", {}, value), h("small", {}, ...note));
}

/** @type {typeof figure} */
export const tile = (...parts) => h("div", { class: "card" }, figure(...parts));

/**
 * Shows how a whole divides.
 * @param {[tone: string, amount: number][]} parts
 */
export function meter(parts) {
  return h("div", { class: "meter", "aria-hidden": "true" }, ...parts.map(([tone, amount]) => {
    if (amount <= 0) return undefined;
    const part = h("span", { "data-tone": tone });
    part.style.flexGrow = String(amount);
    return part;
  }));
}

/** @param {[term: string, value?: Child][]} rows those without a value are left out */
export function details(rows) {
  return h("dl", { class: "details" },
    ...rows.map(([term, value]) => value && h("div", {}, h("dt", {}, term), h("dd", {}, value))));
}

/**
 * On a phone each row becomes a block, headed by its first cell.
 * @template Row
 * @param {Row[]} rows
 * @param {{label: string, cell: (row: Row) => Child, numeric?: boolean}[]} columns
 */
export function table(rows, columns) {
  return h("table", {},
    h("thead", {}, h("tr", {}, ...columns.map(({ label, numeric }) =>
      h("th", { scope: "col", class: numeric && "numeric" }, label)))),
    h("tbody", {}, ...rows.map((row) => h("tr", {}, ...columns.map(({ label, cell, numeric }) =>
      h("td", { class: numeric && "numeric", "data-label": label }, cell(row)))))));
}

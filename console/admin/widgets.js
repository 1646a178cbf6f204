import { h } from "./dom.js";
import { asFailure } from "./http.js";
import { explain, t } from "./words.js";

/** @typedef {import("./dom.js").Child} Child */

/** @param {SaleState | OrderState} state */
export const badge = (state) => h("span", { class: "badge", "data-tone": state }, t(`state.${state}`));

/**
 * The top of a page. Also names the tab.
 * @param {{title: string, back?: [href: string, label: string], state?: SaleState | OrderState, facts?: Child[]}} page
 * @param {Child[]} actions
 */
export function heading({ title, back, state, facts = [] }, ...actions) {
  document.title = `${title} · seckill`;
  return h("div", { class: "heading" },
    back && h("a", { class: "back", href: back[0] }, back[1]),
    h("div", { class: "subject" },
      h("div", { class: "title" }, h("h1", { dir: "auto" }, title), state && badge(state)),
      h("p", { class: "facts" }, ...facts.map((fact) => fact && h("span", {}, fact)))),
    h("div", { class: "actions" }, ...actions));
}

/**
 * @param {string} title
 * @param {Child[]} content
 */
export const card = (title, ...content) => h("section", { class: "card" }, h("h2", {}, title), ...content);

/** @param {Child[]} content */
export const empty = (...content) => h("div", { class: "card empty" }, ...content);

export const loading = () => h("p", { class: "loading" }, t("loading"));

/** @param {string} reason */
export const missing = (reason) => empty(h("h1", {}, reason), h("a", { class: "button", href: "#/" }, t("sales.all")));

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

/**
 * Links to the first and the next page of a list.
 * @param {string} path
 * @param {URLSearchParams} query
 * @param {string | undefined} next
 */
export function pager(path, query, next) {
  /** @type {(label: string, after?: string) => Child} */
  const link = (label, after) => {
    const target = new URLSearchParams(query);
    if (after) target.set("after", after);
    else target.delete("after");
    return h("a", { class: "button", href: `${path}?${target}` }, label);
  };
  return h("div", { class: "pager" }, query.has("after") && link(t("page.first")), next && link(t("page.next"), next));
}

/** Read out by screen readers, so it must be on the page before anything is put in it. */
export const toasts = h("div", { class: "toasts", role: "status" });

/**
 * @param {string} text
 * @param {"good" | "bad"} tone
 */
export function toast(text, tone = "good") {
  const note = h("p", { "data-tone": tone }, text);
  toasts.replaceChildren(note);
  setTimeout(() => note.remove(), tone === "bad" ? 12_000 : 4000);
}

/**
 * Runs the work unless the control is still at it. `disabled` would lose the keyboard's focus.
 * @param {Element} control
 * @param {() => Promise<unknown>} work
 * @param {(failure: import("./http.js").Failure) => void} report
 */
export async function whileBusy(control, work, report = (failure) => toast(explain(failure), "bad")) {
  if (control.hasAttribute("aria-busy")) return;
  control.setAttribute("aria-busy", "true");
  try {
    await work();
  } catch (error) {
    report(asFailure(error));
  } finally {
    control.removeAttribute("aria-busy");
  }
}

/**
 * @param {string} label
 * @param {(control: HTMLButtonElement) => Promise<unknown>} work
 * @param {import("./dom.js").Attributes} attributes
 */
export function button(label, work, attributes = {}) {
  const control = h("button", { type: "button", ...attributes }, label);
  control.addEventListener("click", () => whileBusy(control, () => work(control)));
  return control;
}

/**
 * Opens a modal dialog. Escape closes it, and so does any button with `data-close`.
 * @param {string} title
 * @param {Child[]} content
 */
export function openDialog(title, ...content) {
  const dialog = h("dialog", { "aria-label": title }, h("h2", {}, title), ...content);
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.hasAttribute("data-close")) dialog.close();
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {string} label */
export const closeButton = (label) => h("button", { type: "button", "data-close": true }, label);

// What the lists share. A list's filters and its page are in its address, so Back and a reload keep them.
import { h, update } from "./dom.js";
import { explain } from "./failures.js";
import { follow } from "./feed.js";
import { field, form } from "./form.js";
import { empty, loading } from "./widgets.js";
import { t } from "./words.js";

/** @typedef {import("./dom.js").Child} Child */

const LONGEST_TRAIL = 100;

/**
 * @param {string} path
 * @param {Record<string, Id | null | undefined>} parameters empty ones are left out
 */
export function address(path, parameters = {}) {
  const query = String(toQuery(parameters));
  return query ? `#${path}?${query}` : `#${path}`;
}

/** @param {Record<string, Id | null | undefined>} parameters */
export function toQuery(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
}

/**
 * @param {URLSearchParams} query
 * @param {readonly string[]} names
 */
export const pick = (query, names) => Object.fromEntries(names.map((name) => [name, query.get(name) ?? ""]));

/** @param {"sales" | "orders"} list */
export const rememberPlace = (list) => sessionStorage.setItem(`seckill.place:${list}`, location.hash || "#/");

/**
 * The way back to a list as it was left.
 * @param {"sales" | "orders"} list
 * @returns {[href: string, label: string]}
 */
export const backTo = (list) => [sessionStorage.getItem(`seckill.place:${list}`) ?? `#/${list}`, t(list)];

/**
 * A part of a page that loads itself from MySQL again and again.
 * @template Value
 * @param {object} options
 * @param {() => Promise<Value>} options.load
 * @param {(value: Value) => Child[]} options.view
 * @param {() => Child} [options.otherwise] offered while nothing can be loaded
 * @param {number} [options.every]
 * @param {AbortSignal} options.signal
 */
export function liveRegion({ load, view, otherwise, every = 3000, signal }) {
  const element = h("div", { class: "stack" }, loading());
  const fallback = otherwise?.();
  const reason = h("p");
  const excuse = empty(reason, fallback);
  /** @param {import("./http.js").Failure} failure */
  function blank(failure) {
    update(reason, explain(failure));
    if (!excuse.isConnected) element.replaceChildren(excuse);
  }
  /** @param {Value} value */
  function show(value) {
    excuse.remove();
    update(element, ...view(value));
  }
  return { element, refresh: follow({ load, show, blank, gone: blank, needs: "mysql", every, signal }) };
}

/**
 * Loads one page of a list that the service walks in one direction only. A full page may be the last, so it looks
 * whether a row follows. The address has the cursors of the pages before, for the way back.
 * @template Row
 * @param {object} options
 * @param {(query: URLSearchParams) => Promise<Envelope<Row[]>>} options.load
 * @param {string} options.path
 * @param {Record<string, string>} options.filters
 * @param {URLSearchParams} options.query of the address
 * @param {number} options.size
 */
export async function loadPage({ load, path, filters, query, size }) {
  const trail = query.getAll("page");
  const { data: rows, next } = await load(toQuery({ ...filters, after: trail.at(-1), limit: size }));
  const goesOn = next !== undefined && (await load(toQuery({ ...filters, after: next, limit: 1 }))).data.length > 0;
  /** @param {string[]} cursors */
  function to(cursors) {
    const parameters = toQuery(filters);
    cursors.slice(-LONGEST_TRAIL).forEach((cursor) => parameters.append("page", cursor));
    return `#${path}?${parameters}`;
  }
  return {
    rows,
    links: pager([
      [t("page.first"), trail.length > 1 && to([])],
      [t("page.previous"), trail.length > 0 && to(trail.slice(0, -1))],
      [t("page.next"), goesOn && to([...trail, next])],
    ]),
  };
}

/** @param {[label: string, href: string | false | undefined][]} links those without an address are left out */
export function pager(links) {
  return links.some(([, href]) => href) &&
    h("div", { class: "pager" }, ...links.map(([label, href]) => href && h("a", { class: "button", href }, label)));
}

/**
 * @param {object} options
 * @param {string} options.path
 * @param {Child[]} options.fields
 * @param {(entries: import("./form.js").Entries) => Record<string, Id | undefined>} options.read
 * @param {boolean} options.filtered
 */
export function searchCard({ path, fields, read, filtered }) {
  return h("div", { class: "card search", role: "search" }, form({
    fields,
    action: t("find"),
    cancel: filtered && h("a", { class: "button quiet", href: address(path) }, t("clear")),
    submit: (entries) => (location.hash = address(path, read(entries))),
  }));
}

/** @param {Child} content */
export const sheet = (content) => h("div", { class: "card flush" }, content);

/** @type {(id: Id) => HTMLElement} */
export const saleLink = (id) => h("a", { href: `#/sales/${id}` }, `#${id}`);

/** @type {(name: string) => HTMLElement} */
export const campaignLink = (name) => h("a", { href: address("/campaign", { name }) }, h("bdi", {}, name));

/**
 * An erased buyer and a test login have no subject to look up, but only orders under their number.
 * @param {{subject: string, userId: Id, erased?: boolean}} buyer
 */
export function buyerLink({ subject, userId, erased }) {
  const isTestLogin = subject === String(userId) && /^8\d{15}$/.test(subject);
  const href = erased || isTestLogin ? address("/orders", { userId: subject }) : address("/buyer", { subject });
  return h("a", { href }, erased ? t("buyer.erased") : h("bdi", {}, subject));
}

/**
 * The way to a page whose address holds a name.
 * @param {string} path
 * @param {string} name of the parameter
 * @param {{label: string, hint: string}} words
 */
export function openByName(path, name, { label, hint }) {
  return h("div", { class: "card" }, form({
    fields: [field(label, h("input", { name, autofocus: true }), { hint, wide: true })],
    action: t("open"),
    submit: (entries) => (location.hash = address(path, { [name]: entries.required(name, String, "") })),
  }));
}

/**
 * An order that MySQL lacks so far can be found only through its buyer.
 * @type {(orderId: string, queuedFor?: Id) => HTMLElement}
 */
export const orderLink = (orderId, queuedFor) =>
  h("a", { class: "id", href: address(`/orders/${orderId}`, { userId: queuedFor }) }, orderId);

/** @param {string} by a token's name, or one of the service's own words */
export function actorName(by) {
  return by === "buyer" || by === "system" || by === "command line" ? t(`by.${by}`) : t("by.token", { name: by });
}

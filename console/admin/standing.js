// What is known of a sale. Without Redis the service falls back on MySQL's stock, which lacks the latest wins.
import { h } from "./dom.js";
import { NOTHING, count, period } from "./format.js";
import { isDown } from "./status.js";
import { badge, meter } from "./widgets.js";

/** @param {Partial<Sale>} sale */
export const isKnown = ({ loaded, retired }) => Boolean(retired ?? (loaded && !isDown("redis")));

/** @param {Partial<Sale>} sale */
export const isOver = ({ state }) => state === "ended" || state === "delisted" || state === "called_off";

/** @param {Sale} sale */
export const canBeSteered = ({ retired, state }) => !retired && state !== "called_off";

/** @param {Sale} sale */
export const soldOf = (sale) => (isKnown(sale) ? sale.stored + sale.queued : undefined);

/** @param {Sale} sale */
export const waitingOf = (sale) => (isKnown(sale) ? sale.waiting : undefined);

/**
 * @param {Partial<Sale>} sale
 * @returns {BadgeState[]}
 */
export function statesOf(sale) {
  const { state, paused, retired } = sale;
  if (!state) return ["unknown"];
  if (state === "called_off") return retired ? [state, "retired"] : [state];
  if (retired) return ["retired"];
  if (state === "ended" || state === "delisted") return paused ? [state, "paused"] : [state];
  return [isKnown(sale) || state === "paused" || state === "not_started" ? state : "unknown"];
}

/**
 * @param {(number | undefined)[]} figures
 * @returns {number | undefined} nothing unless all are known
 */
export const sumOf = (figures) =>
  figures.reduce((sum, figure) => (sum === undefined || figure === undefined ? undefined : sum + figure), 0);

/** @param {Sale} sale */
export const stateCell = (sale) => h("span", { class: "badges" }, ...statesOf(sale).map(badge));

/**
 * It breaks between its two times, and never inside a date.
 * @param {{beginTime: string, endTime: string}} sale
 */
export function periodCell(sale) {
  const [begin, end] = period(sale).split(" – ");
  return h("span", { class: "period" }, h("span", {}, `${begin} –`), " ", h("span", {}, end));
}

/** @param {Sale} sale */
export function stockCell(sale) {
  const { stock, total } = sale;
  return h("div", { class: "left" }, `${isKnown(sale) ? count(stock) : NOTHING} / ${count(total)}`,
    isKnown(sale) && meter([["stock", stock], ["none", total - stock]]));
}

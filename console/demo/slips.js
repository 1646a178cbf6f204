// The slips below the buttons: the buyer's order and entry, in words.
import { h } from "./dom.js";
import { count, moment, money } from "./format.js";
import { badge } from "./sale-parts.js";
import {
  awaitsPayment, hasForfeited, isInCheckout, isInLine, isLive, isOver, phaseOf, standingRefusal,
} from "./standing.js";
import { t } from "./wording.js";

/** @typedef {import("./visit.js").Visit} Visit */

/**
 * The buyer's order and entry, or else how this sale works.
 * @param {Visit} visit
 * @param {Shop.Offer} offer
 * @param {number} now
 */
export function ownStanding(visit, offer, now) {
  const { order, entry } = visit;
  const phase = phaseOf(offer, now);
  const wasInDraw = entry?.rank !== undefined;
  const showsEntry = entry && (wasInDraw || (entry.state !== "won" && !isLive(order)));
  const showsOrder = order && (isLive(order) || !isInLine(entry));
  const saysNothingElse = !showsOrder && !showsEntry && !standingRefusal(visit, now);
  const how = phase === "sold_out" && offer.waitList ? "how.line" : /** @type {const} */ (`how.${phase}`);
  const isWithdrawn = phase === "called_off" || phase === "delisted";
  const mayHaveOrder = visit.lookingUp && !visit.loginEnded && !isWithdrawn && phase !== "not_started";
  return [
    (saysNothingElse || isWithdrawn) && h("p", { class: "hint" }, t(mayHaveOrder ? "how.lookingUp" : how)),
    visit.loginEnded && (showsOrder || showsEntry) && h("p", { class: "hint" }, t("lastKnown")),
    showsOrder && orderSlip(visit, order, now),
    showsEntry && entrySlip(visit, entry, phase),
  ];
}

/**
 * A line moves, so a place that cannot be looked up is a dash.
 * @param {Visit} visit
 */
export const placeOf = ({ entry, ownStandingStale, loginEnded }) =>
  count(ownStandingStale || loginEnded ? undefined : entry?.place);

/**
 * @param {Visit} visit
 * @param {Shop.Order} order
 * @param {number} now
 */
function orderSlip(visit, order, now) {
  const { orderId, state, quantity = 1, checkoutUntil, refundingValue } = order;
  /** @type {Shop.OrderState | "served" | "checkout"} */
  let news = state;
  if (awaitsPayment(order) && visit.entry?.orderId === orderId) news = "served";
  if (isInCheckout(order, now)) news = "checkout";
  return h("div", { class: "slip" },
    h("div", { class: "row" },
      h("strong", {}, quantity > 1 ? t("order.units", { quantity }) : t("order")), badge(state, t(`state.${state}`))),
    h("p", {}, t(`order.${news}`, { time: moment(checkoutUntil), amount: money(refundingValue) }),
      hasForfeited(visit) && visit.offer?.state !== "called_off" && ` ${t("order.forfeited")}`),
    figures(order),
    h("p", { class: "hint" }, t("order.id"), " ", h("code", {}, orderId)));
}

/**
 * The order's own total, whatever the sale costs today, and what has become of its parts.
 * @param {Shop.Order} order
 */
function figures({ state, payValue, quantity = 1, redeemedQuantity = 0, refundedQuantity = 0, refundedValue = 0 }) {
  /** @type {(words: string, figure: string) => HTMLElement} */
  const row = (words, figure) => h("div", { class: "row" }, h("dt", {}, words), " ", h("dd", {}, figure), " ");
  const open = quantity - redeemedQuantity - refundedQuantity;
  return h("dl", {},
    row(t("order.total"), money(payValue)),
    refundedValue > 0 && row(t("order.refundedValue"), money(refundedValue)),
    refundedQuantity > 0 && refundedQuantity < quantity && row(t("order.returned"), count(refundedQuantity)),
    redeemedQuantity > 0 && row(t("order.used"), count(redeemedQuantity)),
    state === "paid" && open < quantity && row(t("order.open"), count(open)));
}

/**
 * @param {Visit} visit
 * @param {Shop.Entry} entry
 * @param {Shop.Phase} phase
 */
function entrySlip(visit, entry, phase) {
  const { ticket, quantity, rank } = entry;
  const { order, offer: { stock = 0 } = {} } = visit;
  /** @type {Shop.Entry["state"] | "spent"} */
  let state = entry.state;
  if (isInLine(entry) && isOver(phase)) state = "lost";
  // A buyer has one live order in a sale, so a later one means that the entry's own has ended.
  if (state === "won" && order && !(isLive(order) && order.orderId === entry.orderId)) state = "spent";
  const notDrawn = rank !== undefined && (state === "waiting" || state === "lost");

  /** @type {typeof state | "drawing" | "ended"} */
  let news = state;
  if (state === "entered" && phase === "drawing") news = "drawing";
  if (state === "lost" && phase === "ended") news = "ended";
  const verdict = notDrawn ? "not_drawn" : state;
  return h("div", { class: "slip" },
    h("div", { class: "row" },
      h("strong", {}, quantity > 1 ? t("entry.units", { quantity }) : t("entry")),
      badge(verdict === "waiting" ? "entered" : verdict, t(`entryState.${verdict}`))),
    rank !== undefined &&
      h("p", {}, notDrawn && h("strong", {}, t("entry.notDrawn"), " "), t("entry.rank", { rank: count(rank) })),
    news !== "won" && h("p", {}, t(`entry.${news}`, { place: placeOf(visit) })),
    state === "waiting" && phase === "paused" && h("p", {}, t("entry.paused")),
    isInLine(entry) && phase === "delisted" && h("p", {}, t("entry.delisted")),
    state === "waiting" && stock > 0 && stock < quantity && h("p", {}, t("entry.tooMany", { stock: count(stock) })),
    h("p", { class: "hint" }, t("entry.ticket"), " ", h("code", {}, ticket)));
}

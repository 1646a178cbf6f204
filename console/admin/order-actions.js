// What an operator can do to an order, or to a part of it.
import { button, needing } from "./buttons.js";
import { cancelOrder, refundOrder, scans } from "./changes.js";
import { confirmStep } from "./dialogs.js";
import { h } from "./dom.js";
import { field, invalid } from "./form.js";
import {
  count, currencyKnown, currencySign, exampleMoney, inputMoney, money, parseInteger, parseMoney,
} from "./format.js";
import { asFailure } from "./http.js";
import { wholeNumber } from "./sale-fields.js";
import { stepOf, t } from "./words.js";

/** @typedef {() => unknown} Refresh */

/** @param {Order} order */
export const openUnits = (order) => order.quantity - order.redeemedQuantity - order.refundedQuantity;

/**
 * The latest redemption, with as many of its units as have not been undone.
 * @param {Order} order
 */
export function lastRedemption({ history = [] }) {
  let undone = 0;
  for (const entry of [...history].reverse()) {
    const { cause, units = 0 } = entry;
    if (cause === "redeem" && units > undone) return { ...entry, units: units - undone };
    undone += cause === "unredeem" ? units : cause === "redeem" ? -units : 0;
  }
  return undefined;
}

/**
 * Nothing for an order of the Java app that has no price.
 * @param {Order} order
 */
const unrefunded = ({ payValue, refundedValue }) => (payValue === undefined ? undefined : payValue - refundedValue);

/**
 * What the service would refund for so many units: that which the shop has begun to refund, or else their price.
 * @param {Order} order
 * @param {number} units
 */
function usualAmount(order, units) {
  if (units === order.refundingQuantity) return order.refundingValue;
  const most = unrefunded(order);
  return most === undefined ? undefined : Math.min(Math.floor((order.payValue ?? 0) / order.quantity) * units, most);
}

/** @param {Order} order */
const usualUnits = (order) => order.refundingQuantity ?? openUnits(order);

/** @param {number | undefined} amount */
const refundLabel = (amount) => (amount ? t("change.refundAmount", { amount: money(amount) }) : t("change.refund"));

/**
 * @param {() => Order} latest a button outlives the reading that it was made for
 * @param {Refresh} refresh
 */
export function orderActions(latest, refresh) {
  const order = latest();
  const { state, redeemedQuantity, history = [] } = order;
  const wasPaid = ["paid", "redeemed", "refunding", "refunded"].includes(state);
  // A refund that a call-off has begun cannot be given up.
  const begunByShop = state === "refunding" &&
    history.filter(({ cause }) => cause === "begin_refund").at(-1)?.by !== "system";
  /** @param {(order: Order, refresh: Refresh) => void} confirm */
  const withMoney = (confirm) => () => currencyKnown.then(() => confirm(latest(), refresh));
  return [
    state === "unpaid" &&
      button(t("change.cancel"), () => confirmCancel(latest(), refresh), needing("orders", "cancel")),
    state === "paid" &&
      button(t("change.redeem"), () => confirmScan(latest(), "redeem", refresh), needing("redeem", "redeem")),
    redeemedQuantity > 0 &&
      button(t("change.unredeem"), () => confirmScan(latest(), "unredeem", refresh), needing("redeem", "unredeem")),
    wasPaid && (openUnits(order) > 0 || Boolean(unrefunded(order))) &&
      button(refundLabel(usualAmount(order, usualUnits(order))), withMoney(confirmRefund), needing("orders", "refund")),
    begunByShop && button(t("refund.giveUp"), withMoney(confirmGivingUp), needing("orders", "giveUp")),
  ];
}

/**
 * During a hold the service wants the operator's word that the shop's records allow the change.
 * @template {{id: string}} Args
 * @param {(args: Args) => Promise<unknown>} change
 * @param {Args} args
 * @param {string} action
 * @returns {Promise<boolean>} whether it was made
 */
export async function makeEvenInHold(change, args, action) {
  try {
    await change(args);
    return true;
  } catch (error) {
    if (asFailure(error).code !== "on_hold") throw error;
  }
  return confirmStep({
    about: stepOf("order", args.id, action),
    action: t("change.checked", { action }),
    effects: [t("failure.on_hold"), t("change.check")],
  }, () => change({ ...args, checked: true }));
}

/**
 * @param {Order} order
 * @param {Refresh} refresh
 */
function confirmCancel({ orderId: id, checkoutUntil = "" }, refresh) {
  const action = t("change.cancel");
  const effects = [Date.parse(checkoutUntil) > Date.now() && t("change.inCheckout"), t("change.cancelEffect")];
  void confirmStep({ about: stepOf("order", id, action), action, effects },
    () => cancelOrder({ id }).finally(() => void refresh()));
}

/**
 * Where there is no choice, there is no field.
 * @param {{least: number, most: number, usual: number}} range
 */
function unitsField({ least, most, usual }) {
  const input = h("input", { name: "quantity", inputmode: "numeric", value: usual });
  const { parse = Number, expected = String } = wholeNumber(least, most);
  return {
    input,
    element: least < most && field(t("order.quantity"), input, { hint: t("change.upTo", { most: count(most) }) }),
    typed: () => parseInteger(input.value),
    /** @param {import("./form.js").Entries} entries */
    read: (entries) => (least < most ? Number(entries.required("quantity", parse, expected())) : most),
  };
}

/**
 * An undoing starts with the units of the last redemption.
 * @param {Order} order as the operator saw it
 * @param {"redeem" | "unredeem"} step
 * @param {Refresh} refresh
 */
export function confirmScan(order, step, refresh) {
  const { orderId: id, redeemedQuantity, history = [] } = order;
  const most = step === "redeem" ? openUnits(order) : redeemedQuantity;
  const last = step === "unredeem" ? lastRedemption(order)?.units : undefined;
  const units = unitsField({ least: 1, most, usual: Math.min(last ?? most, most) });
  const action = () => t(`change.${step}Units`, { units: count(units.typed()) });
  void confirmStep({
    about: stepOf("order", id, t(`change.${step}`)),
    action,
    effects: [t(`change.${step}Effect`)],
    fields: [units.element],
  }, (entries) => {
    const scan = { id, quantity: units.read(entries), seen: history.length };
    return makeEvenInHold(scans[step], scan, action()).finally(() => void refresh());
  });
}

/**
 * @param {Order} order as the operator saw it
 * @param {Refresh} refresh
 */
function confirmRefund(order, refresh) {
  const { orderId: id, history = [] } = order;
  const [begun, most] = [order.state === "refunding", unrefunded(order)];
  const units = unitsField({ least: most ? 0 : 1, most: openUnits(order), usual: usualUnits(order) });
  const amountInput = h("input", { name: "amount", inputmode: "decimal" });
  function followUnits() {
    const amount = usualAmount(order, Math.max(units.typed() ?? 0, 0));
    amountInput.value = amount ? inputMoney(amount) : "";
  }
  units.input.addEventListener("input", followUnits);
  followUnits();
  // A refund that has begun has said already what becomes of its units.
  const choosesRestock = !begun && openUnits(order) > 0;
  const action = () => refundLabel(parseMoney(amountInput.value));

  void confirmStep({
    about: stepOf("order", id, t("change.refund")),
    action,
    effects: [t(most === 0 ? "refund.freeEffect" : begun ? "refund.completeEffect" : "refund.effect")],
    fields: [
      units.element,
      Boolean(most) && field(t("refund.amount") + t("form.currency", { sign: currencySign() }), amountInput,
        { hint: t("change.upTo", { most: money(most) }) }),
      choosesRestock && field(t("refund.restock"), h("input", { name: "restock", type: "checkbox", checked: true }),
        { hint: t("refund.restockHint"), wide: true }),
      field(t("reason"), h("input", { name: "reason" }), { hint: t("optional"), wide: true }),
    ],
  }, (entries) => {
    const quantity = units.read(entries);
    const amount = most && entries.required("amount", parseMoney, t("form.expectMoney", { example: exampleMoney() }));
    if (most && amount && amount > most) throw invalid("amount", t("refund.tooMuch", { most: money(most) }));
    if (!quantity && !amount) throw invalid("amount", t("refund.nothing"));
    const restock = choosesRestock && quantity > 0 ? Boolean(entries.text("restock")) : undefined;
    const reason = entries.text("reason") || undefined;
    const refund = { id, quantity, amount, restock, reason, begun, seen: history.length };
    return makeEvenInHold(refundOrder, refund, action()).finally(() => void refresh());
  });
}

/**
 * @param {Order} order
 * @param {Refresh} refresh
 */
function confirmGivingUp({ orderId: id, refundingValue, history = [] }, refresh) {
  const action = t("refund.giveUpAmount", { amount: money(refundingValue) });
  const nothing = { id, quantity: 0, amount: 0, begun: true, seen: history.length };
  void confirmStep({ about: stepOf("order", id, t("refund.giveUp")), action, effects: [t("refund.giveUpEffect")] },
    () => makeEvenInHold(refundOrder, nothing, action).finally(() => void refresh()));
}

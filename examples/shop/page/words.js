// What the page says of a sale and an order. seckill knows the order, and the shop's receipts know the money.
import { offer } from "./calls.js";

/**
 * @typedef {{title: string, state: string, payValue: number, actualValue: number, currency: string, stock: number,
 *   loaded?: boolean, beginTime: string}} Sale
 * @typedef {{orderId: string, voucherId: number, state: string, quantity: number, redeemedQuantity: number,
 *   refundedQuantity: number, payValue: number, refundedValue: number, refundingValue?: number, currency: string,
 *   paymentId?: string, payBy?: string}} Order
 * @typedef {{paymentId: string, orderId: string, amount: number, currency: string, refunded: number,
 *   code: string | null}} Receipt a payment that the provider took, and how much of it has gone back
 */

/** Amounts are in the minor unit: cents of a euro, but whole yen. @param {number} amount @param {string} currency */
export function money(amount, currency) {
  const decimals = { minimumFractionDigits: offer.digits, maximumFractionDigits: offer.digits };
  return (amount / 10 ** offer.digits).toLocaleString("en", { style: "currency", currency, ...decimals });
}

/** In the browser's zone, which it names. @param {string | number} time */
export const moment = (time) => new Date(time).toLocaleString("en", {
  month: "short", day: "numeric", hour: "numeric", minute: "2-digit", second: "2-digit", timeZoneName: "shortOffset",
});

/** @param {Order} order */
export const openUnits = (order) => order.quantity - order.redeemedQuantity - order.refundedQuantity;

/** What a refund of the open units comes to. @param {Order} order */
export const refundable = (order) =>
  Math.min(order.payValue / order.quantity * openUnits(order), order.payValue - order.refundedValue);

/** A rejected order's payment goes back as a stray one. @param {Order} order @param {Receipt[]} receipts */
export const receiptThatPaid = (order, receipts) =>
  receipts.find(({ paymentId }) => paymentId === order.paymentId && order.state !== "rejected");

/** @param {Sale | undefined} sale nothing if it could not be read */
export function describeSale(sale) {
  if (!sale) return "Price: –\nThe sale cannot be read just now.";
  /** @type {Record<string, string>} */
  const states = {
    not_started: `Opens on ${moment(sale.beginTime)}.`,
    open: `${sale.loaded === false ? "–" : sale.stock} left.`,
    paused: "Paused for now.",
    sold_out: "Sold out.",
    ended: "The sale has ended.",
    called_off: "The sale was called off.",
  };
  const price = `${money(sale.payValue, sale.currency)}, worth ${money(sale.actualValue, sale.currency)}.`;
  return `${price}\n${states[sale.state] ?? "Not on sale."}`;
}

/**
 * @param {Order} order
 * @param {Receipt[]} receipts those of this order
 * @param {Sale | undefined} sale
 * @returns {string[]} its lines
 */
export function describeOrder(order, receipts, sale) {
  const own = receiptThatPaid(order, receipts);
  const { quantity, redeemedQuantity: used, refundedQuantity: refunded } = order;
  const isSplit = ![used, refunded, openUnits(order)].includes(quantity);
  return [
    sale?.state === "called_off" && "The sale was called off.",
    stateOf(order, receipts),
    isSplit && `Of ${quantity}: ${used} used, ${refunded} refunded, ${openUnits(order)} unused.`,
    order.state === "paid" && codeOf(own),
    ...refundsOf(order, own),
    ...receipts.filter((receipt) => receipt !== own).map((receipt) => describeUncounted(receipt, order.state)),
  ].filter((line) => typeof line === "string");
}

/** @param {Order} order @param {Receipt[]} receipts */
function stateOf({ state, payBy, refundedQuantity }, receipts) {
  if (state === "unpaid" && receipts.some(({ refunded }) => !refunded)) return "Waiting for the payment's confirmation.";
  /** @type {Record<string, string>} */
  const states = {
    queued: "It is yours. You can pay as soon as it has been stored.",
    unpaid: payBy ? `Not paid yet. Pay by ${moment(payBy)}.` : "Not paid yet.",
    paid: "Paid.",
    redeemed: refundedQuantity ? "Nothing is left to use." : "Used.",
    refunding: "A refund is under way, so the order cannot be used.",
    refunded: "Refunded.",
    cancelled: "Cancelled.",
    expired: "Expired, because no payment was confirmed in time.",
    rejected: "We are sorry: the shop could not keep this order.",
  };
  return states[state];
}

/** @param {Receipt | undefined} receipt */
function codeOf(receipt) {
  if (!receipt) return "It was not paid on this page, so it has no code. Show the order's number instead.";
  return receipt.code ? `Your code is ${receipt.code}.` : "Your code is on its way.";
}

/** seckill may have booked a refund that the provider has yet to make. @param {Order} order @param {Receipt} [receipt] */
function refundsOf({ refundedValue, refundingValue = 0, currency }, receipt) {
  const back = receipt?.refunded ?? refundedValue;
  const owed = refundedValue + refundingValue - back;
  return [
    back > 0 && `${money(back, currency)} has been returned to you.`,
    owed > 0 && `${money(owed, currency)} is on its way back to you.`,
  ];
}

/**
 * A payment that has not paid its order, or of whose order nothing is known just now.
 * @param {Receipt} receipt
 * @param {string} [state] the order's
 */
export function describeUncounted({ amount, currency, refunded, code }, state) {
  const payment = `Your payment of ${money(amount, currency)}`;
  if (refunded === amount) return `${payment} has been returned to you.`;
  if (state && state !== "unpaid") return `${payment} could not be used for this order, and is on its way back to you.`;
  return code ? `${payment} was received.` : `${payment} was made. You will get a code, or the money back.`;
}

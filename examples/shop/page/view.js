// Puts what the page knows on the screen. Texts are set as text, so no name or title can become markup.
import { isSignedIn, offer } from "./calls.js";
import { describeOrder, describeSale, describeUncounted, money, receiptThatPaid, refundable } from "./words.js";

const HOLDS_A_UNIT = ["queued", "unpaid", "paid", "refunding", "redeemed"];

/** @typedef {import("./shop.js").Known} Known */

/** @param {string} selector @param {ParentNode} parent */
export const find = (selector, parent = document) => /** @type {HTMLElement} */ (parent.querySelector(selector));

/** Leaves the same text alone, so that it can be selected. @param {HTMLElement} element @param {string} text */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {Known} known */
export function show(known) {
  const { sale, sales, orders, orderIds, attempts } = known;
  const signedIn = isSignedIn();
  write(find("#title"), sales.get(offer.sale)?.title ?? "Example shop");
  write(find("#offer"), known.saleAsked ? describeSale(sale) : "Price: –\nLoading…");

  const holds = orders?.some(({ voucherId, state }) => voucherId === offer.sale && HOLDS_A_UNIT.includes(state));
  const buying = attempts.get("buy")?.running;
  const price = sale ? ` for ${money(sale.payValue, sale.currency)}` : "";
  write(find("#buy"), buying ? "Buying…" : holds ? "You have an order" : `Buy${price}`);
  find("#buy").ariaDisabled = String(!signedIn || sale?.state !== "open" || Boolean(holds || buying));
  write(find("#purchase"), failureOf("buy", known));

  find("#login").hidden = signedIn;
  find("#customer").hidden = !signedIn;
  write(find("#greeting"), `Signed in as ${sessionStorage.getItem("name")}.`);
  const missing = known.ordersAsked ? "Your orders cannot be read just now. This page keeps trying." : "Loading…";
  write(find("#summary"), orders ? (orders.length ? "" : "You have none yet.") : missing);

  // A card stays the same element, and so keeps the focus.
  const list = find("#orders");
  for (const card of [...list.children]) if (!orderIds.includes(card.id)) card.remove();
  orderIds.forEach((orderId, place) => {
    const card = document.getElementById(orderId) ?? list.insertBefore(newCard(orderId), list.children[place] ?? null);
    showOrder(card, known);
  });
}

/** @param {string} orderId */
function newCard(orderId) {
  const template = /** @type {HTMLTemplateElement} */ (find("#order"));
  return Object.assign(/** @type {HTMLElement} */ (find("li", template.content).cloneNode(true)), { id: orderId });
}

/** An order that cannot be read has a dash for its state, and no button. @param {HTMLElement} card @param {Known} known */
function showOrder(card, known) {
  const order = known.orders?.find(({ orderId }) => orderId === card.id);
  const receipts = known.receipts.filter(({ orderId }) => orderId === card.id);
  const sale = order && known.sales.get(order.voucherId);
  const total = order && money(order.payValue, order.currency);
  const lines = order ? describeOrder(order, receipts, sale) : receipts.map((receipt) => describeUncounted(receipt));
  write(find("h3", card), `Order ${card.id}`);
  write(find(".total", card), order ? `${order.quantity} × ${sale?.title ?? "–"}, ${total} in all` : "–");
  write(find(".story", card), lines.join("\n"));
  write(find(".problem", card), failureOf(card.id, known));

  const [pay, refund, offerOfRefund] = [find(".pay", card), find(".refund", card), find("details", card)];
  const focused = document.activeElement;
  const running = Boolean(known.attempts.get(card.id)?.running);
  pay.ariaDisabled = refund.ariaDisabled = String(running);
  pay.hidden = order?.state !== "unpaid" || receipts.some(({ refunded }) => !refunded);
  offerOfRefund.hidden = order?.state !== "paid" || !receiptThatPaid(order, receipts);
  if (offerOfRefund.hidden) offerOfRefund.removeAttribute("open");
  write(pay, running ? "Paying…" : `Pay ${total} with a pretend card`);
  write(refund, running || !order ? "Asking…" : `Refund ${money(refundable(order), order.currency)}`);
  if (card.contains(focused) && focused?.closest("[hidden]")) find("h3", card).focus();
}

/** @param {string} subject @param {Known} known */
function failureOf(subject, { attempts, orders }) {
  const { failure = "", refused, running } = attempts.get(subject) ?? {};
  return failure && !refused && (running || !orders) ? "No answer came. Checking what happened…" : failure;
}

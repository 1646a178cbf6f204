// One order, with its history.
import { changeOrder, findOrders, getOrder } from "./api.js";
import { confirmStep } from "./dialogs.js";
import { h, update } from "./dom.js";
import { explain } from "./failures.js";
import { follow } from "./feed.js";
import { invalid } from "./form.js";
import { count, currencyKnown, moment, money, parseId } from "./format.js";
import { asFailure } from "./http.js";
import { actorName, backTo, buyerLink, saleLink, toQuery } from "./lists.js";
import { winTime } from "./orders.js";
import { button, callout, card, details, empty, heading, hint, loading, missing, toast } from "./widgets.js";
import { t } from "./words.js";

/** @typedef {"cancel" | "redeem" | "refund"} Change */

/** @type {Partial<Record<OrderState, Change[]>>} */
const CHANGES = { unpaid: ["cancel"], paid: ["redeem", "refund"], refunding: ["refund"] };
const PAY_TYPES = /** @type {const} */ (["pay.balance", "pay.alipay", "pay.wechat"]);

/** @param {Visit} visit */
export function orderPage({ id, query, signal }) {
  const page = h("div", {}, loading());
  const top = { title: t("order.title", { id }), back: backTo("orders") };
  /** @type {Order} a button outlives the reading that it was made for */
  let latest;

  /** @param {Order | undefined} order */
  function show(order) {
    if (!order) {
      const won = t("order.wonAt", { time: moment(winTime({ orderId: id })) });
      return update(page, heading(top), empty(h("h2", {}, t("failure.order_queued")), h("p", {}, won)));
    }
    latest = order;
    const actions = (CHANGES[order.state] ?? []).map((change) => button(nameOf(change, order), async () => {
      if (change === "refund") await currencyKnown;
      confirmChange(latest, change, refresh);
    }, { name: change, "data-scope": change === "redeem" ? "redeem" : "orders" }));
    update(page,
      heading({ ...top, states: [order.state] }, ...actions),
      order.state === "queued" && callout("warn", t("order.queued")),
      h("div", { class: "board" }, card(t("order.details"), facts(order)), card(t("order.history"), story(order))));
  }

  const refresh = follow({
    load: () => loadOrder(id, parseId(query.get("userId") ?? "")),
    show,
    gone: () => update(page, missing(t("failure.no_such_order"), top.back)),
    failed: (failure, first) => first && update(page, heading(top), empty(h("p", {}, explain(failure)))),
    needs: "mysql",
    every: 2000,
    signal,
  });
  return page;
}

/**
 * @param {string} orderId
 * @param {string | undefined} userId through whom a queued order can be read from Redis
 * @returns {Promise<Order | undefined>} nothing while it may be on its way, and its buyer is not known
 */
async function loadOrder(orderId, userId) {
  const [queued] = userId ? (await findOrders(toQuery({ orderId, userId, state: "queued" }))).data : [];
  return queued ?? getOrder(orderId).catch((error) => {
    if (asFailure(error).code !== "order_queued") throw error;
    return undefined;
  });
}

/** @param {Order} order */
function facts(order) {
  const times = /** @type {const} */ (["payBy", "checkoutUntil", "payTime", "useTime", "refundTime"]);
  const payType = order.payTime ? PAY_TYPES[(order.payType ?? 0) - 1] : undefined;
  return details([
    [t("buyer"), buyerLink(order)],
    [t("field.userId"), order.subject !== String(order.userId) && String(order.userId)],
    [t("sale"), saleLink(order.voucherId)],
    [t("field.sku"), order.sku],
    [t("order.quantity"), count(order.quantity)],
    [t("order.total"), money(order.payValue)],
    [t("order.redeemedQuantity"), order.redeemedQuantity > 0 && count(order.redeemedQuantity)],
    [t("order.refundedQuantity"), order.refundedQuantity > 0 && count(order.refundedQuantity)],
    [t("order.refundedValue"), order.refundedValue > 0 && money(order.refundedValue)],
    [t("field.paymentId"), order.paymentId],
    [t("order.payType"), order.payMethod ? h("bdi", {}, order.payMethod) : payType && t(payType)],
    [t("order.winTime"), moment(winTime(order))],
    ...times.map((name) => /** @type {[string, string?]} */ ([t(`order.${name}`), order[name] && moment(order[name])])),
  ]);
}

/** @param {Order} order */
function story({ history = [], quantity }) {
  if (!history.length) return hint(t("order.noHistory"));
  return h("ol", { class: "hops way" }, ...history.map(({ state, time, cause, by, units, amount, reason }) => {
    const isPart = units !== undefined && units > 0 && units < quantity;
    const notes = [isPart && t("order.part", { units, quantity }), amount && money(amount), by && actorName(by)];
    const endsRefund = cause === "refund" && units === 0 && !amount;
    return h("li", { "data-tone": state },
      h("span", {}, t(endsRefund ? "cause.endRefund" : `cause.${cause}`), " ",
        h("small", { class: "loose" }, notes.filter(Boolean).join(" · "), reason && " · ", reason && h("bdi", {}, reason))),
      h("time", { datetime: time }, moment(time)));
  }));
}

/** @param {Order} order */
const openUnits = ({ quantity, redeemedQuantity, refundedQuantity }) => quantity - redeemedQuantity - refundedQuantity;

/**
 * What the service refunds by default: that which the shop has begun to refund, or else all open units.
 * @param {Order} order
 * @returns {{units?: number, amount?: number}} no amount for an order of the Java app that has no price
 */
function refundDue(order) {
  const { refundingQuantity, refundingValue, payValue, quantity, refundedValue } = order;
  if (refundingQuantity !== undefined) return { units: refundingQuantity, amount: refundingValue };
  const units = openUnits(order);
  if (payValue === undefined) return { units };
  return { units, amount: Math.min(Math.floor(payValue / quantity) * units, payValue - refundedValue) };
}

/**
 * @param {Change} change
 * @param {Order} order
 */
function nameOf(change, order) {
  const amount = change === "refund" && refundDue(order).amount;
  return amount ? t("change.refundAmount", { amount: money(amount) }) : t(`change.${change}`);
}

/**
 * @param {Change} change
 * @param {Order} order
 */
function effectsOf(change, order) {
  const { state, quantity, checkoutUntil = "" } = order;
  const units = (change === "refund" ? refundDue(order).units : undefined) ?? openUnits(order);
  return [
    units !== quantity && t("change.part", { units, quantity }),
    Date.parse(checkoutUntil) > Date.now() && t("change.inCheckout"),
    t(state === "refunding" ? "change.completeEffect" : `change.${change}Effect`),
  ].filter((effect) => effect !== false);
}

/**
 * @param {Order} order as the operator saw it
 * @param {Change} change
 * @param {() => Promise<void>} refresh
 * @param {boolean} checked whether this is the second question, which a hold calls for
 */
function confirmChange(order, change, refresh, checked = false) {
  const id = order.orderId;
  const amount = change === "refund" ? refundDue(order).amount : undefined;
  const question = {
    about: t("change.about", { action: t(`change.${change}`), id }),
    action: checked ? t("change.checked") : nameOf(change, order),
    effects: checked ? [t("failure.on_hold"), t("change.check")] : effectsOf(change, order),
  };
  const closed = confirmStep(question, async () => {
    try {
      tellOfChange(order, change, await changeOrder(id, change, checked, amount));
    } catch (error) {
      const { code, field } = asFailure(error);
      if (code === "above_paid" || field === "quantity") throw invalid(undefined, t("refund.changed"));
      if (code !== "on_hold") throw error;
      void closed.then(() => confirmChange(order, change, refresh, true));
    } finally {
      void refresh();
    }
  });
}

/**
 * @param {Order} before
 * @param {Change} change
 * @param {Envelope<Order> & {retried: boolean}} reply
 */
function tellOfChange(before, change, { data: order, repeated, retried }) {
  if (change === "refund" && repeated) {
    const time = moment(order.refundTime);
    throw invalid(undefined, t(retried ? "refund.perhapsYours" : "refund.already", { time }));
  }
  const { amount } = refundDue(before);
  if (change === "refund" && amount !== 0) {
    const words = before.state === "refunding" ? "refund.completed" : "refund.now";
    toast(t(words, { id: order.orderId, amount: money(amount) }), "warn");
  } else {
    toast(t(repeated ? "change.cancelledAlready" : `cause.${change}`));
  }
}

// One order, with its history.
import { findOrders, getOrder, listSetAside } from "./api.js";
import { h, update } from "./dom.js";
import { explain } from "./failures.js";
import { follow } from "./feed.js";
import { count, moment, money, parseId } from "./format.js";
import { asFailure } from "./http.js";
import { actorName, backTo, buyerLink, saleLink, toQuery } from "./lists.js";
import { orderActions } from "./order-actions.js";
import { winTime } from "./orders.js";
import { callout, card, details, empty, heading, hint, loading, missing } from "./widgets.js";
import { t } from "./words.js";

const PAY_TYPES = /** @type {const} */ (["pay.balance", "pay.alipay", "pay.wechat"]);

/** @param {Visit} visit */
export function orderPage({ id, query, signal }) {
  const page = h("div", {}, loading());
  const top = { title: t("of.order", { id }), back: backTo("orders") };
  /** @type {Order} */
  let latest;

  /** @param {Awaited<ReturnType<typeof loadOrder>>} reading */
  function show({ order, setAside }) {
    const refusal = setAside &&
      callout("bad", t("order.setAside", { time: moment(setAside.since) }), " ", h("bdi", {}, setAside.cause));
    if (!order) {
      const won = t("order.wonAt", { time: moment(winTime({ orderId: id })) });
      return update(page, heading(top), refusal ?? empty(h("h2", {}, t("failure.order_queued")), h("p", {}, won)));
    }
    latest = order;
    return update(page,
      heading({ ...top, states: [order.state] }, ...orderActions(() => latest, refresh)),
      order.state === "queued" && (refusal ?? callout("warn", t("order.queued"))),
      h("div", { class: "board" }, card(t("order.details"), facts(order)), card(t("order.history"), story(order))));
  }

  const refresh = follow({
    load: () => loadOrder(id, parseId(query.get("userId") ?? "")),
    show,
    blank: (failure) => update(page, heading(top), empty(h("p", {}, explain(failure)))),
    gone: ({ onHold }) => update(page, missing(t(onHold ? "failure.perhaps_lost" : "failure.no_such_order"), top.back)),
    needs: "mysql",
    every: 2000,
    signal,
  });
  return page;
}

/**
 * @param {string} orderId
 * @param {Id | undefined} userId through whom a queued order can be read from Redis
 * @returns {Promise<{order?: Order, setAside?: SetAside}>} no order while its buyer is not known
 */
async function loadOrder(orderId, userId) {
  /** @param {Id | undefined} buyer */
  const findQueued = async (buyer) =>
    (buyer ? (await findOrders(toQuery({ orderId, userId: buyer, state: "queued" }))).data[0] : undefined);
  const order = await findQueued(userId) ?? await getOrder(orderId).catch((error) => {
    if (asFailure(error).code !== "order_queued") throw error;
    return undefined;
  });
  if (order && order.state !== "queued") return { order };
  const [next] = (await listSetAside(toQuery({ after: String(BigInt(orderId) - 1n), limit: 1 }))).data;
  const setAside = next?.orderId === orderId ? next : undefined;
  return { order: order ?? await findQueued(setAside?.userId), setAside };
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
    [t("order.refundingValue"), order.refundingValue !== undefined && money(order.refundingValue)],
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
        h("small", { class: "loose" }, notes.filter(Boolean).join(" · "),
          reason && " · ", reason && h("bdi", {}, reason))),
      h("time", { datetime: time }, moment(time)));
  }));
}

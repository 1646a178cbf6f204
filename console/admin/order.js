// One order, with its history.
import { changeOrder, findOrders, getOrder } from "./api.js";
import { confirmStep } from "./dialogs.js";
import { h, update } from "./dom.js";
import { explain } from "./failures.js";
import { follow } from "./feed.js";
import { invalid } from "./form.js";
import { count, moment, money, parseId } from "./format.js";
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

  /** @param {Order | undefined} order */
  function show(order) {
    if (!order) {
      const won = t("order.wonAt", { time: moment(winTime({ orderId: id })) });
      return update(page, heading(top), empty(h("h2", {}, t("failure.order_queued")), h("p", {}, won)));
    }
    const actions = (CHANGES[order.state] ?? []).map((change) => button(t(`change.${change}`),
      async () => confirmChange(id, change, refresh), { name: change, "data-scope": "orders" }));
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
  const times = /** @type {const} */ (["payBy", "payTime", "useTime", "refundTime"]);
  const payType = order.payTime ? PAY_TYPES[(order.payType ?? 0) - 1] : undefined;
  return details([
    [t("buyer"), buyerLink(order)],
    [t("field.userId"), order.subject !== String(order.userId) && String(order.userId)],
    [t("sale"), saleLink(order.voucherId)],
    [t("field.sku"), order.sku],
    [t("order.quantity"), count(order.quantity)],
    [t("order.total"), money(order.payValue)],
    [t("field.paymentId"), order.paymentId],
    [t("order.payType"), payType && t(payType)],
    [t("order.winTime"), moment(winTime(order))],
    ...times.map((name) => /** @type {[string, string?]} */ ([t(`order.${name}`), order[name] && moment(order[name])])),
  ]);
}

/** @param {Order} order */
function story({ history = [] }) {
  if (!history.length) return hint(t("order.noHistory"));
  return h("ol", { class: "hops way" }, ...history.map(({ state, time, cause, by }) => h("li", { "data-tone": state },
    h("span", {}, t(`cause.${cause}`), " ", by && h("small", {}, actorName(by))),
    h("time", { datetime: time }, moment(time)))));
}

/**
 * @param {string} id
 * @param {Change} change
 * @param {() => Promise<void>} refresh
 * @param {boolean} checked whether this is the second question, which a hold calls for
 */
function confirmChange(id, change, refresh, checked = false) {
  const name = t(`change.${change}`);
  const question = {
    about: t("change.about", { action: name, id }),
    action: checked ? t("change.checked") : name,
    effects: checked ? [t("failure.on_hold"), t("change.check")] : [t(`change.${change}Effect`)],
  };
  const closed = confirmStep(question, async () => {
    try {
      tellOfChange(id, change, await changeOrder(id, change, checked));
    } catch (error) {
      if (asFailure(error).code !== "on_hold") throw error;
      void closed.then(() => confirmChange(id, change, refresh, true));
    } finally {
      void refresh();
    }
  });
}

/**
 * @param {string} id
 * @param {Change} change
 * @param {Envelope<Order> & {retried: boolean}} reply
 */
function tellOfChange(id, change, { data: order, repeated, retried }) {
  if (change === "refund" && repeated) {
    const time = moment(order.refundTime);
    throw invalid(undefined, t(retried ? "refund.perhapsYours" : "refund.already", { time }));
  }
  if (change === "refund") toast(t("refund.now", { id, amount: money(order.payValue) }), "warn");
  else toast(t(repeated ? "change.cancelledAlready" : `cause.${change}`));
}

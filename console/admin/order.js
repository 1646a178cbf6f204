// One order, with its history.
import { changeOrder, getOrder } from "./api.js";
import { h, update } from "./dom.js";
import { follow } from "./feed.js";
import { form } from "./form.js";
import { moment, money } from "./format.js";
import { buyerLink, saleLink } from "./orders.js";
import { button, card, closeButton, details, heading, loading, missing, openDialog, toast } from "./widgets.js";
import { t } from "./words.js";

/** @typedef {"cancel" | "redeem" | "refund"} Change */

/** @type {Partial<Record<OrderState, Change[]>>} */
const CHANGES = { queued: ["cancel"], unpaid: ["cancel"], paid: ["redeem", "refund"], refunding: ["refund"] };
const PAY_TYPES = /** @type {const} */ (["pay.balance", "pay.alipay", "pay.wechat"]);

/** @param {Visit} visit */
export function orderPage({ id, signal }) {
  const page = h("div", {}, loading());
  const refresh = follow({
    load: () => getOrder(id),
    show(order) {
      const actions = (CHANGES[order.state] ?? []).map((change) =>
        button(t(`change.${change}`), async () => confirmChange(id, change, refresh), { name: change }));
      update(page,
        heading({ title: t("order.title", { id }), back: ["#/orders", t("orders")], state: order.state }, ...actions),
        h("div", { class: "live board" },
          card(t("order.details"), facts(order)), card(t("order.history"), story(order))));
    },
    gone: () => update(page, missing(t("failure.no_such_order"))),
    every: 2000,
    signal,
  });
  return page;
}

/** @param {Order} order */
function facts(order) {
  const times = /** @type {const} */ (["createTime", "payBy", "payTime", "useTime", "refundTime"]);
  const payType = order.payTime ? PAY_TYPES[(order.payType ?? 0) - 1] : undefined;
  return details([
    [t("buyer"), buyerLink(order)],
    [t("sale"), saleLink(order)],
    [t("sale.price"), money(order.payValue)],
    [t("order.paymentId"), order.paymentId],
    [t("order.payType"), payType && t(payType)],
    ...times.map((name) => /** @type {[string, string?]} */ ([t(`order.${name}`), order[name] && moment(order[name])])),
  ]);
}

/** @param {Order} order */
function story({ history = [] }) {
  if (!history.length) return h("p", { class: "hint" }, t("order.noHistory"));
  return h("ol", { class: "hops way" }, ...history.map(({ state, time, cause, by }) => {
    const actor = by === "buyer" || by === "system" ? t(`by.${by}`) : t("by.token", { name: by });
    return h("li", { "data-tone": state },
      h("span", {}, t(`cause.${cause}`), " ", h("small", {}, actor)), h("time", { datetime: time }, moment(time)));
  }));
}

/**
 * @param {string} id
 * @param {Change} change
 * @param {() => Promise<void>} refresh
 */
function confirmChange(id, change, refresh) {
  const dialog = openDialog(t(`change.${change}`), form({
    fields: [h("p", { class: "wide" }, t(`change.${change}Effect`))],
    action: t(`change.${change}`),
    cancel: closeButton(t("back")),
    async submit() {
      await changeOrder(id, change);
      dialog.close();
      toast(t(`cause.${change}`));
      await refresh();
    },
  }));
}

// Finding orders.
import { findOrders } from "./api.js";
import { h, update } from "./dom.js";
import { follow } from "./feed.js";
import { field, form } from "./form.js";
import { NOTHING, moment, money, parseId } from "./format.js";
import { badge, empty, heading, loading, pager, table } from "./widgets.js";
import { ORDER_STATES, explain, t } from "./words.js";

const PAGE_SIZE = "50";

/** @param {Visit} visit */
export function ordersPage({ query, signal }) {
  const results = h("div", { class: "live" }, loading());
  const wanted = new URLSearchParams([...query, ["limit", PAGE_SIZE]]);
  follow({
    load: () => findOrders(wanted),
    show: ({ data, next }) => update(results,
      data.length ? ordersTable(data) : empty(h("h2", {}, t("orders.none")), h("p", {}, t("orders.noneHint"))),
      pager("#/orders", query, next)),
    gone: (failure) => update(results, empty(h("p", {}, explain(failure)))),
    every: 5000,
    signal,
  });
  return h("div", {}, heading({ title: t("orders") }), h("div", { class: "card search" }, searchForm(query)), results);
}

/** @param {URLSearchParams} query */
function searchForm(query) {
  /** @type {(name: string, inputmode?: string) => HTMLInputElement} */
  const input = (name, inputmode = "numeric") => h("input", { name, inputmode, value: query.get(name) ?? "" });
  const states = ORDER_STATES.map((state) =>
    h("option", { value: state, selected: state === query.get("state") }, t(`state.${state}`)));
  return form({
    fields: [
      field(t("order.id"), input("orderId")),
      field(t("order.userId"), input("userId")),
      field(t("order.voucherId"), input("voucherId")),
      field(t("order.paymentId"), input("paymentId", "text")),
      field(t("state"), h("select", { name: "state" }, h("option", { value: "" }, t("orders.anyState")), ...states)),
    ],
    action: t("orders.find"),
    submit(entries) {
      const [orderId, userId = "", voucherId = ""] = ["orderId", "userId", "voucherId"]
        .map((name) => entries.optional(name, parseId, t("form.expectId")));
      const filters = { userId, voucherId, paymentId: entries.text("paymentId"), state: entries.text("state") };
      const search = new URLSearchParams(Object.entries(filters).filter(([, value]) => value));
      location.hash = orderId ? `#/orders/${orderId}` : `#/orders?${search}`;
    },
  });
}

/** @param {Order} order */
export const buyerLink = ({ userId }) => h("a", { href: `#/orders?userId=${userId}` }, String(userId));

/** @param {Order} order */
export const saleLink = ({ voucherId }) => h("a", { href: `#/sales/${voucherId}` }, `#${voucherId}`);

/** @param {Order[]} orders */
function ordersTable(orders) {
  return h("div", { class: "card flush" }, table(orders, [
    { label: t("order"), cell: ({ orderId }) => h("a", { class: "id", href: `#/orders/${orderId}` }, orderId) },
    { label: t("state"), cell: (order) => badge(order.state) },
    { label: t("buyer"), cell: buyerLink },
    { label: t("sale"), cell: saleLink },
    { label: t("order.createTime"), cell: (order) => moment(order.createTime) },
    { label: t("order.paymentId"), cell: (order) => h("bdi", { class: "loose" }, order.paymentId ?? NOTHING) },
    { label: t("sale.price"), cell: (order) => money(order.payValue), numeric: true },
  ]));
}

// Finding orders.
import { findOrders, getOrder } from "./api.js";
import { button } from "./buttons.js";
import { h } from "./dom.js";
import { exportOrders } from "./export.js";
import { field, folded, select } from "./form.js";
import { count, inputTime, moment, money, parseId } from "./format.js";
import { asFailure } from "./http.js";
import * as lists from "./lists.js";
import { labelOf, parseTime, zoneHint } from "./sale-fields.js";
import { badge, empty, heading, loose, table } from "./widgets.js";
import { ORDER_STATES, t } from "./words.js";

const PAGE_SIZE = 50;
const IDS = /** @type {const} */ (["orderId", "voucherId", "userId"]);
const TEXTS = /** @type {const} */ (["subject", "paymentId", "sku", "campaign", "state"]);
const TIMES = /** @type {const} */ (["wonFrom", "wonTo"]);
const ID_EPOCH_MS = Date.UTC(2022, 0, 1);
const OWN_SERIAL_BIT = 1n << 31n;

/** @param {Visit} visit */
export function ordersPage({ query, signal }) {
  lists.rememberPlace("orders");
  const filters = lists.pick(query, [...IDS, ...TEXTS, ...TIMES]);
  const results = lists.liveRegion({
    load: () => loadOrders(filters, query),
    view: ({ rows, links, onItsWay }) => [rows.length ? lists.sheet(ordersTable(rows)) : nothing(onItsWay), links],
    every: 5000,
    signal,
  });
  return h("div", {},
    heading({ title: t("orders") },
      h("a", { class: "button", href: "#/buyer" }, t("buyer.find")), button(t("export"), () => exportOrders(filters))),
    search(filters), results.element);
}

/**
 * The address names the page by its neighbour: `olderThan` or `newerThan` an id. The second is read oldest first,
 * and turned round. One row more than is shown tells whether the list goes on.
 * @param {Record<string, string>} filters
 * @param {URLSearchParams} query
 */
async function loadOrders(filters, query) {
  const [olderThan, newerThan] = [query.get("olderThan"), query.get("newerThan")];
  const order = newerThan ? "oldest" : "newest";
  const after = newerThan ?? olderThan;
  const { data } = await findOrders(lists.toQuery({ ...filters, order, after, limit: PAGE_SIZE + 1 }));
  const rows = data.slice(0, PAGE_SIZE);
  if (newerThan) rows.reverse();
  const goesOn = data.length > PAGE_SIZE;
  const [newer, older] = newerThan ? [goesOn, newerThan !== "0"] : [Boolean(olderThan), goesOn];
  const to = (page = {}) => lists.address("/orders", { ...filters, ...page });
  const links = lists.pager([
    [t("page.newest"), (newer || (!rows.length && Boolean(newerThan))) && to()],
    [t("page.newer"), newer && rows[0] && to({ newerThan: rows[0].orderId })],
    [t("page.older"), older && rows[0] && to({ olderThan: rows.at(-1)?.orderId })],
    [t("page.oldest"), older && to({ newerThan: "0" })],
  ]);
  const { orderId, ...others } = filters;
  const byIdAlone = !rows.length && orderId && !Object.values(others).some(Boolean);
  return { rows, links, onItsWay: byIdAlone && await mayBeQueued(orderId) ? orderId : undefined };
}

/** @param {string} orderId */
function mayBeQueued(orderId) {
  return getOrder(orderId).then(() => true, (error) => asFailure(error).code === "order_queued");
}

/** @param {string} [onItsWay] */
function nothing(onItsWay) {
  return onItsWay
    ? empty(h("h2", {}, t("failure.order_queued")), lists.orderLink(onItsWay))
    : empty(h("h2", {}, t("orders.none")), h("p", {}, t("orders.noneHint")));
}

/** @param {Record<string, string>} filters */
function search(filters) {
  /** @type {(name: string, inputmode?: string) => HTMLElement} */
  const input = (name, inputmode) => field(labelOf(name), h("input", { name, inputmode, value: filters[name] }));
  const times = TIMES.map((name) => field(t(`field.${name}`),
    h("input", { name, type: "datetime-local", step: 1, value: filters[name] && inputTime(filters[name]) }),
    { hint: zoneHint() }));
  /** @type {[string, string][]} */
  const states = ORDER_STATES.map((state) => [state, t(`state.${state}`)]);
  return lists.searchCard({
    path: "/orders",
    fields: [
      input("orderId", "numeric"),
      input("subject"),
      input("voucherId", "numeric"),
      field(t("state"), select("state", [["", t("any")], ...states], filters.state)),
      folded(t("orders.moreFilters"),
        ["paymentId", "sku", "campaign", "userId", ...TIMES].some((name) => filters[name]),
        input("paymentId"), input("sku"), input("campaign"), input("userId", "numeric"), ...times),
    ],
    read: (entries) => Object.fromEntries([
      ...IDS.map((name) => [name, entries.optional(name, parseId, t("form.expectId"))]),
      ...TEXTS.map((name) => [name, entries.text(name)]),
      ...TIMES.map((name) => [name, entries.optional(name, parseTime, t("form.expectTime"))]),
    ]),
    filtered: Object.values(filters).some(Boolean),
  });
}

/**
 * As `wonFrom` and `wonTo` have it. An id of ours holds the second of its win, while `createTime` becomes the time of
 * storing. The Java app's ids are off by the offset of its zone.
 * @param {{orderId: string, createTime?: string}} order
 */
export function winTime({ orderId, createTime }) {
  const id = BigInt(orderId);
  return id & OWN_SERIAL_BIT || !createTime ? ID_EPOCH_MS + Number(id >> 32n) * 1000 : createTime;
}

/** @param {Order} order */
function totalCell({ state, payValue, refundedValue }) {
  const goesWithoutSaying = refundedValue === (state === "refunded" ? payValue : 0);
  return h("div", {}, money(payValue),
    !goesWithoutSaying && h("div", {}, h("small", {}, t("order.lessRefunded", { amount: money(refundedValue) }))));
}

/** @param {Order[]} orders */
export function ordersTable(orders, { withBuyer = true } = {}) {
  /** @type {{label: string, cell: (order: Order) => HTMLElement}} */
  const buyer = { label: t("buyer"), cell: (order) => h("span", { class: "loose" }, lists.buyerLink(order)) };
  return table(orders, [
    {
      label: t("order"),
      cell: ({ orderId, state, userId }) => lists.orderLink(orderId, state === "queued" ? userId : undefined),
    },
    { label: t("state"), cell: (order) => badge(order.state) },
    ...(withBuyer ? [buyer] : []),
    {
      label: t("sale"),
      cell: ({ voucherId, sku }) => h("span", { class: "tags" }, lists.saleLink(voucherId), sku && h("bdi", {}, sku)),
    },
    { label: t("order.winTime"), cell: (order) => moment(winTime(order)) },
    { label: t("field.paymentId"), cell: (order) => loose(order.paymentId) },
    { label: t("order.quantity"), cell: (order) => count(order.quantity), numeric: true },
    { label: t("order.total"), cell: totalCell, numeric: true },
  ]);
}

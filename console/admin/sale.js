// The live page of one sale.
import { getActivity, getSale } from "./api.js";
import { activityCharts } from "./charts.js";
import { h, update } from "./dom.js";
import { follow } from "./feed.js";
import { count, duration, milliseconds, money, period } from "./format.js";
import { saleActions } from "./sale-actions.js";
import { StockLog, summarize } from "./series.js";
import { card, heading, loading, meter, missing } from "./widgets.js";
import { ORDER_STATES, t } from "./words.js";

const SPANS = [60, 300, 900, 3600];
let span = 60; // Seconds on the charts; kept from one sale to the next.

/** @param {Visit} visit */
export function salePage({ id, signal }) {
  const top = h("div", {}, loading());
  const saleTiles = h("div", { class: "tile-pair" });
  const activityTiles = h("div", { class: "tile-pair" }, ...trafficTiles());
  const backlog = h("div");
  const orders = h("div");
  const charts = activityCharts(signal);
  const stockLog = new StockLog();
  const page = h("div", {}, top, h("div", { class: "live board" },
    h("div", { class: "tiles" }, saleTiles, activityTiles),
    h("div", { class: "board-bar" }, h("p", {}, t("activity.allGateways")), spanPicker(() => refreshActivity())),
    ...charts.cards,
    card(t("backlog"), backlog),
    card(t("orders.byState"), orders)));

  /**
   * Read with the sale, and waiting for the server's time to be logged. Logged once, so that it is never stale.
   * @type {number | undefined}
   */
  let stock;
  const gone = () => page.replaceChildren(missing(t("failure.no_such_sale")));

  // Two feeds, because the activity needs only Redis: the charts go on while MySQL is down.
  const refreshSale = follow({
    load: () => getSale(id),
    show(sale) {
      stock = sale.loaded ? sale.stock : undefined;
      const shouldSell = !["ended", "delisted"].includes(sale.state);
      update(top, saleHeading(sale, saleActions(sale, refreshSale)), shouldSell && !sale.loaded &&
        h("p", { class: "callout", "data-tone": "warn" }, t("sale.notLoaded")));
      update(saleTiles, ...stockTiles(sale));
      update(orders, ...ordersByState(sale));
    },
    gone,
    signal,
  });
  const refreshActivity = follow({
    load: () => getActivity(id, span),
    show(activity) {
      if (stock !== undefined) stockLog.note(activity.serverTime, stock);
      stock = undefined;
      const series = summarize(activity, span, stockLog);
      charts.show(series);
      update(activityTiles, ...trafficTiles(series));
      update(backlog, ...hops(activity.backlog));
    },
    gone,
    signal,
  });
  return page;
}

/**
 * @param {Sale} sale
 * @param {HTMLElement[]} actions
 */
function saleHeading(sale, actions) {
  const payWithin = sale.payWithin ? t("sale.payWithin", { time: duration(sale.payWithin) }) : undefined;
  const facts = [`#${sale.id}`, money(sale.payValue), period(sale), payWithin];
  return heading({ title: sale.title, back: ["#/", t("sales")], state: sale.state, facts }, ...actions);
}

/**
 * @param {string} label
 * @param {string} value
 * @param {string} note
 */
function tile(label, value, note) {
  return h("div", { class: "card tile", role: "group", "aria-label": label },
    h("span", {}, label), h("strong", {}, value), h("small", {}, note));
}

/** @param {Sale} sale */
function stockTiles({ loaded, stock, total, stored, queued }) {
  return [
    tile(t("sale.stock"), count(loaded ? stock : undefined), t("sale.ofTotal", { total: count(total) })),
    tile(t("sale.sold"), count(stored + queued), t("sale.storedCount", { stored: count(stored) })),
  ];
}

/** @param {import("./series.js").Series} [series] */
function trafficTiles(series) {
  const note = t("activity.inLast", { time: duration(span) });
  return [
    tile(t("activity.peak"), count(series?.peak), note),
    tile(t("activity.worst"), milliseconds(series?.worstP99), note),
  ];
}

/** @param {() => unknown} changed */
function spanPicker(changed) {
  const choices = SPANS.map((seconds) => {
    function onchange() {
      span = seconds;
      changed();
    }
    return h("label", {}, h("input", { type: "radio", name: "span", checked: seconds === span, onchange }),
      duration(seconds));
  });
  return h("div", { class: "segments", role: "radiogroup", "aria-label": t("activity.span") }, ...choices);
}

/** @param {Activity["backlog"]} backlog */
function hops(backlog) {
  /** @param {keyof Activity["backlog"]} name */
  function hop(name) {
    const waiting = backlog[name];
    const occupied = name === "parked" ? "bad" : "queued";
    const server = name === "queue" || name === "parked" ? "RabbitMQ" : "MySQL";
    const [tone, note] = waiting === undefined
      ? ["warn", t("backlog.unknown", { server })]
      : [waiting ? occupied : "good", t(`backlog.${name}Unit`)];
    return h("li", { "data-tone": tone },
      h("span", {}, t(`backlog.${name}`), " ", h("small", {}, note)), h("strong", {}, count(waiting)));
  }
  return [
    h("ol", { class: "hops way" }, hop("outbox"), hop("queue"), hop("queued")),
    h("ul", { class: "hops" }, hop("owed"), hop("parked")),
  ];
}

/** @param {Sale} sale */
function ordersByState({ id, orders, queued }) {
  const counts = { ...orders, queued };
  return [
    meter(ORDER_STATES.map((state) => [state, counts[state] ?? 0])),
    h("ul", { class: "states" }, ...ORDER_STATES.map((state) => {
      // Queued orders are not in MySQL yet, so there is no list of them.
      const href = state !== "queued" && `#/orders?voucherId=${id}&state=${state}`;
      return h("li", { "data-tone": state, class: !counts[state] && "zero" },
        h("a", { href }, h("span", { class: "dot" }, t(`state.${state}`)), " ",
          h("strong", {}, count(counts[state] ?? 0))));
    })),
  ];
}

// The live page of one sale.
import { getActivity, getSale } from "./api.js";
import { activityCharts } from "./charts.js";
import { h, update } from "./dom.js";
import { follow } from "./feed.js";
import { count, duration, milliseconds, money, period } from "./format.js";
import { address, backTo, campaignLink } from "./lists.js";
import { rareActions, saleActions } from "./sale-actions.js";
import { SALE_FIELDS, isChosen, labelOf, showValue } from "./sale-fields.js";
import { StockLog, summarize } from "./series.js";
import { isKnown, statesOf } from "./standing.js";
import { STORE_NAMES, isDown, serviceStatus, statusNews } from "./status.js";
import { callout, card, details, heading, meter, missing, occupy, tile } from "./widgets.js";
import { ORDER_STATES, t } from "./words.js";

const SPANS = [60, 300, 900, 3600];
const SWITCH_REST_MS = 800;
let span = 60; // Seconds on the charts; kept from one sale to the next.

/** @param {Visit} visit */
export function salePage({ id, signal }) {
  const [top, backlog, orders, terms] = [h("div"), h("div"), h("div"), h("div")];
  const saleTiles = h("div", { class: "tile-pair" });
  const activityTiles = h("div", { class: "tile-pair" });
  const charts = activityCharts(signal);
  const stockLog = new StockLog();
  const termsCard = card(t("sale.terms"), terms);
  termsCard.classList.add("wide");
  const page = h("div", {}, top, h("div", { class: "board" },
    h("div", { class: "tiles" }, saleTiles, activityTiles),
    h("div", { class: "board-bar" }, h("p", {}, t("activity.allGateways")), spanPicker(() => refreshActivity())),
    ...charts.cards,
    card(t("backlog"), backlog),
    card(t("orders.byState"), orders),
    termsCard));

  /** @type {Partial<Sale>} */
  let sale = {};
  /** @type {Activity | undefined} */
  let activity;
  /** @type {import("./series.js").Series | undefined} */
  let series;

  function draw() {
    const label = top.querySelector("[name=switch]")?.textContent;
    update(top, ...header(id, sale, refresh));
    // A press that comes just after Pause has turned into Resume, or the reverse, was meant for the old label.
    const control = top.querySelector("[name=switch]");
    if (label && control && control.textContent !== label) setTimeout(occupy(control), SWITCH_REST_MS);

    update(saleTiles, ...stockTiles(sale, activity));
    update(activityTiles, ...trafficTiles(isDown("redis") ? undefined : series));
    update(backlog, ...hops(sale, activity));
    update(orders, ...ordersByState(id, sale));
    if (isWhole(sale)) update(terms, termsOf(sale), h("div", { class: "actions" }, ...rareActions(sale, refresh)));
  }

  /** @type {import("./sale-actions.js").Refresh} */
  function refresh(known = {}) {
    sale = isWhole(known) ? known : { ...sale, ...known };
    draw();
    void refreshSale();
  }

  // Two feeds, because the activity needs only Redis: the stock and the charts go on while MySQL is down.
  const refreshSale = follow({
    load: () => getSale(id),
    show(loaded) {
      sale = loaded;
      draw();
    },
    gone: () => page.replaceChildren(missing(t("failure.no_such_sale"), backTo("sales"))),
    needs: "mysql",
    signal,
  });
  const refreshActivity = follow({
    load: () => getActivity(id, span),
    show(loaded) {
      activity = loaded;
      if (loaded.stock !== undefined) stockLog.note(loaded.serverTime, loaded.stock);
      series = summarize(loaded, span, stockLog);
      if (top.isConnected) charts.show(series);
      draw();
    },
    gone() {},
    needs: "redis",
    signal,
  });
  statusNews.addEventListener("change", draw, { signal });
  draw();
  return page;
}

/**
 * @param {Partial<Sale>} sale
 * @returns {sale is Sale}
 */
function isWhole(sale) {
  return sale.title !== undefined;
}

/**
 * @param {Id} id
 * @param {Partial<Sale>} sale
 * @param {import("./sale-actions.js").Refresh} refresh
 */
function header(id, sale, refresh) {
  const whole = isWhole(sale);
  const prices = { price: money(sale.payValue), worth: money(sale.actualValue) };
  const payWithin = sale.payWithin ? t("sale.payWithin", { time: duration(sale.payWithin) }) : undefined;
  const facts = whole ? [`#${id}`, t("sale.priceAndWorth", prices), period(sale), payWithin] : [];
  const over = sale.state === "ended" || sale.state === "delisted" || sale.state === "called_off";
  const unloaded = whole && !sale.loaded && !isDown("redis") && !over;
  // Nothing is offered in the moment before the sale has loaded, unless MySQL is known to keep it from loading.
  const actions = whole || isDown("mysql") ? saleActions(id, sale, refresh) : [];
  return [
    heading({ title: sale.title ?? t("sale.numbered", { id }), back: backTo("sales"), states: statesOf(sale), facts },
      ...actions),
    whole && relatedLinks(sale),
    unloaded && callout("warn", t("sale.notLoaded")),
    sale.state === "called_off" && callout("warn", t("sale.calledOff")),
    sale.retired && callout("warn", t("failure.retired")),
    whole && sale.payValue > sale.actualValue && callout("warn", t("doubt.price", prices)),
  ];
}

/** @param {Sale} sale */
function relatedLinks({ id, campaign, waitList, waiting, drawTime }) {
  const line = t(drawTime ? "line.withDraw" : "line");
  return h("p", { class: "related" },
    h("a", { href: address("/orders", { voucherId: id }) }, t("sale.orders")),
    (waitList || Boolean(waiting)) &&
      h("a", { href: `#/sales/${id}/line` }, line, " ", waiting !== undefined && h("strong", {}, count(waiting))),
    campaign && h("a", { href: address("/campaign", { name: campaign }) }, t("sale.sizes")),
    h("a", { href: address("/log", { voucherId: id }) }, t("sale.log")));
}

/** @param {Sale} sale */
function termsOf(sale) {
  const shown = SALE_FIELDS.filter((each) => !["title", "stock"].includes(each.name) && isChosen(each, sale));
  const list = details(shown.map(({ name }) => [
    labelOf(name),
    name === "campaign" ? campaignLink(String(sale.campaign)) : h("bdi", {}, showValue(name, sale[name])),
  ]));
  list.classList.add("columns");
  return list;
}

/**
 * @param {Partial<Sale>} sale
 * @param {Activity | undefined} activity
 */
function stockTiles(sale, activity) {
  const { total, stored = 0, queued = 0 } = sale;
  const current = isKnown(sale) && !isDown("mysql");
  const stock = current ? sale.stock : isDown("mysql") && !isDown("redis") ? activity?.stock : undefined;
  return [
    tile(t("sale.stock"), count(stock), total === undefined ? "" : t("sale.ofTotal", { total: count(total) })),
    tile(t("sale.sold"), count(current ? stored + queued : undefined),
      isWhole(sale) && !isDown("mysql") ? t("sale.storedCount", { stored: count(stored) }) : ""),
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

/**
 * @param {Partial<Sale>} sale
 * @param {Activity | undefined} activity
 */
function hops(sale, activity) {
  /**
   * @param {"outbox" | "queue" | "queued" | "owed" | "parked"} name
   * @param {number | undefined} figure
   * @param {Store[]} sources
   */
  function hop(name, figure, ...sources) {
    const silent = sources.find(isDown);
    const waiting = silent ? undefined : figure;
    const occupied = name === "parked" ? "bad" : "queued";
    const note = silent ? t("backlog.unknown", { server: STORE_NAMES[silent] }) : t(`backlog.${name}Unit`);
    return h("li", { "data-tone": waiting === undefined ? "warn" : waiting ? occupied : "good" },
      h("span", {}, t(`backlog.${name}`), " ", h("small", {}, note)), h("strong", {}, count(waiting)));
  }
  const { queue, parked } = serviceStatus();
  return [
    h("ol", { class: "hops way" },
      hop("outbox", activity?.backlog.outbox, "redis"),
      hop("queue", queue, "rabbitmq"),
      hop("queued", isKnown(sale) ? sale.queued : undefined, "mysql", "redis")),
    h("ul", { class: "hops" }, hop("owed", sale.owed, "mysql"), hop("parked", parked, "rabbitmq")),
  ];
}

/**
 * @param {Id} id
 * @param {Partial<Sale>} sale
 */
function ordersByState(id, sale) {
  /** @type {Partial<Record<OrderState, number>>} */
  const counts = isDown("mysql") ? {} : { ...sale.orders, queued: isKnown(sale) ? sale.orders?.queued : undefined };
  return [
    meter(ORDER_STATES.map((state) => [state, counts[state] ?? 0])),
    h("ul", { class: "states" }, ...ORDER_STATES.map((state) => {
      // Queued orders are not in MySQL yet, so there is no list of them.
      const href = state !== "queued" && address("/orders", { voucherId: id, state });
      return h("li", { "data-tone": state, class: !counts[state] && "zero" },
        h("a", { href }, h("span", { class: "dot" }, t(`state.${state}`)), " ", h("strong", {}, count(counts[state]))));
    })),
  ];
}

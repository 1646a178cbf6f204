// The live page of one sale.
import { getActivity, getSale } from "./api.js";
import { activityCharts } from "./charts.js";
import { h, update } from "./dom.js";
import { follow } from "./feed.js";
import { NOTHING, count, duration, milliseconds, money, period, zone } from "./format.js";
import { address, backTo, campaignLink } from "./lists.js";
import { moneyCard } from "./money-card.js";
import { rest } from "./presses.js";
import { rareActions, saleActions } from "./sale-actions.js";
import { SALE_FIELDS, isChosen, labelOf, showValue } from "./sale-fields.js";
import { StockLog, summarize } from "./series.js";
import { isKnown, isOver, soldOf, statesOf, waitingOf } from "./standing.js";
import { STORE_NAMES, isDown, serviceStatus, statusNews } from "./status.js";
import { callout, card, details, heading, hint, meter, missing, tile } from "./widgets.js";
import { ORDER_STATES, t } from "./words.js";

const SPANS = [60, 300, 900, 3600];
let span = 60; // Seconds on the charts; kept from one sale to the next.

/** @param {Visit} visit */
export function salePage({ id, signal }) {
  const [top, backlog, orders, terms] = [h("div"), h("div"), h("div"), h("div")];
  const saleTiles = h("div", { class: "tile-pair" });
  const activityTiles = h("div", { class: "tile-pair" });
  const takings = h("div", { class: "wide" });
  const charts = activityCharts(signal);
  const stockLog = new StockLog();
  const termsCard = card(t("sale.terms"), terms);
  termsCard.classList.add("wide");
  const page = h("div", {}, top, h("div", { class: "board" },
    h("div", { class: "tiles" }, saleTiles, activityTiles),
    takings,
    h("div", { class: "board-bar" },
      h("p", {}, t("activity.allGateways", { zone: zone() })), spanPicker(() => refreshActivity())),
    ...charts.cards,
    card(t("backlog"), backlog),
    card(t("orders.byState"), orders),
    termsCard));

  // Each reading is there only while it is live.
  /** @type {Sale | undefined} */
  let stored;
  /** @type {Activity | undefined} */
  let activity;
  /** @type {import("./series.js").Series | undefined} */
  let series;
  /** @type {Seen} */
  const seen = { exists: false, unread: false };

  function draw() {
    // The activity needs only Redis, so the state, the stock and the line go on while MySQL is away.
    const { state, stock, waiting } = (seen.unread && activity) || {};
    const sale = stored ?? { state, stock, waiting, paused: state === "paused", loaded: state !== undefined };
    const label = top.querySelector("[name=switch]")?.textContent;
    update(top, ...header(id, sale, seen, refresh),
      seen.unread && activity && !state && callout("warn", t("sale.notInRedis", { id })));
    // A press that comes just after Pause has turned into Resume, or the reverse, was meant for the old label.
    const control = top.querySelector("[name=switch]");
    if (label && control && control.textContent !== label) rest(control);

    update(saleTiles, ...stockTiles(sale));
    update(activityTiles, ...trafficTiles(series));
    update(takings, moneyCard(stored?.takings, stored ? [stored] : [], { voucherId: id }));
    update(backlog, ...hops(sale, activity));
    update(orders, ...ordersByState(id, sale));
    update(terms, stored ? termsOf(stored) : hint(NOTHING),
      stored && h("div", { class: "actions" }, ...rareActions(stored, refresh)));
  }

  const refresh = () => (seen.unread ? refreshActivity() : refreshSale());

  const refreshSale = follow({
    load: () => getSale(id),
    show(sale) {
      stored = sale;
      Object.assign(seen, { title: sale.title, exists: true, unread: false });
      draw();
    },
    blank() {
      [stored, seen.unread] = [undefined, true];
      draw();
    },
    gone: () => page.replaceChildren(missing(t("failure.no_such_sale"), backTo("sales"))),
    needs: "mysql",
    signal,
  });

  /** @param {Activity} [loaded] */
  function showActivity(loaded) {
    activity = loaded;
    seen.exists ||= loaded?.state !== undefined;
    if (loaded?.stock !== undefined) stockLog.note(loaded.serverTime, loaded.stock);
    series = loaded && summarize(loaded, span, stockLog);
    if (top.isConnected) charts.show(series);
    draw();
  }
  const refreshActivity = follow({
    load: () => getActivity(id, span),
    show: showActivity,
    blank: () => showActivity(),
    gone() {},
    needs: "redis",
    signal,
  });
  statusNews.addEventListener("change", draw, { signal });
  draw();
  return page;
}

/**
 * What outlasts a reading.
 * @typedef {object} Seen
 * @property {string} [title]
 * @property {boolean} exists either store has shown the sale
 * @property {boolean} unread MySQL's part could not be read, which is not the same as not yet
 */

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
 * @param {Seen} seen
 * @param {import("./sale-actions.js").Refresh} refresh
 */
function header(id, sale, { title = t("of.sale", { id }), exists, unread }, refresh) {
  const whole = isWhole(sale);
  const prices = { price: money(sale.payValue), worth: money(sale.actualValue) };
  const payWithin = sale.payWithin ? t("sale.payWithin", { time: duration(sale.payWithin) }) : undefined;
  const waiting = !whole && sale.waiting !== undefined && t("line.length", { count: count(sale.waiting) });
  const facts = whole ? [`#${id}`, t("sale.priceAndWorth", prices), period(sale), payWithin] : [`#${id}`, waiting];
  const unloaded = whole && !sale.loaded && !isDown("redis") && !isOver(sale);
  const states = whole || unread ? statesOf(sale) : [];
  return [
    heading({ title, back: backTo("sales"), states, facts },
      ...(whole || (unread && exists) ? saleActions(id, sale, refresh) : [])),
    whole && relatedLinks(sale),
    unloaded && callout("warn", t("sale.notLoaded")),
    sale.state === "called_off" && callout("warn", t("sale.calledOff"), " ", Boolean(sale.orders?.refunding) &&
      h("a", { href: address("/orders", { voucherId: id, state: "refunding" }) },
        t("sale.toRefund", { count: count(sale.orders?.refunding) }))),
    sale.retired && callout("warn", t("failure.retired")),
    whole && sale.payValue > sale.actualValue && callout("warn", t("doubt.price", prices)),
  ];
}

/** @param {Sale} sale */
function relatedLinks(sale) {
  const { id, campaign, waitList, waiting, drawTime } = sale;
  const line = t(drawTime ? "line.withDraw" : "line");
  return h("p", { class: "related" },
    h("a", { href: address("/orders", { voucherId: id }) }, t("sale.orders")),
    (waitList || Boolean(waiting)) &&
      h("a", { href: `#/sales/${id}/line` }, line, " ", h("strong", {}, count(waitingOf(sale)))),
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

/** @param {Partial<Sale>} sale */
function stockTiles(sale) {
  const whole = isWhole(sale);
  return [
    tile(t("sale.stock"), count(isKnown(sale) ? sale.stock : undefined),
      whole ? t("sale.ofTotal", { total: count(sale.total) }) : ""),
    tile(t("sale.sold"), count(whole ? soldOf(sale) : undefined),
      whole ? t("sale.storedCount", { stored: count(sale.stored) }) : ""),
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
  const counts = { ...sale.orders, queued: isKnown(sale) ? sale.orders?.queued : undefined };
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

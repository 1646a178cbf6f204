// What the demo page looks like in a given state.
import { h } from "/console/dom.js";
import { count, money } from "/console/format.js";
import { badge, meter } from "/console/widgets.js";
import { t as shared } from "/console/words.js";
import { refusalText, t } from "./demo-words.js";

/**
 * @typedef {object} State
 * @property {string} sale
 * @property {number} now on the server's clock
 * @property {boolean} missing
 * @property {boolean} stale
 * @property {Offer} [offer]
 * @property {Order} [order]
 * @property {string} [refusal]
 * @property {number} crowdSize
 * @property {boolean} sending
 * @property {import("./crowd.js").Progress} [crowd]
 * @property {string} [crowdFault]
 */

/**
 * @typedef {Record<"buy" | "pay" | "cancel" | "switchBuyer" | "sendCrowd", () => unknown>
 *   & {resize: (size: number) => void}} Actions
 */

const CROWD_SIZES = [100, 1000, 2000];
const CROWD_OUTCOMES = /** @type {const} */ ([
  "won", "sold_out", "duplicate", "paused", "not_started", "ended", "no_such_sale", "not_eligible", "draw_pending",
]);

/**
 * @param {string} sale
 * @param {HTMLElement} language
 */
export function bar(sale, language) {
  return h("div", {},
    h("span", { class: "brand" },
      h("img", { src: "/console/logo.svg", alt: "" }), "seckill", h("small", {}, t("demo"))),
    h("a", { href: sale ? `/console/#/sales/${sale}` : "/console/", target: "_blank" }, t("console")),
    language);
}

/** @param {string} sale the one that was not found, if any */
export function chooser(sale) {
  return h("form", { class: "card chooser" },
    h("h1", {}, sale ? shared("failure.no_such_sale") : t("choose")),
    h("p", { class: "hint" }, t("choose.hint")),
    h("div", { class: "row" },
      h("input", { name: "sale", inputmode: "numeric", required: true, "aria-label": shared("order.voucherId") }),
      h("button", { class: "primary" }, t("choose.open"))));
}

/**
 * @param {State} state
 * @param {Actions} actions
 */
export function shopFront(state, actions) {
  const { offer, stale } = state;
  return h("div", { class: "shop" },
    h("div", { role: "alert" }, stale && h("p", { class: "callout", "data-tone": "warn" }, t("stale"))),
    offer && h("section", { class: "card ticket" }, face(offer, state.now), counter(offer, state, actions)),
    offer && crowdCard(state, actions));
}

/**
 * @param {Offer} offer
 * @param {number} now
 */
function face({ title, subTitle, payValue, actualValue, beginTime, endTime }, now) {
  const early = now < Date.parse(beginTime);
  const left = Date.parse(early ? beginTime : endTime) - now;
  return h("div", { class: "face" },
    h("h1", { dir: "auto" }, title),
    h("p", { dir: "auto" }, subTitle),
    h("div", { class: "deal" },
      h("p", { class: "price" }, h("strong", {}, money(payValue)),
        actualValue > payValue && h("s", {}, money(actualValue))),
      left > 0 && h("p", { class: "countdown" }, t(early ? "startsIn" : "endsIn"), " ", countdown(left))));
}

/** @param {number} milliseconds */
function countdown(milliseconds) {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  const days = Math.floor(seconds / 86_400);
  const time = new Date(seconds * 1000).toISOString().slice(11, 19);
  return h("strong", { role: "timer" }, days ? t("days", { days, time }) : time);
}

/**
 * @param {Offer} offer
 * @param {State} state
 * @param {Actions} actions
 */
function counter(offer, { order, refusal, now }, actions) {
  // The button opens on the server's second, not at the next poll.
  const phase = offer.state === "not_started" && now >= Date.parse(offer.beginTime) ? "open" : offer.state;
  const unpaid = order && ["queued", "unpaid"].includes(order.state);
  const holding = order && ["paid", "redeemed", "refunding"].includes(order.state);

  /** @type {(name: "buy" | "pay" | "switchBuyer", label: string) => HTMLButtonElement} */
  const main = (name, label) => h("button", { name, class: "primary", onclick: actions[name] }, label);
  let button = h("button", { "aria-disabled": "true" }, shared(`state.${phase}`));
  if (unpaid) button = main("pay", t("pay", { price: money(order.payValue ?? offer.payValue) }));
  else if (holding) button = main("switchBuyer", t("switchBuyer"));
  else if (phase === "open") button = main("buy", t("buy"));

  return h("div", { class: "counter" },
    h("div", { class: "row" }, badge(phase), h("strong", {}, t("left", { stock: count(offer.stock) }))),
    h("div", { role: "status" },
      order && h("div", { class: "order" },
        h("div", { class: "row" }, h("span", {}, shared("order.title", { id: order.orderId })), badge(order.state)),
        h("p", { class: "hint" }, t(`order.${order.state}`))),
      refusal && h("p", { class: "callout", "data-tone": "warn" }, refusalText(refusal))),
    h("div", { class: "buttons" }, button, unpaid && h("button", { onclick: actions.cancel }, shared("change.cancel"))),
    unpaid && order.payBy &&
      h("p", { class: "hint due" }, t("payWithin"), " ", countdown(Date.parse(order.payBy) - now)),
    offer.rules && h("p", { class: "hint rules", dir: "auto" }, offer.rules));
}

/**
 * @param {State} state
 * @param {Actions} actions
 */
function crowdCard({ crowd, crowdSize, sending, crowdFault }, actions) {
  /** @param {Event} event */
  const onchange = ({ target }) => target instanceof HTMLSelectElement && actions.resize(Number(target.value));
  const seen = CROWD_OUTCOMES.filter((outcome) => crowd?.outcomes[outcome]);
  return h("section", { class: "card crowd" },
    h("h2", {}, t("crowd")),
    h("p", { class: "hint" }, t("crowd.hint")),
    h("div", { class: "row" },
      h("select", { "aria-label": t("crowd.size"), onchange }, ...CROWD_SIZES.map((size) =>
        h("option", { value: size, selected: size === crowdSize }, t("crowd.buyers", { size: count(size) })))),
      h("button", { onclick: actions.sendCrowd }, t(sending ? "crowd.sending" : "crowd.send"))),
    crowd && meter([["stock", crowd.done], ["none", crowd.size - crowd.done]]),
    crowd && h("ul", { class: "legend" }, ...seen.map((outcome) => h("li", { class: "dot", "data-tone": outcome },
      shared(`outcome.${outcome}`), " ", h("strong", {}, count(crowd.outcomes[outcome]))))),
    crowdFault && h("p", { class: "callout", "data-tone": "warn" }, refusalText(crowdFault)));
}

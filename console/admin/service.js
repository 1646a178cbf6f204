// The service as a whole: its stores, webhooks, what is stuck, and what `doctor` finds.
import { listParked, listSetAside, listWebhooks } from "./api.js";
import { attemptNews } from "./attempts.js";
import { button } from "./buttons.js";
import { siftParked } from "./changes.js";
import { confirmStep } from "./dialogs.js";
import { doctorSection } from "./doctor.js";
import { h, update } from "./dom.js";
import { explain } from "./failures.js";
import { NOTHING, count, moment } from "./format.js";
import { asFailure } from "./http.js";
import { locale } from "./language.js";
import { buyerLink, liveRegion, loadPage, orderLink, saleLink } from "./lists.js";
import { STORES, STORE_NAMES, serviceStatus, statusNews } from "./status.js";
import { badge, callout, heading, hint, loading, loose, section, table } from "./widgets.js";
import { t } from "./words.js";

/** @typedef {import("./dom.js").Child} Child */

/** @param {Visit} visit */
export function servicePage({ query, signal }) {
  const webhooks = liveRegion({ load: listWebhooks, view: webhookView, signal });
  const setAside = liveRegion({
    load: () => loadPage({ load: listSetAside, path: "/service", filters: {}, query, size: 20 }),
    view: ({ rows, links }) =>
      (rows.length ? [hint(t("setAside.hint")), setAsideTable(rows), links] : [hint(t("none"))]),
    signal,
  });
  return h("div", {},
    heading({ title: t("service") }, h("a", { class: "button", href: "#/recovery" }, t("recovery"))),
    h("div", { class: "stack" },
      stores(signal),
      section(t("winsTold"), winsTold(signal)),
      section(t("webhooks"), webhooks.element),
      section(t("setAside"), setAside.element),
      parkedSection(signal),
      doctorSection()));
}

/** @param {AbortSignal} signal */
function stores(signal) {
  const list = h("ul", { class: "stores" });
  const draw = () => update(list, ...STORES.map((store) => {
    const answers = serviceStatus()[store];
    const state = answers === undefined ? "unknown" : answers ? "ok" : "failing";
    return h("li", { class: "card" }, h("strong", {}, STORE_NAMES[store]), " ", badge(state));
  }));
  statusNews.addEventListener("change", draw, { signal });
  draw();
  return list;
}

/** @param {AbortSignal} signal */
function winsTold(signal) {
  const content = h("div", { class: "stack" });
  const draw = () => {
    const told = serviceStatus().winsTold;
    if (!told) return update(content, hint(NOTHING));
    return update(content,
      callout(told.when === "never" ? "bad" : "good", t(`winsTold.${told.when}`)), hint(t(`winsTold.${told.reason}`)));
  };
  statusNews.addEventListener("change", draw, { signal });
  draw();
  return content;
}

/** @param {Webhook[]} webhooks */
function webhookView(webhooks) {
  if (!webhooks.length) return [hint(t("webhooks.none"))];
  /** @param {number} seconds */
  const age = (seconds) => seconds.toLocaleString(locale(), { style: "unit", unit: "second" });
  return [
    table(webhooks, [
      { label: t("webhooks.name"), cell: ({ name }) => h("strong", {}, loose(name)) },
      { label: t("state"), cell: ({ state }) => badge(state) },
      { label: t("webhooks.delivered"), cell: ({ delivered }) => count(delivered), numeric: true },
      { label: t("webhooks.lag"), cell: ({ lag }) => count(lag), numeric: true },
      { label: t("webhooks.age"), cell: ({ lag, lagSeconds }) => (lag ? age(lagSeconds) : NOTHING), numeric: true },
      {
        label: t("webhooks.error"),
        cell: ({ state, lastError, errorTime }) => (state === "failing" || state === "disabled"
          ? h("div", {}, loose(lastError), errorTime && h("small", {}, moment(errorTime))) : NOTHING),
      },
    ]),
    webhooks.some(({ state }) => state === "disabled") && hint(t("webhooks.disabledHint")),
  ];
}

/** @param {SetAside[]} orders */
function setAsideTable(orders) {
  return table(orders, [
    { label: t("order"), cell: ({ orderId, userId }) => orderLink(orderId, userId) },
    { label: t("sale"), cell: ({ voucherId }) => saleLink(voucherId) },
    { label: t("buyer"), cell: buyerLink },
    { label: t("setAside.since"), cell: ({ since }) => moment(since) },
    { label: t("reason"), cell: ({ cause }) => loose(cause) },
  ]);
}

/**
 * Listing takes each message from the queue and gives it back, so it is done only when asked for, and after a step.
 * @param {AbortSignal} signal
 */
function parkedSection(signal) {
  const content = h("div", { class: "stack" }, loading());

  async function reload() {
    const view = await listParked().then(parkedView, (error) => [hint(explain(asFailure(error)))]);
    update(content, ...view);
  }

  /** @param {"replay" | "discard"} step */
  const sift = (step) => siftParked[step]({ id: "" }).catch((error) => reload().then(() => Promise.reject(error)));

  /** @param {Parked[]} messages */
  function parkedView(messages) {
    const asOf = t("asOf", { time: moment(Date.now()) });
    if (!messages.length) return [hint(t("none"), " ", asOf)];
    const discard = { about: t("parked"), action: t("parked.discard"), effects: [t("parked.discardEffect")] };
    return [
      hint(t("parked.hint"), " ", asOf),
      table(messages, [
        { label: t("reason"), cell: ({ readable, reason }) => loose(readable ? t("parked.readable") : reason) },
        { label: t("parked.bytes"), cell: ({ bytes }) => count(bytes), numeric: true },
        { label: t("parked.body"), cell: ({ body }) => h("code", { class: "loose" }, body) },
      ]),
      h("div", { class: "actions", "data-scope": "sales" },
        button(t("parked.replay"), () => sift("replay"), { name: "replay" }),
        button(discard.action, () => void confirmStep(discard, () => sift("discard")), { name: "discard" })),
    ];
  }

  attemptNews.addEventListener("made", (event) => {
    if (/** @type {CustomEvent} */ (event).detail.name in siftParked) void reload();
  }, { signal });
  void reload();
  return section(t("parked"), content, button(t("parked.reload"), reload));
}

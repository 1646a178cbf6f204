// A campaign as one table of its sizes, with what applies to all of them.
import { getCampaign } from "./api.js";
import { button, needing, readingButton } from "./buttons.js";
import { confirmCallOff } from "./call-off.js";
import { setCampaignTerms, switchCampaign } from "./changes.js";
import { closeButton, confirmStep, openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { field, form } from "./form.js";
import { count, money } from "./format.js";
import { asFailure, ifThere } from "./http.js";
import { address, backTo, liveRegion, openByName, sheet } from "./lists.js";
import { moneyCard } from "./money-card.js";
import { labelOf, readField, wholeNumber } from "./sale-fields.js";
import { saleName } from "./sales.js";
import { canBeSteered, isKnown, soldOf, stateCell, stockCell, sumOf, waitingOf } from "./standing.js";
import { empty, heading, hint, loose, table, tile } from "./widgets.js";
import { stepOf, t } from "./words.js";

const TERMS = /** @type {const} */ ([
  { name: "capacity", kind: wholeNumber(0, 2 ** 31 - 1) },
  { name: "maxUnits", kind: wholeNumber(1, 2 ** 31 - 1) },
]);

/** @param {Visit} visit */
export function campaignPage({ query, signal }) {
  const name = query.get("name")?.trim();
  if (!name) {
    return h("div", { class: "narrow" }, heading({ title: t("campaign.find"), back: backTo("sales") }),
      openByName("/campaign", "name", { label: t("field.campaign"), hint: t("campaign.findHint") }));
  }
  const sizes = liveRegion({
    load: () => loadCampaign(name),
    /** @returns {import("./dom.js").Child[]} */
    view: (campaign) =>
      [h("div", { class: "actions" }, ...actions(campaign, () => void sizes.refresh())), ...view(campaign)],
    otherwise: () => pauseButton(name), // A pause needs no MySQL.
    every: 2000,
    signal,
  });
  return h("div", {}, heading({ title: name, back: backTo("sales") }), sizes.element);
}

/**
 * Terms can be set before the first sale exists.
 * @param {string} name
 * @returns {Promise<Campaign>}
 */
async function loadCampaign(name) {
  const takings = { paidUnits: 0, paidValue: 0, refundedUnits: 0, refundedValue: 0, netValue: 0 };
  return await ifThere(getCampaign(name)) ?? { name, stock: 0, takings, sales: [] };
}

/** @param {string} id */
function pauseButton(id, refresh = () => {}) {
  return button(t("campaign.pause"), () => switchCampaign({ id, step: "pause" }).then(refresh),
    { class: "primary", ...needing("sales", "pause") });
}

/**
 * @param {Campaign} campaign
 * @param {() => void} refresh
 */
function actions({ name: id, sales }, refresh) {
  /** @type {(name: "campaign.terms" | "callOff", open: (campaign: Campaign) => unknown) => HTMLElement} */
  const withFreshCampaign = (name, open) => readingButton(
    { label: t(name), about: stepOf("campaign", id, t(name)), load: () => loadCampaign(id), open },
    needing("sales", name));
  function confirmResume() {
    const action = t("campaign.resume");
    void confirmStep({ about: stepOf("campaign", id, action), action, effects: [t("campaign.resumeEffect")] },
      () => switchCampaign({ id, step: "resume" }).then(refresh));
  }
  const steered = sales.filter(canBeSteered);
  const another = address("/sales/new", sales.length ? { like: sales.at(-1)?.id } : { campaign: id });
  return [
    steered.some(({ paused }) => !paused) && pauseButton(id, refresh),
    steered.some(({ paused }) => paused) && button(t("campaign.resume"), confirmResume, needing("sales", "resume")),
    withFreshCampaign("campaign.terms", (fresh) => openTerms(fresh, refresh)),
    h("a", { class: "button", href: another, "data-scope": "sales" }, t("campaign.add")),
    sales.some(({ state }) => state !== "called_off") &&
      withFreshCampaign("callOff", ({ takings }) => confirmCallOff("campaign", id, takings, refresh)),
  ];
}

/**
 * @param {Campaign} campaign
 * @param {() => void} refresh
 */
function openTerms(campaign, refresh) {
  const id = campaign.name;
  const dialog = openDialog(stepOf("campaign", id, t("campaign.terms")), form({
    fields: TERMS.map(({ name }) => field(labelOf(name),
      h("input", { name, inputmode: "numeric", value: campaign[name] }), { hint: t(`hint.${name}`), wide: true })),
    action: t("save"),
    cancel: closeButton(t("cancel")),
    draft: `terms:${id}`,
    async submit(entries) {
      const edited = TERMS.filter(({ name }) => entries.edited.includes(name));
      const terms = Object.fromEntries(edited.map((term) => [term.name, readField(term, entries)]));
      if (edited.length) {
        await setCampaignTerms({ id, terms }).catch((error) => {
          // These refusals mean something else here than they do for a sale.
          const failure = asFailure(error);
          if (["below_sold", "entries_wait"].includes(failure.code)) failure.code = `campaign_${failure.code}`;
          throw failure;
        });
      }
      dialog.close();
      refresh();
    },
  }));
}

/** @param {Campaign} campaign */
function view({ name, capacity, maxUnits, stock, takings, sales }) {
  const rules = hint(maxUnits ? t("campaign.limit", { units: count(maxUnits) }) : t("campaign.rule"), " ",
    capacity === undefined ? t("campaign.noCapacity") : t("campaign.capacity", { units: count(capacity) }));
  if (!sales.length) return [rules, empty(h("h2", {}, t("campaign.noSales")))];
  const total = Math.min(capacity ?? Infinity, sumOf(sales.map((sale) => sale.total)) ?? 0);
  const stored = sumOf(sales.map((sale) => sale.stored));
  const known = sales.every(isKnown);
  return [
    rules,
    h("div", { class: "board" },
      h("div", { class: "tile-pair" },
        tile(t("sale.stock"), count(known ? stock : undefined), t("sale.ofTotal", { total: count(total) })),
        tile(t("sale.sold"), count(sumOf(sales.map(soldOf))), t("sale.storedCount", { stored: count(stored) }))),
      h("div", { class: "tile-pair" },
        tile(t("campaign.sizes"), count(sales.length)),
        tile(t("line.waiting"), count(known ? sumOf(sales.map(({ waiting = 0 }) => waiting)) : undefined)))),
    moneyCard(takings, sales, { campaign: name }),
    sheet(table(sales, [
      { label: t("sale"), cell: saleName },
      { label: t("field.sku"), cell: ({ sku }) => loose(sku) },
      { label: t("state"), cell: stateCell },
      { label: t("field.payValue"), cell: ({ payValue }) => money(payValue), numeric: true },
      { label: t("sale.sold"), cell: (sale) => count(soldOf(sale)), numeric: true },
      { label: t("takings"), cell: (sale) => money(sale.takings.netValue), numeric: true },
      { label: t("line.waiting"), cell: (sale) => count(waitingOf(sale)), numeric: true },
      { label: t("sale.left"), cell: stockCell, numeric: true },
    ])),
  ];
}

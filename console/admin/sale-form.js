// Creating a sale, and editing one.
import { getSale } from "./api.js";
import { createSale, editSale } from "./changes.js";
import { closeButton, confirmStep, openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { explain } from "./failures.js";
import { folded, form, invalid } from "./form.js";
import { currencyKnown, knowsCurrency, moment, money, parseId } from "./format.js";
import { asFailure } from "./http.js";
import { backTo } from "./lists.js";
import { SALE_FIELDS, inputFor, isChosen, readField } from "./sale-fields.js";
import { heading, hint, loading } from "./widgets.js";
import { t } from "./words.js";

/** @typedef {import("./sale-fields.js").SaleField} SaleField */

const MINUTE_MS = 60_000;
const LONG_AGO_MS = 5 * MINUTE_MS; // A start that is less far back was meant as "now".

/**
 * With `like` in the address, the form starts as a copy of that sale. With `campaign`, it has that one.
 * @param {Visit} visit
 */
export function newSalePage({ query, signal }) {
  const like = parseId(query.get("like") ?? "");
  const now = Math.floor(Date.now() / MINUTE_MS) * MINUTE_MS;
  const [beginTime, endTime] = [now, now + 120 * MINUTE_MS].map((time) => new Date(time).toISOString());
  const blank = { beginTime, endTime, payWithin: 900, campaign: query.get("campaign") ?? undefined };
  const ready = !like && knowsCurrency();
  const place = h("div", { class: "card" }, ready ? creator(blank, signal) : loading());
  if (!ready) {
    const start = like ? getSale(like).then((sale) => ({ ...sale, stock: sale.total, sku: undefined })) : blank;
    Promise.all([start, currencyKnown]).then(
      ([sale]) => {
        place.replaceChildren(creator(sale, signal));
        place.querySelector("input")?.focus({ preventScroll: true });
      },
      (error) => place.replaceChildren(hint(explain(asFailure(error)))));
  }
  return h("div", { class: "narrow" }, heading({ title: t("sale.new"), back: backTo("sales") }), place);
}

/**
 * @param {Partial<Sale>} start
 * @param {AbortSignal} signal
 */
function creator(start, signal) {
  const copiesDraw = start.drawTime !== undefined;
  const drawIsPast = Date.parse(start.drawTime ?? "") <= Date.now();
  return form({
    fields: inputs(SALE_FIELDS, drawIsPast ? { ...start, drawTime: undefined } : start),
    action: t("sale.create"),
    cancel: h("a", { class: "button", href: backTo("sales")[0] }, t("cancel")),
    draft: `create:${start.id ?? ""}`,
    async submit(entries) {
      const sale = read(SALE_FIELDS, entries);
      if (copiesDraw && !sale.drawTime) throw invalid("drawTime", t("form.copiesDraw"));
      // The form's own "now" is no slip, however long the form was open.
      const { beginTime, ...besideStart } = sale;
      const chosen = start.id || entries.edited.includes("beginTime") ? { beginTime, ...besideStart } : besideStart;
      if (!await isMeant(sale, chosen, t("sale.createAnyway"))) return false;
      const id = await createSale({ id: start.id ?? "", sale });
      if (!signal.aborted) location.hash = `#/sales/${id}`;
      return true;
    },
  });
}

/**
 * @param {Sale} sale
 * @param {() => unknown} refresh
 */
export async function openEditor(sale, refresh) {
  await currencyKnown;
  const editable = SALE_FIELDS.filter(({ fixed }) => !fixed);
  const dialog = openDialog(t("sale.editTitle", { id: sale.id }), form({
    fields: inputs(editable, sale),
    action: t("save"),
    about: t("sale.editTitle", { id: sale.id }),
    cancel: closeButton(t("cancel")),
    draft: `edit:${sale.id}`,
    async submit(entries) {
      // Only what was edited is sent, which leaves another operator's changes alone.
      const edits = read(editable.filter(({ name }) => entries.edited.includes(name)), entries);
      if (!await isMeant({ ...sale, ...edits }, edits, t("sale.saveAnyway"))) return false;
      if (Object.keys(edits).length) await editSale({ id: sale.id, edits });
      dialog.close();
      refresh();
      return true;
    },
  }));
  dialog.classList.add("roomy");
}

/**
 * @param {SaleField[]} fields
 * @param {Partial<Sale>} sale
 */
function inputs(fields, sale) {
  const rare = fields.filter((each) => each.rare);
  return [
    ...fields.filter((each) => !each.rare).map((each) => inputFor(each, sale)),
    folded(t("form.moreRules"), rare.some((each) => isChosen(each, sale)), ...rare.map((each) => inputFor(each, sale))),
  ];
}

/**
 * @param {SaleField[]} fields
 * @param {import("./form.js").Entries} entries
 * @returns {Partial<Sale>}
 */
function read(fields, entries) {
  return Object.fromEntries(fields.map((each) => [each.name, readField(each, entries)]));
}

/**
 * Asks about terms that the service would take, but that look like a slip.
 * @param {Partial<Sale>} sale as it would be
 * @param {Partial<Sale>} edits
 * @param {string} action
 */
async function isMeant(sale, edits, action) {
  const { beginTime = "", endTime = "", payValue = 0, actualValue = 0 } = sale;
  const [begin, end] = [Date.parse(beginTime), Date.parse(endTime)];
  if (end <= begin) throw invalid("endTime", t("form.endsTooEarly"));
  const selling = sale.state === "open" || sale.state === "sold_out" || sale.state === "taking_entries";
  const effects = [
    "endTime" in edits && end <= Date.now() && t("doubt.past", { time: moment(endTime) }),
    "endTime" in edits && end <= Date.now() && Boolean(sale.waiting) && t("doubt.line"),
    "beginTime" in edits && begin < Date.now() - LONG_AGO_MS && end > Date.now() &&
      t("doubt.begun", { time: moment(beginTime) }),
    "beginTime" in edits && begin > Date.now() && selling && t("doubt.stops", { time: moment(beginTime) }),
    ("payValue" in edits || "actualValue" in edits) && payValue > actualValue &&
      t("doubt.price", { price: money(payValue), worth: money(actualValue) }),
  ].filter((effect) => effect !== false);
  return !effects.length || confirmStep({ about: t("doubt.title"), action, effects });
}

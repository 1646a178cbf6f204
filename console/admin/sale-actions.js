// What an operator can do to a sale. Only what can be done is offered.
import * as api from "./api.js";
import { closeButton, confirmStep, openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { explain } from "./failures.js";
import { field, form, invalid } from "./form.js";
import { NOTHING, count, parseInteger } from "./format.js";
import { asFailure } from "./http.js";
import { backTo, orderLink } from "./lists.js";
import { openEditor } from "./sale-form.js";
import { isDown } from "./status.js";
import { button, callout, details, hint, table, toast } from "./widgets.js";
import { t, wordFor } from "./words.js";

/** @typedef {(known?: Partial<Sale>) => void} Refresh takes what a reply has already told of the sale */

/** @param {string} name */
const forSalesScope = (name) => ({ name, "data-scope": "sales" });

/**
 * @param {Id} id
 * @param {Partial<Sale>} sale empty until it is loaded, which a pause must not wait for
 * @param {Refresh} refresh
 */
export function saleActions(id, sale, refresh) {
  const inMySql = sale.id !== undefined && !isDown("mysql");
  const changeable = inMySql && !sale.retired;
  const over = sale.state === "ended" || sale.state === "delisted";
  const sells = sale.state !== "called_off";
  return [
    sells && (sale.paused ? changeable : !over) && pauseSwitch(id, Boolean(sale.paused), refresh),
    sells && changeable && button(t("restock"), async () => openRestock(id, refresh), forSalesScope("restock")),
    changeable && button(t("sale.edit"), async () => openEditor(await api.getSale(id), refresh), forSalesScope("edit")),
    inMySql && button(t("audit"), async () => openAudit(id, await api.audit(id)), { name: "audit" }),
    inMySql && button(t("sale.export"), () => exportOrders(id), { name: "export" }),
  ];
}

/**
 * The steps that are rare, and so stand apart from the others.
 * @param {Sale} sale
 * @param {Refresh} refresh
 */
export function rareActions({ id, state, status, retired, orders = {}, waiting }, refresh) {
  if (isDown("mysql")) return [];
  const listing = state === "delisted" || status === 2 ? "relist" : "delist";
  const untouched = !waiting && Object.values(orders).every((amount) => !amount);
  return [
    h("a", { class: "button", href: `#/sales/new?like=${id}`, "data-scope": "sales" }, t("sale.copy")),
    !retired && button(t(`sale.${listing}`), async () => confirmListing(id, listing, refresh), forSalesScope(listing)),
    untouched && button(t("sale.delete"), async () => confirmDeletion(id), forSalesScope("delete")),
  ];
}

/**
 * One button for both steps keeps the keyboard's focus. Its label says which step is next.
 * @param {Id} id
 * @param {boolean} paused
 * @param {Refresh} refresh
 */
function pauseSwitch(id, paused, refresh) {
  return button(t(paused ? "sale.resume" : "sale.pause"), async (control) => {
    const step = control.textContent === t("sale.resume") ? "resume" : "pause";
    const sale = await api.switchSale(id, step).catch((error) => {
      throw invalid(undefined, `${t(`sale.${step}Failed`, { id })} ${explain(asFailure(error))}`);
    });
    toast(t(`sale.${step}Done`));
    refresh({ ...sale, paused: step === "pause" });
  }, { class: "primary", ...forSalesScope("switch") });
}

/**
 * @param {Id} id
 * @param {Refresh} refresh
 */
function openRestock(id, refresh) {
  const open = api.unconfirmedRestock(id);
  const dialog = openDialog(t("restock"), form({
    fields: [
      open !== undefined && h("div", { class: "wide" }, callout("warn", t("restock.open", { delta: count(open) }))),
      field(t("field.delta"), h("input", { name: "delta", autofocus: true }), { hint: t("restock.hint"), wide: true }),
    ],
    action: t("restock"),
    cancel: closeButton(t("cancel")),
    draft: `restock:${id}`,
    async submit(entries) {
      const delta = entries.required("delta", (text) => parseInteger(text) || undefined, t("restock.expect"));
      const { data, retried } = await api.restock(id, delta);
      dialog.close();
      // A repeat gets the first reply, whose total may be out of date.
      toast(retried ? t("restock.once", { delta: count(delta) }) : t("restock.done", { total: count(data.total) }));
      refresh();
    },
  }));
}

/**
 * @param {Id} id
 * @param {"delist" | "relist"} step
 * @param {Refresh} refresh
 */
function confirmListing(id, step, refresh) {
  void confirmStep({ action: t(`sale.${step}`), effects: [t(`sale.${step}Effect`)] }, async () => {
    refresh(await api.editSale(id, { status: step === "delist" ? 2 : 1 }));
    toast(t("sale.saved"));
  });
}

/** @param {Id} id */
function confirmDeletion(id) {
  const here = location.hash;
  void confirmStep({ action: t("sale.delete"), effects: [t("sale.deleteEffect", { id })] }, async () => {
    await api.deleteSale(id).catch((error) => {
      if (asFailure(error).code !== "no_such_sale") throw error; // An earlier try may have got through.
    });
    toast(t("sale.deleted", { id }));
    if (location.hash === here) location.hash = backTo("sales")[0];
  });
}

/**
 * @param {Id} id
 * @param {Audit} report
 */
function openAudit(id, report) {
  const { balanced, differences, differenceCount } = report;
  const figures = /** @type {const} */ (["total", "stock", "stored", "queued", "owed", "rejected"]);
  const dialog = openDialog(t("audit.of", { id }),
    callout(balanced ? "good" : "bad",
      balanced ? t("audit.balanced") : t("audit.unbalanced", { count: count(differenceCount) })),
    details(figures.map((name) => [t(`audit.${name}`), count(report[name])])),
    differences.length > 0 && differenceTable(differences),
    !balanced && hint(t("audit.repairHint")),
    h("div", { class: "actions" }, closeButton(t("close")), !balanced && button(t("audit.repair"), async () => {
      const after = await api.repair(id).finally(() => dialog.close());
      openAudit(id, after);
    }, { class: "primary", ...forSalesScope("repair") })));
}

/** @param {Audit["differences"]} differences */
function differenceTable(differences) {
  return h("div", { class: "scroller", tabindex: 0 }, table(differences, [
    {
      label: t("audit.difference"),
      cell: ({ kind, detail }) =>
        h("div", { class: "name" }, wordFor(`difference.${kind}`) ?? kind, " ", h("small", {}, detail)),
    },
    { label: t("buyer"), cell: ({ userId }) => String(userId ?? NOTHING) },
    { label: t("order"), cell: ({ orderId, userId }) => (orderId ? orderLink(orderId, userId) : NOTHING) },
  ]));
}

/** @param {Id} id */
async function exportOrders(id) {
  const href = URL.createObjectURL(await api.exportOrders(id));
  h("a", { href, download: `sale-${id}-orders.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

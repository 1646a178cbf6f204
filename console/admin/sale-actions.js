// What an operator can do to a sale. Only what can be done is offered.
import { getSale } from "./api.js";
import { showAudit } from "./audit.js";
import { button, needing, readingButton } from "./buttons.js";
import { confirmCallOff } from "./call-off.js";
import { deleteSale, editSale, restockSale, switchSale } from "./changes.js";
import { closeButton, confirmStep, openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { exportOrders } from "./export.js";
import { field, form } from "./form.js";
import { parseInteger } from "./format.js";
import { backTo } from "./lists.js";
import { openEditor } from "./sale-form.js";
import { isOver } from "./standing.js";
import { stepOf, t } from "./words.js";

/** @typedef {() => Promise<unknown>} Refresh */

/** @type {(id: Id, name: "sale.edit" | "callOff", open: (sale: Sale) => unknown) => HTMLElement} */
const withFreshSale = (id, name, open) => readingButton(
  { label: t(name), about: stepOf("sale", id, t(name)), load: () => getSale(id), open }, needing("sales", name));

/**
 * @param {Id} id
 * @param {Partial<Sale>} sale without an id while MySQL cannot say, which a pause must not wait for
 * @param {Refresh} refresh
 */
export function saleActions(id, sale, refresh) {
  const inMySql = sale.id !== undefined;
  const changeable = inMySql && !sale.retired;
  const sells = sale.state !== "called_off";
  return [
    sells && (sale.paused ? changeable : !isOver(sale)) && pauseSwitch(id, Boolean(sale.paused), refresh),
    sells && changeable && button(t("restock"), () => openRestock(id, refresh), needing("sales", "restock")),
    changeable && withFreshSale(id, "sale.edit", (fresh) => openEditor(fresh, refresh)),
    inMySql && button(t("audit"), () => showAudit(id), { name: "audit" }),
    inMySql && button(t("export"), () => exportOrders({ voucherId: id }), { name: "export" }),
  ];
}

/**
 * The steps that are rare, and so stand apart from the others.
 * @param {Sale} sale
 * @param {Refresh} refresh
 */
export function rareActions({ id, state, status, retired, orders = {}, waiting }, refresh) {
  const listing = state === "delisted" || status === 2 ? "relist" : "delist";
  const untouched = !waiting && Object.values(orders).every((amount) => !amount);
  return [
    h("a", { class: "button", href: `#/sales/new?like=${id}`, "data-scope": "sales" }, t("sale.copy")),
    !retired && button(t(`sale.${listing}`), () => confirmListing(id, listing, refresh), needing("sales", listing)),
    state !== "called_off" && withFreshSale(id, "callOff", ({ takings }) => confirmCallOff("sale", id, takings, refresh)),
    untouched && button(t("sale.delete"), () => confirmDeletion(id), needing("sales", "delete")),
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
    await switchSale({ id, step: control.textContent === t("sale.resume") ? "resume" : "pause" });
    await refresh();
  }, { class: "primary", ...needing("sales", "switch") });
}

/**
 * @param {Id} id
 * @param {Refresh} refresh
 */
function openRestock(id, refresh) {
  const dialog = openDialog(stepOf("sale", id, t("restock")), form({
    fields: [
      field(t("field.delta"), h("input", { name: "delta", autofocus: true }), { hint: t("restock.hint"), wide: true }),
    ],
    action: t("restock"),
    cancel: closeButton(t("cancel")),
    draft: `restock:${id}`,
    async submit(entries) {
      const delta = entries.required("delta", (text) => parseInteger(text) || undefined, t("restock.expect"));
      await restockSale({ id, delta });
      dialog.close();
      void refresh();
    },
  }));
}

/**
 * @param {Id} id
 * @param {"delist" | "relist"} step
 * @param {Refresh} refresh
 */
function confirmListing(id, step, refresh) {
  const action = t(`sale.${step}`);
  void confirmStep({ about: stepOf("sale", id, action), action, effects: [t(`sale.${step}Effect`)] }, async () => {
    await editSale({ id, edits: { status: step === "delist" ? 2 : 1 } });
    void refresh();
  });
}

/** @param {Id} id */
function confirmDeletion(id) {
  const [here, action] = [location.hash, t("sale.delete")];
  void confirmStep({ about: stepOf("sale", id, action), action, effects: [t("sale.deleteEffect", { id })] }, async () => {
    await deleteSale({ id });
    if (location.hash === here) location.hash = backTo("sales")[0];
  });
}

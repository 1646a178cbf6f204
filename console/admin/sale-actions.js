// What an operator can do to a sale.
import { audit, exportOrders, getSale, repair, restock, switchSale } from "./api.js";
import { h } from "./dom.js";
import { field, form } from "./form.js";
import { NOTHING, count, parseInteger } from "./format.js";
import { openEditor } from "./sale-form.js";
import { button, closeButton, details, openDialog, table, toast } from "./widgets.js";
import { differenceName, t } from "./words.js";

/**
 * @param {Sale} sale
 * @param {() => Promise<void>} refresh
 */
export function saleActions({ id, state }, refresh) {
  // One button for both steps keeps the keyboard's focus. Its label says which step is next.
  const pauseOrResume = button(t(state === "paused" ? "sale.resume" : "sale.pause"), async (control) => {
    const step = control.textContent === t("sale.resume") ? "resume" : "pause";
    await switchSale(id, step);
    toast(t(`sale.${step}Done`));
    await refresh();
  }, { class: "primary" });
  return [
    pauseOrResume,
    button(t("restock"), async () => openRestock(id, refresh)),
    button(t("sale.edit"), async () => openEditor(await getSale(id), refresh)),
    button(t("audit"), async () => openAudit(id, await audit(id))),
    button(t("sale.export"), async () => save(await exportOrders(id), `sale-${id}-orders.csv`)),
  ];
}

/**
 * @param {Id} id
 * @param {() => Promise<void>} refresh
 */
function openRestock(id, refresh) {
  const dialog = openDialog(t("restock"), form({
    fields: [field(t("restock.delta"), h("input", { name: "delta" }), { hint: t("restock.hint"), wide: true })],
    action: t("restock"),
    cancel: closeButton(t("cancel")),
    async submit(entries) {
      const delta = entries.required("delta", (text) => parseInteger(text) || undefined, t("restock.expect"));
      const { total } = await restock(id, delta);
      dialog.close();
      toast(t("restock.done", { total: count(total) }));
      await refresh();
    },
  }));
}

/**
 * @param {Id} id
 * @param {Audit} report
 */
function openAudit(id, report) {
  const { balanced, differences, differenceCount } = report;
  const figures = /** @type {const} */ (["total", "stock", "stored", "queued", "owed", "rejected"]);
  const dialog = openDialog(t("audit"),
    h("p", { class: "callout", "data-tone": balanced ? "good" : "bad" },
      balanced ? t("audit.balanced") : t("audit.unbalanced", { count: count(differenceCount) })),
    details(figures.map((name) => [t(`audit.${name}`), count(report[name])])),
    differences.length > 0 && differenceTable(differences),
    !balanced && h("p", { class: "hint" }, t("audit.repairHint")),
    h("div", { class: "actions" }, closeButton(t("close")), !balanced && button(t("audit.repair"), async () => {
      const after = await repair(id).finally(() => dialog.close());
      openAudit(id, after);
    }, { class: "primary" })));
}

/** @param {Audit["differences"]} differences */
function differenceTable(differences) {
  return h("div", { class: "scroller", tabindex: 0 }, table(differences, [
    {
      label: t("audit.difference"),
      cell: ({ kind, detail }) => h("div", { class: "name" }, differenceName(kind), " ", h("small", {}, detail)),
    },
    { label: t("buyer"), cell: ({ userId }) => String(userId ?? NOTHING) },
    { label: t("order"), cell: ({ orderId: id }) => (id ? h("a", { href: `#/orders/${id}` }, id) : NOTHING) },
  ]));
}

/**
 * @param {Blob} content
 * @param {string} name
 */
function save(content, name) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

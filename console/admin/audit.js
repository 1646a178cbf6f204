// The audit of a sale, and its repair.
import { audit, repair } from "./api.js";
import { button, needing } from "./buttons.js";
import { closeButton, openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { NOTHING, count, moment } from "./format.js";
import { asFailure } from "./http.js";
import { orderLink } from "./lists.js";
import { rest } from "./presses.js";
import { concerning } from "./toasts.js";
import { callout, details, hint, table } from "./widgets.js";
import { t, wordFor } from "./words.js";

/**
 * The report can take long, and is not shown over another page.
 * @param {Id} id
 * @param {Promise<Audit>} reading
 */
export async function showAudit(id, reading = audit(id)) {
  const here = location.hash;
  const report = await concerning(t("audit.of", { id }), reading);
  if (location.hash === here) openAudit(id, report);
}

/**
 * If the reply is lost, a new audit says what is true.
 * @param {Id} id
 */
const repairAndAudit = (id) =>
  repair(id).catch((error) => (asFailure(error).leavesDoubt ? audit(id) : Promise.reject(error)));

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
    hint(t("asOf", { time: moment(Date.now()) })),
    differences.length > 0 && differenceTable(differences),
    !balanced && hint(t("audit.repairHint")),
    h("div", { class: "actions" }, closeButton(t("close")), !balanced && rest(button(t("audit.repair"),
      () => showAudit(id, repairAndAudit(id).finally(() => dialog.close())),
      { class: "primary", ...needing("sales", "repair") }))));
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

// The times that MySQL went back, the way out of a hold, and how far back the journal reaches.
import { acceptLoss, getRecovery } from "./api.js";
import { confirmStep } from "./dialogs.js";
import { h } from "./dom.js";
import { count, moment } from "./format.js";
import { liveRegion, sheet } from "./lists.js";
import { ordersTable } from "./orders.js";
import { badge, button, callout, card, details, empty, heading, hint, loose, table, toast } from "./widgets.js";
import { t } from "./words.js";

/** @param {Visit} visit */
export function recoveryPage({ signal }) {
  const report = liveRegion({
    load: getRecovery,
    view: (recovery) => [...lossesView(recovery, confirmLoss), journalCard(recovery)],
    signal,
  });

  async function confirmLoss() {
    void confirmStep({ action: t("recovery.accept"), effects: [t("recovery.acceptEffect")] }, async () => {
      await acceptLoss();
      toast(t("recovery.accepted"));
      void report.refresh();
    });
  }
  return h("div", {}, heading({ title: t("recovery"), back: ["#/service", t("service")] }), report.element);
}

/** @param {number} bytes */
const megabytes = (bytes) => count(Math.ceil(bytes / 2 ** 20 * 10) / 10);

/** @param {Recovery} recovery */
function journalCard({ journal }) {
  if (!journal) return card(t("recovery.journal"), hint(t("recovery.journalUnknown")));
  const { reachesBackTo, bytes, limitBytes, dropped } = journal;
  return card(t("recovery.journal"),
    dropped > 0 && callout("warn", t("recovery.dropping")),
    details([
      [t("recovery.reach"),
        reachesBackTo ? t("recovery.reachSince", { time: moment(reachesBackTo) }) : t("recovery.reachAny")],
      [t("recovery.size"), t("recovery.sizeOfLimit", { size: megabytes(bytes), limit: megabytes(limitBytes) })],
      [t("recovery.dropped"), count(dropped)],
    ]));
}

/**
 * @param {Recovery} recovery
 * @param {() => Promise<void>} confirmLoss
 */
function lossesView({ restoring, losses, orders, orderCount, voucherIds }, confirmLoss) {
  if (restoring) return [empty(h("h2", {}, t("recovery.restoring")), h("p", {}, t("recovery.restoringAdvice")))];
  if (!losses.length) return [empty(h("h2", {}, t("recovery.none")))];
  const held = losses.filter(({ state }) => state === "held").at(-1);
  return [
    sheet(table(losses, [
      { label: t("recovery.noticed"), cell: ({ noticed }) => h("span", { class: "needs-label" }, moment(noticed)) },
      { label: t("state"), cell: ({ state }) => badge(state) },
      { label: t("recovery.keptUntil"), cell: ({ keptUntil }) => moment(keptUntil) },
      { label: t("recovery.restored"), cell: ({ restored }) => count(restored), numeric: true },
      { label: t("recovery.missing"), cell: ({ missing }) => count(missing), numeric: true },
      { label: t("recovery.acceptedBy"), cell: ({ acceptedBy }) => loose(acceptedBy) },
    ])),
    held && card(t("recovery.steps"),
      h("ol", { class: "steps" },
        h("li", {}, t("recovery.resend", { time: moment(held.keptUntil) })),
        h("li", {}, t("recovery.redo"), " ",
          voucherIds.length > 0 && t("recovery.lostSales", { ids: voucherIds.map((id) => `#${id}`).join(", ") })),
        h("li", {}, t("recovery.thenAccept")),
        h("li", {}, h("a", { href: "#/orders?state=rejected" }, t("recovery.tellRejected")))),
      h("div", { class: "actions" },
        button(t("recovery.accept"), confirmLoss, { class: "primary", name: "accept", "data-scope": "sales" }))),
    held && orders.length > 0 &&
      h("h2", {}, t("recovery.orders", { shown: count(orders.length), count: count(orderCount) })),
    held && orders.length > 0 && sheet(ordersTable(orders)),
  ];
}

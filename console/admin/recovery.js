// The times that MySQL went back, the way out of a hold, and how far back the journal reaches.
import { getRecovery } from "./api.js";
import { button, needing } from "./buttons.js";
import { acceptLoss } from "./changes.js";
import { confirmStep } from "./dialogs.js";
import { h } from "./dom.js";
import { count, moment } from "./format.js";
import { liveRegion, sheet } from "./lists.js";
import { ordersTable } from "./orders.js";
import { badge, callout, card, details, empty, heading, hint, loose, table } from "./widgets.js";
import { t } from "./words.js";

/** @param {Visit} visit */
export function recoveryPage({ signal }) {
  // Apart from the live figures, so that a reading does not take a tick or the focus away.
  const steps = h("div", { class: "stack" });
  const report = liveRegion({
    load: getRecovery,
    view(recovery) {
      if (!recovery.restoring) showSteps(recovery.losses);
      return [...lossesView(recovery), journalCard(recovery)];
    },
    signal,
  });

  /** @param {Loss[]} losses newest first */
  function showSteps(losses) {
    const held = losses.filter(({ state }) => state === "held");
    const open = held.length ? held : losses.filter((loss) => loss.state === "accepted" && !isDone(loss));
    const shown = JSON.stringify(open);
    if (steps.dataset.shown === shown) return;
    steps.dataset.shown = shown;
    steps.replaceChildren(...(open.length ? [stepsCard(open, confirmLoss)] : []));
  }

  function confirmLoss() {
    const action = t("recovery.accept");
    void confirmStep({ about: action, action, effects: [t("recovery.acceptEffect")] },
      () => acceptLoss({ id: "" }).then(() => void report.refresh()));
  }
  return h("div", { class: "stack" },
    heading({ title: t("recovery"), back: ["#/service", t("service")] }), steps, report.element);
}

const STEPS = /** @type {const} */ (["callOff", "resend", "redo", "audit", "tellRejected"]);

/** @type {(loss: Loss, step: string) => string} ticks are kept in this browser */
const tickOf = ({ noticed }, step) => `seckill.done:${Date.parse(noticed)}:${step}`;

/** @param {Loss} loss */
const isDone = (loss) => STEPS.every((step) => localStorage.getItem(tickOf(loss, step)));

/**
 * @param {Loss[]} losses all held, or all accepted; newest first
 * @param {() => void} confirmLoss
 */
function stepsCard(losses, confirmLoss) {
  const held = losses[0]?.state === "held";
  const ids = losses.flatMap(({ voucherIds }) => voucherIds).map((id) => `#${id}`).join(", ");
  const time = moment(losses.at(-1)?.keptUntil);
  /** @type {(step: (typeof STEPS)[number], ...more: import("./dom.js").Child[]) => HTMLElement} */
  function item(step, ...more) {
    const ticks = losses.map((loss) => tickOf(loss, step));
    const box = h("input", { type: "checkbox", checked: ticks.every((tick) => localStorage.getItem(tick)) });
    box.addEventListener("change", () => ticks.forEach((tick) => localStorage.setItem(tick, box.checked ? "yes" : "")));
    return h("li", {}, h("label", {}, box, h("span", {}, t(`recovery.${step}`, { time }), " ", ...more)));
  }
  return card(t(held ? "recovery.steps" : "recovery.stepsLeft"),
    h("ol", { class: "steps" },
      item("callOff"), item("resend"), item("redo", ids && t("recovery.lostSales", { ids })),
      held && h("li", { "data-scope": "sales" },
        button(t("recovery.accept"), confirmLoss, { class: "primary", ...needing("sales", "accept") })),
      item("audit"),
      item("tellRejected", h("a", { href: "#/orders?state=rejected" }, t("recovery.seeRejected")))),
    hint(t("recovery.ticksHint")));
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

/** @param {Recovery} recovery */
function lossesView({ restoring, losses, orders, orderCount }) {
  if (restoring) return [empty(h("h2", {}, t("recovery.restoring")), h("p", {}, t("recovery.restoringAdvice")))];
  if (!losses.length) return [empty(h("h2", {}, t("recovery.none")))];
  const held = losses.some(({ state }) => state === "held");
  return [
    sheet(table(losses, [
      { label: t("recovery.noticed"), cell: ({ noticed }) => h("span", { class: "needs-label" }, moment(noticed)) },
      { label: t("state"), cell: ({ state }) => badge(state) },
      { label: t("recovery.keptUntil"), cell: ({ keptUntil }) => moment(keptUntil) },
      { label: t("recovery.restored"), cell: ({ restored }) => count(restored), numeric: true },
      { label: t("recovery.missing"), cell: ({ missing }) => count(missing), numeric: true },
      { label: t("recovery.acceptedBy"), cell: ({ acceptedBy }) => loose(acceptedBy) },
    ])),
    held && orders.length > 0 &&
      h("h2", {}, t("recovery.orders", { shown: count(orders.length), count: count(orderCount) })),
    held && orders.length > 0 && sheet(ordersTable(orders)),
  ];
}

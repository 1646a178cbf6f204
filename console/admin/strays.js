// Payments that paid no order, which the shop must give back.
import { listStrayPayments } from "./api.js";
import { button, needing } from "./buttons.js";
import { returnPayment } from "./changes.js";
import { confirmStep } from "./dialogs.js";
import { h } from "./dom.js";
import { currencyKnown, moment, money } from "./format.js";
import { actorName, address, liveRegion, loadPage, orderLink, sheet } from "./lists.js";
import { empty, heading, hint, loose, table } from "./widgets.js";
import { t, wordFor } from "./words.js";

/** @param {Visit} visit */
export function straysPage({ query, signal }) {
  const state = query.get("state") === "returned" ? "returned" : "due";
  const list = liveRegion({
    load: () => loadPage({ load: listStrayPayments, path: "/strays", filters: { state }, query, size: 50 }),
    view: ({ rows, links }) =>
      [rows.length ? sheet(strayTable(rows)) : empty(h("h2", {}, t(`strays.no.${state}`))), links],
    signal,
  });

  /** @param {StrayPayment[]} payments */
  function strayTable(payments) {
    return table(payments, [
      { label: t("field.paymentId"), cell: ({ paymentId }) => h("strong", {}, loose(paymentId)) },
      { label: t("stray.amount"), cell: ({ amount }) => money(amount), numeric: true },
      { label: t("reason"), cell: ({ cause }) => loose(wordFor(`stray.${cause}`) ?? cause) },
      { label: t("order"), cell: ({ orderId, cause }) => (cause === "no_such_order" ? orderId : orderLink(orderId)) },
      { label: t("stray.time"), cell: ({ time }) => moment(time) },
      { label: t(state === "due" ? "log.action" : "strays.returned"), cell: returnCell },
    ]);
  }

  /** @param {StrayPayment} payment */
  function returnCell(payment) {
    const { paymentId, returnTime, returnedBy } = payment;
    if (!returnTime) return button(t("stray.return"), () => confirmReturn(payment), needing("orders", paymentId));
    return h("div", {}, moment(returnTime), returnedBy && h("small", { class: "loose" }, actorName(returnedBy)));
  }

  /** @param {StrayPayment} payment */
  async function confirmReturn({ paymentId: id, amount }) {
    await currencyKnown;
    void confirmStep({
      about: t("of.payment", { id }),
      action: amount === undefined ? t("stray.confirm") : t("stray.confirmAmount", { amount: money(amount) }),
      effects: [t("stray.returnEffect")],
    }, () => returnPayment({ id }).then(() => void list.refresh()));
  }

  const views = /** @type {const} */ (["due", "returned"]).map((each) => h("a",
    { href: address("/strays", { state: each }), "aria-current": each === state && "true" }, t(`strays.${each}`)));
  return h("div", { class: "stack" },
    heading({ title: t("strays"), back: ["#/takings", t("takings")] }),
    hint(t("strays.hint")), h("p", { class: "related" }, ...views), list.element);
}

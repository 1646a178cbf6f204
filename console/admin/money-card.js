// What a sale or a campaign has taken, and its units as paid, unpaid and refunded.
import { h } from "./dom.js";
import { count, money } from "./format.js";
import { address } from "./lists.js";
import { soldOf, sumOf } from "./standing.js";
import { figure, hint, meter } from "./widgets.js";
import { t } from "./words.js";

/**
 * Takings lack an order that the Java app or SQL has marked as paid.
 * @param {Sale} sale
 */
function hasPaymentsOutsideTakings({ orders = {}, takings }) {
  const { paid = 0, redeemed = 0, refunding = 0 } = orders;
  return paid + redeemed + refunding > takings.paidUnits;
}

/**
 * @param {Takings | undefined} takings
 * @param {Sale[]} sales
 * @param {{voucherId: Id} | {campaign: string}} filter
 */
export function moneyCard(takings, sales, filter) {
  const paid = takings && takings.paidUnits - takings.refundedUnits;
  const incomplete = sales.some(hasPaymentsOutsideTakings);
  const sold = incomplete ? undefined : sumOf(sales.map(soldOf));
  // The two are read a moment apart.
  const unpaid = sold === undefined || paid === undefined ? undefined : Math.max(sold - paid, 0);
  /** @type {["paid" | "unpaid" | "refunded", number | undefined][]} */
  const units = [["paid", paid], ["unpaid", unpaid], ["refunded", takings?.refundedUnits]];
  const sums = { paid: money(takings?.paidValue), refunded: money(takings?.refundedValue) };
  return h("section", { class: "card money" },
    figure(t("takings"), money(takings?.netValue), t("takings.sums", sums), " · ",
      h("a", { href: address("/takings", filter) }, t("takings.byDay"))),
    h("div", {},
      h("div", { class: "states" }, ...units.map(([state, amount]) =>
        h("div", { role: "group", "aria-label": t(`units.${state}`), "data-tone": state },
          h("span", { class: "dot" }, t(`units.${state}`)), " ", h("strong", {}, count(amount))))),
      meter(units.map(([state, amount]) => [state, amount ?? 0])),
      incomplete && hint(t("takings.incomplete"))));
}

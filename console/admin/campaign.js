// A campaign as one table of its sizes.
import { listSales } from "./api.js";
import { h } from "./dom.js";
import { count, money } from "./format.js";
import { backTo, liveRegion, sheet, toQuery } from "./lists.js";
import { saleName } from "./sales.js";
import { isKnown, stateCell, stockCell } from "./standing.js";
import { empty, heading, hint, loose, missing, table, tile } from "./widgets.js";
import { t } from "./words.js";

/** @param {Visit} visit */
export function campaignPage({ query, signal }) {
  const name = query.get("name")?.trim();
  if (!name) return missing(t("page.missing"));
  const sizes = liveRegion({
    load: () => loadSizes(name),
    view: (sales) => (sales.length ? view(sales) : [empty(h("h2", {}, t("sales.noMatch")))]),
    every: 2000,
    signal,
  });
  return h("div", {}, heading({ title: name, back: backTo("sales") }), sizes.element);
}

/**
 * In the order in which they were made.
 * @param {string} campaign
 */
async function loadSizes(campaign) {
  /** @type {Sale[]} */
  const sales = [];
  /** @type {string | undefined} */
  let after;
  do {
    const { data, next } = await listSales(toQuery({ campaign, after, limit: 1000 }));
    sales.push(...data);
    after = next;
  } while (after);
  return sales.reverse();
}

/** @param {Sale} sale */
const sold = (sale) => (isKnown(sale) ? sale.stored + sale.queued : undefined);

/** @param {Sale[]} sales */
function view(sales) {
  /** @type {(figure: (sale: Sale) => number | undefined) => number} */
  const sum = (figure) => sales.reduce((total, sale) => total + (figure(sale) ?? 0), 0);
  /** @type {(figure: (sale: Sale) => number | undefined) => string} */
  const knownSum = (figure) => count(sales.every(isKnown) ? sum(figure) : undefined);
  const another = `#/sales/new?like=${sales.at(-1)?.id}`;
  const { capacity = Infinity, maxUnits } = sales[0] ?? {};
  // Under a capacity, each sale's stock counts the same free places.
  const left = Math.min(sum(({ stock }) => stock), Math.max(capacity - sum(sold), 0));
  return [
    hint(maxUnits ? t("campaign.limit", { units: count(maxUnits) }) : t("campaign.rule")),
    h("div", { class: "board" },
      h("div", { class: "tile-pair" },
        tile(t("sale.stock"), count(sales.every(isKnown) ? left : undefined),
          t("sale.ofTotal", { total: count(Math.min(capacity, sum(({ total }) => total))) })),
        tile(t("sale.sold"), knownSum(sold), t("sale.storedCount", { stored: count(sum(({ stored }) => stored)) }))),
      h("div", { class: "tile-pair" },
        tile(t("campaign.sizes"), count(sales.length), ""),
        tile(t("line.waiting"), knownSum(({ waiting }) => waiting), ""))),
    sheet(table(sales, [
      { label: t("sale"), cell: saleName },
      { label: t("field.sku"), cell: ({ sku }) => loose(sku) },
      { label: t("state"), cell: stateCell },
      { label: t("field.payValue"), cell: ({ payValue }) => money(payValue), numeric: true },
      { label: t("sale.sold"), cell: (sale) => count(sold(sale)), numeric: true },
      { label: t("line.waiting"), cell: ({ waiting }) => count(waiting), numeric: true },
      { label: t("sale.left"), cell: stockCell, numeric: true },
    ])),
    h("div", { class: "pager" }, h("a", { class: "button", href: another, "data-scope": "sales" }, t("campaign.add"))),
  ];
}

// Finding sales.
import { listSales } from "./api.js";
import { h } from "./dom.js";
import { field, form, select } from "./form.js";
import { money, parseId } from "./format.js";
import { campaignLink, liveRegion, loadPage, pick, rememberPlace, searchCard, sheet } from "./lists.js";
import { periodCell, stateCell, stockCell } from "./standing.js";
import { empty, heading, table } from "./widgets.js";
import { SALE_STATES, t } from "./words.js";

const FILTERS = ["q", "state", "campaign", "sku"];

/** @param {Visit} visit */
export function salesPage({ query, signal }) {
  rememberPlace("sales");
  const filters = pick(query, FILTERS);
  const filtered = Object.values(filters).some(Boolean);
  const list = liveRegion({
    load: () => loadPage({ load: listSales, path: "/sales", filters, query, size: 25 }),
    view: ({ rows, links }) => [rows.length ? sheet(salesTable(rows)) : noSales(filtered), links],
    otherwise: openById,
    every: 2000,
    signal,
  });
  return h("div", {},
    heading({ title: t("sales") },
      h("a", { class: "button", href: "#/campaign" }, t("campaign.find")),
      h("a", { class: "button", href: "#/sales/import", "data-scope": "sales" }, t("import")),
      h("a", { class: "button primary", href: "#/sales/new", "data-scope": "sales" }, t("sale.new"))),
    search(filters, filtered),
    list.element);
}

/**
 * @param {Record<string, string>} filters
 * @param {boolean} filtered
 */
function search(filters, filtered) {
  /** @type {[string, string][]} */
  const states = SALE_STATES.map((state) => [state, t(`state.${state}`)]);
  /** @param {"q" | "campaign" | "sku"} name */
  const input = (name) => field(t(`field.${name}`), h("input", { name, value: filters[name] }));
  return searchCard({
    path: "/sales",
    fields: [
      input("q"),
      field(t("state"), select("state", [["", t("any")], ...states], filters.state)),
      input("campaign"),
      input("sku"),
    ],
    read: (entries) => ({
      ...Object.fromEntries(FILTERS.map((name) => [name, entries.text(name)])),
      q: entries.text("q").replace(/^#(?=\d+$)/, ""), // As the list shows an id.
    }),
    filtered,
  });
}

/** The list needs MySQL, and a pause does not. */
function openById() {
  const input = h("input", { name: "voucherId", inputmode: "numeric" });
  return form({
    fields: [field(t("field.voucherId"), input, { hint: t("sales.openHint"), wide: true })],
    action: t("sales.open"),
    submit: (entries) => (location.hash = `#/sales/${entries.required("voucherId", parseId, t("form.expectId"))}`),
  });
}

/** @param {boolean} filtered */
function noSales(filtered) {
  return empty(h("h2", {}, t(filtered ? "sales.noMatch" : "sales.none")), !filtered && h("p", {}, t("sales.noneHint")));
}

/** @param {{id: Id, title: string}} sale */
export function saleName({ id, title }) {
  return h("a", { class: "name", href: `#/sales/${id}` }, h("bdi", {}, title), " ", h("small", {}, `#${id}`));
}

/** @param {Sale[]} sales */
function salesTable(sales) {
  return table(sales, [
    {
      label: t("sale"),
      cell: (sale) => h("div", {}, saleName(sale), (sale.campaign ?? sale.sku) && h("small", { class: "tags" },
        sale.campaign && campaignLink(sale.campaign), sale.sku && h("bdi", {}, sale.sku))),
    },
    { label: t("state"), cell: stateCell },
    { label: t("sale.window"), cell: periodCell },
    { label: t("field.payValue"), cell: (sale) => money(sale.payValue), numeric: true },
    { label: t("sale.left"), cell: stockCell, numeric: true },
  ]);
}

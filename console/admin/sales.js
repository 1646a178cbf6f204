import { listSales } from "./api.js";
import { h, update } from "./dom.js";
import { follow } from "./feed.js";
import { count, money, period } from "./format.js";
import { badge, empty, heading, loading, meter, pager, table } from "./widgets.js";
import { t } from "./words.js";

const PAGE_SIZE = "25";

/** @param {Visit} visit */
export function salesPage({ query, signal }) {
  const list = h("div", { class: "live" }, loading());
  const wanted = new URLSearchParams([...query, ["limit", PAGE_SIZE]]);
  follow({
    load: () => listSales(wanted),
    show: ({ data, next }) => update(list, data.length ? salesTable(data) : noSales(), pager("#/sales", query, next)),
    every: 2000,
    signal,
  });
  const create = h("a", { class: "button primary", href: "#/sales/new" }, t("sale.new"));
  return h("div", {}, heading({ title: t("sales") }, create), list);
}

const noSales = () => empty(h("h2", {}, t("sales.none")), h("p", {}, t("sales.noneHint")));

/** @param {Sale[]} sales */
function salesTable(sales) {
  return h("div", { class: "card flush" }, table(sales, [
    {
      label: t("sale"),
      cell: ({ id, title }) => h("a", { class: "name", href: `#/sales/${id}` },
        h("bdi", {}, title), " ", h("small", {}, `#${id}`)),
    },
    { label: t("state"), cell: (sale) => badge(sale.state) },
    { label: t("sale.window"), cell: period },
    { label: t("sale.price"), cell: (sale) => money(sale.payValue), numeric: true },
    {
      label: t("sale.left"),
      cell: ({ stock, total }) => h("div", { class: "left" },
        `${count(stock)} / ${count(total)}`, meter([["stock", stock], ["none", total - stock]])),
      numeric: true,
    },
  ]));
}

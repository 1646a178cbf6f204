// What was paid and refunded in a period: in all, by day and by sale.
import { listTakings } from "./api.js";
import { chartCard } from "./chart-card.js";
import { h, update } from "./dom.js";
import { explain } from "./failures.js";
import { follow } from "./feed.js";
import { field } from "./form.js";
import { NOTHING, count, money, parseId } from "./format.js";
import { address, campaignLink, pick, saleLink, searchCard, toQuery } from "./lists.js";
import { labelOf } from "./sale-fields.js";
import { saleName } from "./sales.js";
import { serviceStatus, statusNews } from "./status.js";
import { titleFinder } from "./titles.js";
import { callout, heading, hint, section, table, tile } from "./widgets.js";
import { t } from "./words.js";

const DAY_MS = 86_400_000;
const MOST_DAYS = 366;
const MOST_SALES = 20;

/** @param {Visit} visit */
export function takingsPage({ query, signal }) {
  const filters = pick(query, ["voucherId", "campaign", "from", "to"]);
  const [periods, problem] = [h("p", { class: "related" }), h("div")];
  const [tiles, tables] = [h("div", { class: "board" }), h("div", { class: "stack" })];
  const chart = chartCard(t("takings.byDay"), "bar", { showValue: money }, signal);
  chart.element.classList.add("wide");
  const findTitle = titleFinder();

  async function load() {
    const [days = [], sales = []] = await Promise.all(["day", "sale"].map(async (by) =>
      (await listTakings(toQuery({ ...filters, by }))).data));
    const best = sales.sort((one, other) => other.netValue - one.netValue).slice(0, MOST_SALES);
    const titled = await Promise.all(best.map(async ({ voucherId: id = "", ...sums }) =>
      ({ ...sums, id, title: await findTitle(id) })));
    return { days, sales: titled, saleCount: sales.length };
  }

  /** @param {Awaited<ReturnType<typeof load>>} takings */
  function show({ days, sales, saleCount }) {
    update(problem);
    update(tiles, ...sumTiles(days));
    const shown = withQuietDays(days).slice(-MOST_DAYS);
    chart.draw(shown.map(({ day = "" }) => day), [
      { tone: "paid", label: t("takings.paid"), values: shown.map(({ paidValue }) => paidValue) },
      { tone: "refunded", label: t("takings.refunded"), values: shown.map(({ refundedValue: sum }) => sum && -sum) },
    ], !days.length && t("takings.none"));
    update(tables,
      days.length > 0 && section(t("takings.days"), h("div", {},
        takingsTable(days.slice(-MOST_DAYS).reverse(), t("takings.day"), ({ day }) => day),
        days.length > MOST_DAYS && hint(t("takings.lastDays", { count: count(MOST_DAYS) })))),
      sales.length > 0 && section(t("takings.sales"), h("div", {},
        takingsTable(sales, t("sale"), ({ id, title }) => (title ? saleName({ id, title }) : saleLink(id))),
        saleCount > MOST_SALES && hint(t("takings.bestSales", { shown: MOST_SALES, count: count(saleCount) })))));
  }

  /** @param {import("./http.js").Failure} failure */
  function blank(failure) {
    update(problem, callout("warn", explain(failure)));
    update(tiles, ...sumTiles(undefined));
    chart.draw([], [], NOTHING);
    update(tables);
  }

  const drawPeriods = () => update(periods, ...periodLinks(filters));
  statusNews.addEventListener("change", drawPeriods, { signal });
  drawPeriods();
  update(tiles, ...sumTiles(undefined));
  follow({ load, show, blank, gone: blank, needs: "mysql", every: 5000, signal });
  const facts = [filters.voucherId && saleLink(filters.voucherId), filters.campaign && campaignLink(filters.campaign)];
  return h("div", {},
    heading({ title: t("takings"), facts }, h("a", { class: "button", href: "#/strays" }, t("strays"))),
    search(filters), periods, h("div", { class: "stack" }, problem, tiles, chart.element, tables));
}

/** @param {Record<string, string>} filters */
function search(filters) {
  /** @type {(name: string, attributes?: import("./dom.js").Attributes) => HTMLElement} */
  const input = (name, attributes) => field(labelOf(name), h("input", { name, value: filters[name], ...attributes }));
  return searchCard({
    path: "/takings",
    fields: [
      input("from", { type: "date" }), input("to", { type: "date" }),
      input("voucherId", { inputmode: "numeric" }), input("campaign"),
    ],
    read: (entries) => ({
      from: entries.optional("from", String, t("form.expectTime")),
      to: entries.optional("to", String, t("form.expectTime")),
      voucherId: entries.optional("voucherId", parseId, t("form.expectId")),
      campaign: entries.text("campaign"),
    }),
    filtered: Object.values(filters).some(Boolean),
  });
}

/** @type {(day: string, days: number) => string} */
const addDays = (day, days) => new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, "2027-04-13".length);

/**
 * A day is the shop's, wherever the operator is.
 * @param {Record<string, string>} filters
 */
function periodLinks(filters) {
  const { timeZone } = serviceStatus();
  if (!timeZone) return [];
  const today = new Date().toLocaleDateString("sv", { timeZone }); // Swedish dates are written as ISO 8601 has them.
  const periods = /** @type {const} */ ([
    ["today", today, today],
    ["yesterday", addDays(today, -1), addDays(today, -1)],
    ["week", addDays(today, -6), today],
    ["month", addDays(today, -29), today],
    ["always", "", ""],
  ]);
  return [
    ...periods.map(([name, from, to]) => h("a", {
      href: address("/takings", { ...filters, from, to }),
      "aria-current": from === filters.from && to === filters.to && "true",
    }, t(`takings.${name}`))),
    h("small", {}, t("takings.zone", { zone: timeZone })),
  ];
}

/**
 * The service lists only the days that have any.
 * @param {Takings[]} days oldest first
 * @returns {Partial<Takings>[]}
 */
function withQuietDays(days) {
  const [first = "", last = ""] = [days[0]?.day, days.at(-1)?.day];
  const byDay = new Map(days.map((takings) => [takings.day, takings]));
  const length = days.length && (Date.parse(last) - Date.parse(first)) / DAY_MS + 1;
  return Array.from({ length }, (_, index) => addDays(first, index)).map((day) => byDay.get(day) ?? { day });
}

/** @param {Takings[] | undefined} days */
function sumTiles(days) {
  /** @param {"paidUnits" | "paidValue" | "refundedUnits" | "refundedValue" | "netValue"} name */
  const sum = (name) => days?.reduce((total, takings) => total + takings[name], 0);
  /** @param {"paid" | "refunded"} kind */
  const part = (kind) =>
    tile(t(`takings.${kind}`), money(sum(`${kind}Value`)), t("takings.units", { count: count(sum(`${kind}Units`)) }));
  return [
    tile(t("takings.net"), money(sum("netValue")), t("takings.netNote")),
    h("div", { class: "tile-pair" }, part("paid"), part("refunded")),
  ];
}

/**
 * @template {Takings} Row
 * @param {Row[]} rows
 * @param {string} label
 * @param {(row: Row) => import("./dom.js").Child} cell
 */
function takingsTable(rows, label, cell) {
  return table(rows, [
    { label, cell },
    { label: t("takings.paidUnits"), cell: ({ paidUnits }) => count(paidUnits), numeric: true },
    { label: t("takings.paid"), cell: ({ paidValue }) => money(paidValue), numeric: true },
    { label: t("units.refunded"), cell: ({ refundedUnits }) => count(refundedUnits), numeric: true },
    { label: t("takings.refunded"), cell: ({ refundedValue }) => money(refundedValue), numeric: true },
    { label: t("takings.net"), cell: ({ netValue }) => h("strong", {}, money(netValue)), numeric: true },
  ]);
}

// What the service read in a sheet, what it refuses, and what looks like a slip.
import { h } from "./dom.js";
import { NOTHING, count, moment, money } from "./format.js";
import { labelOfColumn } from "./import-columns.js";
import { saleLink, sheet } from "./lists.js";
import { inLanguage } from "./reports.js";
import { SALE_FIELDS, isChosen, labelOf, showValue } from "./sale-fields.js";
import { periodCell } from "./standing.js";
import { badge, callout, hint, loose, table } from "./widgets.js";
import { t } from "./words.js";

const MAX_SHOWN = 1000;
const MAX_ROWS_NAMED = 10;
const MAX_PROBLEMS_SENT = 20;

/** @param {SheetProblem[]} problems */
export function problemsView(problems) {
  const readings = problems[0]?.readings;
  return [
    callout("bad", t(problems.length < MAX_PROBLEMS_SENT ? "import.refused" : "import.refusedMany")),
    h("ul", { class: "card problems" }, ...problems.map((problem) =>
      h("li", {}, placeOf(problem), h("bdi", {}, inLanguage(problem.words))))),
    readings && sheet(table(readings, [
      { label: t("field.encoding"), cell: ({ encoding }) => encoding },
      { label: t("field.title"), cell: ({ title }) => loose(title) },
    ])),
  ];
}

/** @param {SheetProblem} problem its column is one of ours, or a letter */
function placeOf({ row, column }) {
  if (!row) return undefined;
  const label = !column ? t("import.atRow", { row })
    : /^[A-Z]+$/.test(column) ? t("import.atLetter", { row, column })
      : t("import.atField", { row, label: labelOfColumn(column) });
  return h("strong", {}, t("labelled", { label }));
}

/**
 * A sentence for each kind of term that the service would take, but that looks like a slip.
 * @param {Import} report
 */
export function doubtsAbout({ sales }) {
  const isPast = (/** @type {string | undefined} */ time) => Date.parse(time ?? "") <= Date.now();
  /** @type {(words: "ended" | "begun" | "dear", applies: (sale: ImportedSale) => boolean) => string[]} */
  function doubt(words, applies) {
    const found = sales.filter((sale) => sale.result === "new" && applies(sale));
    const [first] = found;
    if (!first) return [];
    const named = found.slice(0, MAX_ROWS_NAMED).map(({ row }) => row).join(", ");
    return [t(`import.${words}`, {
      rows: found.length > MAX_ROWS_NAMED ? t("import.andMore", { named, count: count(found.length - MAX_ROWS_NAMED) }) : named,
      title: first.title ?? "",
      begin: moment(first.beginTime),
      end: moment(first.endTime),
      price: money(first.payValue),
      worth: money(first.actualValue),
    })];
  }
  return [
    ...doubt("ended", ({ endTime }) => isPast(endTime)),
    ...doubt("begun", ({ beginTime, endTime }) => isPast(beginTime) && !isPast(endTime)),
    ...doubt("dear", ({ payValue = 0, actualValue = payValue }) => payValue > actualValue),
  ];
}

/** @param {Import} report */
export function reportView(report) {
  const { dryRun, encoding, worksheet = "", sampleTitle: title, sales } = report;
  const figures = { count: count(report.new), existing: count(report.existing) };
  const verdict = !dryRun ? "import.made" : report.new ? "import.dryRun" : "import.nothingNew";
  return [
    callout(verdict === "import.dryRun" ? "warn" : "good", t(verdict, figures)),
    ...doubtsAbout(report).map((doubt) => callout("warn", doubt)),
    h("div", { class: "remarks" },
      hint(encoding ? t("import.readAs", { encoding, title }) : t("import.readFrom", { worksheet, title })),
      hint(t("import.zone", { zone: report.sheet.timeZone })),
      ...report.warningWords.map((words) => hint(inLanguage(words))),
      sales.length > MAX_SHOWN && hint(t("import.firstRows", { count: count(MAX_SHOWN) }))),
    sheet(table(sales.slice(0, MAX_SHOWN), [
      { label: t("sale"), cell: (sale) => h("div", {}, h("bdi", { class: "name" }, sale.title), rulesOf(sale)) },
      { label: t("import.row"), cell: ({ row }) => String(row) },
      {
        label: t("state"),
        cell: ({ result, id }) => h("span", {}, badge(result), " ", id !== undefined && saleLink(id)),
      },
      {
        label: t("sale.window"),
        cell: ({ beginTime, endTime }) => (beginTime && endTime ? periodCell({ beginTime, endTime }) : NOTHING),
      },
      { label: t("field.payValue"), cell: ({ payValue }) => money(payValue), numeric: true },
      { label: t("field.actualValue"), cell: (sale) => money(sale.actualValue ?? sale.payValue), numeric: true },
      { label: t("field.stock"), cell: ({ stock }) => count(stock), numeric: true },
    ])),
  ];
}

/** @param {Partial<Sale>} sale */
function rulesOf(sale) {
  const chosen = SALE_FIELDS.filter((each) => !each.required && isChosen(each, sale));
  return h("small", { class: "tags" }, ...chosen.map(({ name }) =>
    h("span", {}, t("labelled", { label: labelOf(name) }), h("bdi", {}, showValue(name, sale[name])))));
}

// Many sales from a sheet. Nothing is made until the operator has seen what a dry run read.
import { importSales } from "./api.js";
import { h } from "./dom.js";
import { field, form, invalid, select } from "./form.js";
import { NOTHING, count, money } from "./format.js";
import { asFailure } from "./http.js";
import { backTo, saleLink, sheet, toQuery } from "./lists.js";
import { SALE_FIELDS, isChosen, labelOf, showValue } from "./sale-fields.js";
import { periodCell } from "./standing.js";
import { badge, button, callout, heading, hint, loose, table, toast } from "./widgets.js";
import { t } from "./words.js";

const MAX_BYTES = 8 * 1024 * 1024;
const MAX_SHOWN = 1000;
const ENCODINGS = ["UTF-8", "GBK", "GB18030", "Big5", "Shift_JIS", "windows-1252"];
const EXAMPLE = "sku,title,price,stock,beginTime,endTime\nSOCKS,Socks,19.99,500,2027-11-11 10:00,2027-11-11";

export function importPage() {
  const result = h("div", { class: "stack", tabindex: -1 });
  const file = h("input", { name: "file", type: "file", accept: ".xlsx,.csv,.tsv,.txt,text/csv" });
  const pasted = h("textarea", { name: "sheet", rows: 4, placeholder: EXAMPLE, spellcheck: "false" });
  let edits = 0;

  /** @param {import("./dom.js").Child[]} content */
  function show(...content) {
    result.replaceChildren(...content.filter((child) => child !== false && child !== undefined));
    result.focus();
  }

  const chooser = form({
    fields: [
      field(t("import.file"), file, { hint: t("import.fileHint"), wide: true }),
      field(t("import.pasted"), pasted, { wide: true }),
      field(t("field.encoding"), select("encoding", ENCODINGS.map((name) => [name, name])),
        { hint: t("import.encodingHint") }),
      field(t("field.worksheet"), h("input", { name: "worksheet" }), { hint: t("import.worksheetHint") }),
      field(t("field.dates"), select("dates",
        [["", "2027-11-30"], ["day-first", "30/11/2027"], ["month-first", "11/30/2027"]])),
    ],
    action: t("import.check"),
    draft: "import",
    async submit(entries) {
      const checked = edits;
      const { content, options } = await readSheet(file.files?.[0], pasted.value, entries);
      const send = (dryRun = "") => importSales(content, toQuery({ ...options, dryRun }));
      const create = async () => {
        const made = await send();
        toast(t("import.done", { count: count(made.data.new) }));
        show(...report(made));
      };
      const view = await send("true").then((reply) => report(reply, create), (error) => problemsOf(asFailure(error)));
      if (checked === edits) show(...view);
      return false;
    },
  });
  // What was checked is no longer what the form says.
  chooser.addEventListener("input", ({ target }) => {
    edits++;
    if (target === pasted) file.value = "";
    result.replaceChildren();
  });
  return h("div", {}, heading({ title: t("import.title"), back: backTo("sales") }),
    h("div", { class: "stack" }, h("div", { class: "card" }, chooser), result));
}

/**
 * Copies the bytes, so that what is created is what was checked, even if the file changes.
 * @param {File | undefined} file
 * @param {string} pasted
 * @param {import("./form.js").Entries} entries
 */
async function readSheet(file, pasted, entries) {
  if (!file && !pasted.trim()) throw invalid("file", t("import.nothing"));
  const source = file ?? new Blob([pasted]);
  if (source.size > MAX_BYTES) throw invalid(file ? "file" : "sheet", t("import.tooLarge"));
  const bytes = await source.arrayBuffer().catch(() => Promise.reject(invalid("file", t("import.changed"))));
  const options = {
    encoding: file && entries.text("encoding"),
    worksheet: file && entries.text("worksheet"),
    dates: entries.text("dates"),
  };
  return { content: new Blob([bytes]), options };
}

/** @param {import("./http.js").Failure} failure */
function problemsOf(failure) {
  if (!failure.problems) throw failure;
  const readings = failure.problems[0]?.readings;
  if (readings) {
    return [
      callout("bad", t("import.otherEncoding")),
      sheet(table(readings, [
        { label: t("field.encoding"), cell: ({ encoding }) => encoding },
        { label: t("field.title"), cell: ({ title }) => loose(title) },
      ])),
    ];
  }
  return [
    callout("bad", t("import.refused")),
    sheet(table(failure.problems, [
      { label: t("import.row"), cell: ({ row }) => count(row) },
      { label: t("import.column"), cell: ({ column }) => loose(column) },
      { label: t("import.problem"), cell: ({ cause }) => loose(cause) },
    ])),
  ];
}

/**
 * @param {Envelope<Import>} reply
 * @param {() => Promise<void>} [create] offered after a dry run
 */
function report({ data, warnings = [] }, create) {
  const figures = { count: count(data.new), existing: count(data.existing) };
  return [
    callout(create ? "warn" : "good", t(create ? "import.dryRun" : "import.made", figures)),
    hint(data.encoding ? t("import.readAs", { encoding: data.encoding, title: data.sampleTitle })
      : t("import.readFrom", { worksheet: data.worksheet ?? "", title: data.sampleTitle })),
    ...warnings.map((warning) => hint(warning)),
    data.sales.length > MAX_SHOWN && hint(t("import.firstRows", { count: count(MAX_SHOWN) })),
    sheet(table(data.sales.slice(0, MAX_SHOWN), [
      { label: t("sale"), cell: (sale) => h("div", {}, h("bdi", { class: "name" }, sale.title), rulesOf(sale)) },
      { label: t("import.row"), cell: ({ row }) => count(row) },
      {
        label: t("state"),
        cell: ({ result, id }) => h("span", {}, badge(result), " ", id !== undefined && saleLink(id)),
      },
      {
        label: t("sale.window"),
        cell: ({ beginTime, endTime }) => (beginTime && endTime ? h("span", { class: "badges" },
          periodCell({ beginTime, endTime }), " ", Date.parse(endTime) <= Date.now() && badge("ended")) : NOTHING),
      },
      { label: t("field.payValue"), cell: ({ payValue }) => money(payValue), numeric: true },
      { label: t("field.actualValue"), cell: (sale) => money(sale.actualValue ?? sale.payValue), numeric: true },
      { label: t("field.stock"), cell: ({ stock }) => count(stock), numeric: true },
    ])),
    create && data.new > 0 &&
      h("div", { class: "pager" }, button(t("import.create", figures), create, { class: "primary" })),
  ];
}

/** @param {Partial<Sale>} sale */
function rulesOf(sale) {
  const chosen = SALE_FIELDS.filter((each) => !each.required && isChosen(each, sale));
  return h("small", { class: "tags" }, ...chosen.map(({ name }) =>
    h("span", {}, t("labelled", { label: labelOf(name) }), h("bdi", {}, showValue(name, sale[name])))));
}

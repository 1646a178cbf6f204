// Creating a sale, and editing its texts and window.
import { createSale, editSale } from "./api.js";
import { h } from "./dom.js";
import { field, form, invalid } from "./form.js";
import { inputTime, parseId, parseInteger, parseMoney } from "./format.js";
import { closeButton, heading, openDialog, toast } from "./widgets.js";
import { t } from "./words.js";

const MAX_STOCK = 2 ** 31 - 1;
const MAX_PAY_MINUTES = 30 * 24 * 60;
const MINUTE_MS = 60_000;

export function newSalePage() {
  const now = Math.floor(Date.now() / MINUTE_MS) * MINUTE_MS;
  const [title, subTitle, rules] = textFields({});
  return h("div", { class: "narrow" },
    heading({ title: t("sale.new"), back: ["#/", t("sales")] }),
    h("div", { class: "card" }, form({
      fields: [
        title,
        subTitle,
        field(t("form.payValue"), h("input", { name: "payValue", inputmode: "decimal" })),
        field(t("form.actualValue"), h("input", { name: "actualValue", inputmode: "decimal" })),
        field(t("form.stock"), h("input", { name: "stock", inputmode: "numeric" })),
        field(t("form.payWithin"), h("input", { name: "payWithin", inputmode: "numeric", value: "15" }),
          { hint: t("form.payWithinHint") }),
        ...windowFields(now, now + 120 * MINUTE_MS),
        rules,
        field(t("form.shopId"), h("input", { name: "shopId", inputmode: "numeric" }), { hint: t("form.shopIdHint") }),
      ],
      action: t("sale.create"),
      cancel: h("a", { class: "button", href: "#/" }, t("cancel")),
      async submit(entries) {
        location.hash = `#/sales/${await createSale(readNewSale(entries))}`;
        toast(t("sale.created"));
      },
    })));
}

/**
 * @param {Sale} sale
 * @param {() => Promise<void>} refresh
 */
export function openEditor(sale, refresh) {
  const editor = form({
    fields: [...textFields(sale), ...windowFields(sale.beginTime, sale.endTime)],
    action: t("save"),
    cancel: closeButton(t("cancel")),
    async submit(entries) {
      // Only what was edited is sent, which leaves another operator's changes alone.
      const edits = Object.entries({ ...readTexts(entries), ...readWindow(entries) })
        .filter(([name]) => entries.text(name) !== String(before.get(name)).trim());
      if (edits.length) await editSale(sale.id, Object.fromEntries(edits));
      dialog.close();
      toast(t("sale.saved"));
      await refresh();
    },
  });
  const before = new FormData(editor);
  const dialog = openDialog(t("sale.editTitle"), editor);
}

/** @param {Partial<Sale>} sale */
function textFields({ title, subTitle, rules }) {
  const wide = { wide: true };
  return [
    field(t("form.title"), h("input", { name: "title", value: title, autofocus: true }), wide),
    field(t("form.subTitle"), h("input", { name: "subTitle", value: subTitle }), wide),
    field(t("form.rules"), h("textarea", { name: "rules", rows: 2 }, rules), wide),
  ];
}

/**
 * @param {string | number} begin
 * @param {string | number} end
 */
function windowFields(begin, end) {
  /** @type {(name: string, time: string | number) => HTMLInputElement} */
  const input = (name, time) => h("input", { name, type: "datetime-local", step: 1, value: inputTime(time) });
  const hint = t("form.zone", { zone: Intl.DateTimeFormat().resolvedOptions().timeZone });
  return [
    field(t("form.beginTime"), input("beginTime", begin), { hint }),
    field(t("form.endTime"), input("endTime", end)),
  ];
}

/** @param {import("./form.js").Entries} entries */
function readNewSale(entries) {
  const sale = {
    ...readTexts(entries),
    payValue: entries.required("payValue", parseMoney, t("form.expectMoney")),
    actualValue: entries.required("actualValue", parseMoney, t("form.expectMoney")),
    stock: entries.required("stock", ...integerWithin(0, MAX_STOCK)),
    payWithin: entries.optional("payWithin", ...integerWithin(1, MAX_PAY_MINUTES)),
    ...readWindow(entries),
    shopId: entries.optional("shopId", parseId, t("form.expectId")),
  };
  return { ...sale, payWithin: sale.payWithin && sale.payWithin * 60 };
}

/** @param {import("./form.js").Entries} entries */
function readTexts(entries) {
  return {
    title: entries.required("title", String, ""),
    subTitle: entries.text("subTitle"),
    rules: entries.text("rules"),
  };
}

/** @param {import("./form.js").Entries} entries */
function readWindow(entries) {
  const beginTime = entries.required("beginTime", parseTime, t("form.expectTime"));
  const endTime = entries.required("endTime", parseTime, t("form.expectTime"));
  if (endTime <= beginTime) throw invalid("endTime", t("form.endsTooEarly"));
  return { beginTime, endTime };
}

/** @param {string} text a time in the browser's zone */
function parseTime(text) {
  const time = new Date(text);
  return time.getTime() > 0 && time.getTime() < 2 ** 31 * 1000 ? time.toISOString().replace(".000", "") : undefined;
}

/**
 * @param {number} min
 * @param {number} max
 * @returns {[parse: (text: string) => number | undefined, expected: string]}
 */
function integerWithin(min, max) {
  /** @param {string} text */
  function parse(text) {
    const value = parseInteger(text);
    return value !== undefined && value >= min && value <= max ? value : undefined;
  }
  return [parse, t("form.expectInteger", { min, max })];
}

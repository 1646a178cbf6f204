// A sale's fields: how each is typed, read and shown. The form, the sale's page, the log and the import share them.
import { h } from "./dom.js";
import { field } from "./form.js";
import {
  NOTHING, count, currencySign, duration, exampleMoney, inputMoney, inputTime, moment, money, parseId, parseInteger,
  parseMoney,
} from "./format.js";
import { t, wordFor } from "./words.js";

/**
 * @typedef {object} Kind
 * @property {import("./dom.js").Attributes} [input] attributes of its control
 * @property {(value: any) => string} [typed] the value as it stands in the control
 * @property {(text: string) => unknown} [parse]
 * @property {() => string} [expected] said if `parse` finds nothing
 * @property {(value: any) => string} [shown]
 * @property {() => string} [unit] follows the label in a form
 */

/** @type {Kind} */
const TEXT = {};

/** @type {Kind} */
const PARAGRAPH = {};

/** @type {Kind} */
const FLAG = { shown: (value) => t(value ? "yes" : "no") };

/** @type {Kind} */
const ID = { input: { inputmode: "numeric" }, parse: parseId, expected: () => t("form.expectId") };

/** @type {Kind} */
const MONEY = {
  input: { inputmode: "decimal" },
  typed: inputMoney,
  parse: parseMoney,
  expected: () => t("form.expectMoney", { example: exampleMoney() }),
  shown: money,
  unit: () => t("form.currency", { sign: currencySign() }),
};

/** @type {Kind} */
const TIME = {
  input: { type: "datetime-local", step: 1 },
  typed: inputTime,
  parse: parseTime,
  expected: () => t("form.expectTime"),
  shown: moment,
};

/** @type {Kind} */
const MINUTES = {
  input: { inputmode: "decimal" },
  typed: (seconds) => String(Math.round(seconds / 0.6) / 100),
  parse(text) {
    const seconds = Math.round(Number(text.normalize("NFKC")) * 60);
    return seconds >= 1 && seconds <= 30 * 86_400 ? seconds : undefined;
  },
  expected: () => t("form.expectMinutes"),
  shown: duration,
  unit: () => t("form.minutes"),
};

/** @type {(min: number, max: number) => Kind} */
export const wholeNumber = (min, max) => ({
  input: { inputmode: "numeric" },
  parse(text) {
    const value = parseInteger(text);
    return value !== undefined && value >= min && value <= max ? value : undefined;
  },
  expected: () => t("form.expectInteger", { min, max }),
  shown: count,
});

/**
 * @typedef {object} SaleField
 * @property {keyof Sale} name
 * @property {Kind} kind
 * @property {boolean} [required]
 * @property {boolean} [rare] folded away
 * @property {boolean} [fixed] cannot be edited
 * @property {boolean} [wide]
 * @property {unknown} [usual] what it is when nobody chose
 */

/** @type {SaleField[]} */
export const SALE_FIELDS = [
  { name: "title", kind: TEXT, required: true, wide: true },
  { name: "subTitle", kind: TEXT, wide: true },
  { name: "payValue", kind: MONEY, required: true },
  { name: "actualValue", kind: MONEY, required: true },
  { name: "stock", kind: wholeNumber(0, 2 ** 31 - 1), required: true, fixed: true },
  { name: "payWithin", kind: MINUTES },
  { name: "beginTime", kind: TIME, required: true },
  { name: "endTime", kind: TIME, required: true },
  { name: "rules", kind: PARAGRAPH, wide: true },
  { name: "maxQuantity", kind: wholeNumber(1, 100), rare: true, usual: 1 },
  { name: "drawTime", kind: TIME, rare: true },
  { name: "waitList", kind: FLAG, rare: true, usual: false },
  { name: "mayRebuy", kind: FLAG, rare: true, usual: true },
  { name: "campaign", kind: TEXT, rare: true, fixed: true },
  { name: "sku", kind: TEXT, rare: true },
  { name: "requiredGroup", kind: TEXT, rare: true },
  { name: "groupUntil", kind: TIME, rare: true },
  { name: "shopId", kind: ID, rare: true, fixed: true, usual: 1 },
];

/** @param {string} text a time in the browser's zone */
export function parseTime(text) {
  const time = new Date(text);
  return time.getTime() > 0 && time.getTime() < 2 ** 31 * 1000 ? time.toISOString().replace(".000", "") : undefined;
}

export const zoneHint = () => t("form.zone", { zone: Intl.DateTimeFormat().resolvedOptions().timeZone });

/** @param {string} name */
export const labelOf = (name) => wordFor(`field.${name}`) ?? name;

/** @type {(saleField: SaleField, sale: Partial<Sale>) => boolean} */
export const isChosen = ({ name, usual }, sale) => ![undefined, "", usual].includes(sale[name]);

/**
 * @param {SaleField} saleField
 * @param {Partial<Sale>} sale
 */
export function inputFor({ name, kind, wide, usual }, sale) {
  const value = sale[name] ?? (kind === FLAG ? usual : undefined);
  const text = value === undefined ? "" : (kind.typed ?? String)(value);
  const control = kind === PARAGRAPH ? h("textarea", { name, rows: 2 }, text)
    : kind === FLAG ? h("input", { name, type: "checkbox", checked: Boolean(value) })
      : h("input", { name, value: text, autofocus: name === "title", ...kind.input });
  const hint = [wordFor(`hint.${name}`), kind === TIME && zoneHint()].filter(Boolean).join(" ");
  return field(labelOf(name) + (kind.unit?.() ?? ""), control, { wide, hint });
}

/**
 * @param {SaleField} saleField
 * @param {import("./form.js").Entries} entries
 * @returns {unknown} null for an empty field, which gives it its default
 */
export function readField({ name, kind, required }, entries) {
  if (kind === FLAG) return Boolean(entries.text(name));
  const [parse, expected] = [kind.parse ?? String, kind.expected?.() ?? ""];
  return (required ? entries.required(name, parse, expected) : entries.optional(name, parse, expected)) ?? null;
}

/**
 * @param {string} name of a field, or of something else that the log records
 * @param {unknown} value
 */
export function showValue(name, value) {
  if (value === undefined || value === "") return NOTHING;
  if (name === "status") return wordFor(`status.${value}`) ?? String(value);
  const plain = typeof value === "boolean" ? FLAG : name === "total" ? wholeNumber(0, Infinity) : TEXT;
  return ((SALE_FIELDS.find((each) => each.name === name)?.kind ?? plain).shown ?? String)(value);
}

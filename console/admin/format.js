// Numbers, amounts and times as people read and type them. Times are in the browser's zone.
import { locale } from "./language.js";

export const NOTHING = "–";

/** @param {number | undefined} value */
export const count = (value) => value?.toLocaleString(locale()) ?? NOTHING;

/** @type {{code: string, digits: number} | undefined} */
let currency;

/** @type {() => void} */
let noteCurrencyKnown;

/** @type {Promise<void>} until then no amount can be shown or typed */
export const currencyKnown = new Promise((resolve) => (noteCurrencyKnown = resolve));

export const knowsCurrency = () => currency !== undefined;

/**
 * @param {string} code
 * @param {number} [digits] the service's; without them the browser's
 * @returns {boolean} whether it replaces another
 */
export function useCurrency(code, digits) {
  digits ??= new Intl.NumberFormat("en", { style: "currency", currency: code }).resolvedOptions().maximumFractionDigits;
  const before = currency;
  currency = { code, digits: digits ?? 0 };
  noteCurrencyKnown();
  return before !== undefined && (before.code !== code || before.digits !== digits);
}

/**
 * A shop has one currency, so its short symbol is clear enough.
 * @param {number | undefined} minor in the currency's minor unit
 */
export function money(minor) {
  if (minor === undefined || !currency) return NOTHING;
  const unit = 10 ** currency.digits;
  const decimals = minor % unit ? currency.digits : 0;
  return (minor / unit).toLocaleString(locale(), {
    style: "currency", currency: currency.code, currencyDisplay: "narrowSymbol",
    minimumFractionDigits: decimals, maximumFractionDigits: decimals,
  });
}

/**
 * @param {string} language
 * @param {"narrowSymbol" | "symbol" | "code" | "name"} currencyDisplay
 */
export function currencySign(language = locale(), currencyDisplay = "narrowSymbol") {
  const format = currency &&
    new Intl.NumberFormat(language, { style: "currency", currency: currency.code, currencyDisplay });
  return format?.formatToParts(2).find(({ type }) => type === "currency")?.value ?? "";
}

/**
 * An amount as it stands in a form: 19.99 or 80.
 * @param {number} minor
 */
export function inputMoney(minor) {
  const digits = currency?.digits ?? 0;
  const text = String(minor).padStart(digits + 1, "0");
  const [whole, fraction] = [text.slice(0, text.length - digits), text.slice(text.length - digits)];
  return Number(fraction) ? `${whole}.${fraction}` : whole;
}

/** An amount with all the decimals of the currency, such as 19.99. */
export const exampleMoney = () => inputMoney(Number("19".padEnd(2 + (currency?.digits || 2), "9")));

/** @param {number | undefined} value */
export function milliseconds(value) {
  if (value === undefined) return NOTHING;
  return `${value.toLocaleString(locale(), { maximumFractionDigits: value < 10 ? 1 : 0 })} ms`;
}

/** @param {number} seconds */
export function duration(seconds) {
  const units = Object.entries({ day: 86_400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, length]) => seconds % length === 0) ?? ["second", 1];
  return (seconds / size).toLocaleString(locale(), { style: "unit", unit });
}

/** @param {number} value */
const twoDigits = (value) => String(value).padStart(2, "0");

/** @param {string | number} time */
export function clock(time) {
  const date = new Date(time);
  return [date.getHours(), date.getMinutes(), date.getSeconds()].map(twoDigits).join(":");
}

/** @param {string | number} time */
function day(time) {
  const date = new Date(time);
  return [date.getFullYear(), date.getMonth() + 1, date.getDate()].map(twoDigits).join("-");
}

/**
 * The browser's zone at that time, such as GMT+8.
 * @param {string | number} time
 */
export function zone(time = Date.now()) {
  const parts = new Intl.DateTimeFormat("en", { timeZoneName: "shortOffset" }).formatToParts(new Date(time));
  return parts.find(({ type }) => type === "timeZoneName")?.value.replace(/\+0$/, "") ?? "";
}

/** @param {string | number | undefined} time */
export const moment = (time) => (time ? `${day(time)} ${clock(time)} ${zone(time)}` : NOTHING);

/** @param {{beginTime: string, endTime: string}} sale */
export function period({ beginTime, endTime }) {
  /** @param {string} time */
  const minute = (time) => clock(time).replace(/:00$/, "");
  const begin = [day(beginTime), minute(beginTime), zone(beginTime) !== zone(endTime) && zone(beginTime)];
  const end = [day(beginTime) !== day(endTime) && day(endTime), minute(endTime), zone(endTime)];
  return [begin, end].map((parts) => parts.filter(Boolean).join(" ")).join(" – ");
}

/**
 * The value of a datetime-local input.
 * @param {string | number} time
 */
export const inputTime = (time) => `${day(time)}T${clock(time)}`;

/**
 * Allows full-width digits, as a Chinese keyboard types them, and commas between thousands.
 * @param {string} text
 */
function plain(text) {
  return text.normalize("NFKC").trim().replace("。", ".").replace("−", "-").replace(/,(?=\d{3}(\D|$))/g, "");
}

/** @param {string} text */
export const parseInteger = (text) => (/^[+-]?\d{1,15}$/.test(plain(text)) ? Number(plain(text)) : undefined);

/** @param {string} text */
export const parseId = (text) => /^#?0*([1-9]\d{0,18})$/.exec(plain(text))?.[1];

/** @param {string} sign */
function isOwnSign(sign) {
  const displays = /** @type {const} */ (["narrowSymbol", "symbol", "code", "name"]);
  // Japanese has 元 and 円, which people type after an amount.
  const signs = ["en", "zh-CN", "ja"].flatMap((language) => displays.map((each) => currencySign(language, each)));
  return !sign || signs.some((own) => plain(own).toUpperCase() === sign.toUpperCase());
}

/**
 * To the minor unit, digit by digit: 19.99 * 100 is not 1999.
 * @param {string} text
 */
export function parseMoney(text) {
  const [, before = "", whole, fraction = "", after = ""] = /^(\D*?)\s*(\d+)(?:\.(\d*))?\s*(\D*)$/.exec(plain(text)) ?? [];
  if (!currency || whole === undefined || !isOwnSign(before) || !isOwnSign(after)) return undefined;
  const { digits } = currency;
  const commaMayBeDecimal = digits >= 3 && /^[^.]*,[^.]*$/.test(text.normalize("NFKC"));
  if (commaMayBeDecimal || fraction.length > digits || whole.length + digits > 15) return undefined;
  return Number(whole + fraction.padEnd(digits, "0"));
}

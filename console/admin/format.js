// Numbers and times as people read and type them. Times are in the browser's zone.
import { locale } from "./language.js";

export const NOTHING = "–";

/** @param {number | undefined} value */
export const count = (value) => value?.toLocaleString(locale()) ?? NOTHING;

/** @param {number | undefined} fen */
export function money(fen) {
  if (fen === undefined) return NOTHING;
  return `¥${(fen / 100).toLocaleString(locale(), { minimumFractionDigits: fen % 100 ? 2 : 0 })}`;
}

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

/** @param {string | undefined} time */
export const moment = (time) => (time ? `${day(time)} ${clock(time)}` : NOTHING);

/** @param {{beginTime: string, endTime: string}} sale */
export function period({ beginTime, endTime }) {
  const end = day(beginTime) === day(endTime) ? clock(endTime) : moment(endTime);
  return [moment(beginTime), end].map((text) => text.replace(/:00$/, "")).join(" – ");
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

/**
 * Yuan to fen, digit by digit: 19.99 * 100 is not 1999.
 * @param {string} text
 */
export function parseMoney(text) {
  const [, yuan, cents = ""] = /^¥?\s*(\d{1,13})(?:\.(\d{0,2}))?\s*元?$/.exec(plain(text)) ?? [];
  return yuan === undefined ? undefined : Number(yuan + cents.padEnd(2, "0"));
}

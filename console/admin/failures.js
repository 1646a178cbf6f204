// Says what went wrong, in the operator's language and with the console's names for things.
import { STORES, STORE_NAMES, isDown } from "./status.js";
import { t, wordFor } from "./words.js";

/**
 * The service refuses a value in an English sentence. These are the ones that a form can cause.
 * @type {[RegExp, string][]}
 */
const REFUSALS = [
  [/has (?<length>\d+) characters; the most is (?<most>\d+)/, "invalid.long"],
  [/whole number from (?<min>-?\d+) to (?<max>\d+)/, "invalid.range"],
  [/from 1 to 255 bytes/, "invalid.bytes"],
  [/must not be blank|is required/, "form.required"],
  [/must be in the future/, "invalid.past"],
  [/only before the sale begins/, "invalid.begun"],
  [/after beginTime and before endTime/, "invalid.outsideWindow"],
  [/after beginTime/, "form.endsTooEarly"],
  [/what MySQL can hold/, "form.expectTime"],
  [/not the campaign of any sale/, "invalid.noCampaign"],
  [/must not be before from/, "form.endsTooEarly"],
  [/Java app|hmdp/, "invalid.besideHmdp"],
];

/**
 * @param {string} field
 * @param {string} message
 */
function explainInvalid(field, message) {
  const label = wordFor(`field.${field}`) ?? field;
  for (const [pattern, key] of REFUSALS) {
    const match = pattern.exec(message);
    if (match) return wordFor(key, { label, ...match.groups }) ?? message;
  }
  return t("invalid.other", { label, message });
}

/**
 * @param {string} message
 * @param {boolean} ofChange
 */
function explainBusy(message, ofChange) {
  if (/went back|being restored/.test(message)) return t("failure.wentBack");
  if (/being rebuilt/.test(message)) return t("failure.rebuilding");
  const store = STORES.find((each) => message.includes(`: ${STORE_NAMES[each]}`)) ?? STORES.find(isDown);
  const reason = store ? t("failure.storeBusy", { store: STORE_NAMES[store] }) : t("failure.busy");
  return ofChange ? t("failure.unchanged", { reason }) : reason;
}

/** @param {import("./http.js").Failure} failure */
export function explain({ code, field, message, ofChange }) {
  if (code === "invalid" && field) return explainInvalid(field, message);
  if (code === "busy") return explainBusy(message, ofChange);
  return wordFor(`failure.${code}`, { message }) ?? message;
}

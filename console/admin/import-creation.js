// Creates a checked sheet's sales, and finds out what became of them if the reply is lost.
import { importSales, listSales } from "./api.js";
import { count } from "./format.js";
import { asFailure } from "./http.js";
import { callout } from "./widgets.js";
import { t } from "./words.js";

const UNANSWERED = "seckill.import";

/**
 * A call to create whose reply has not come. It is kept through a reload, which the sheet is not.
 * @typedef {object} Attempt
 * @property {string} file its name, or empty for pasted cells
 * @property {number} count of new sales
 * @property {string} sku of one of them. An import creates all or none, so one tells.
 * @property {number} sentAt
 */

/** @typedef {Attempt & {outcome: "unknown" | "created" | "absent"}} LostReply */

/** @typedef {{file: string, content: Blob, query: URLSearchParams, report: Import}} CheckedSheet */

/** @returns {Attempt | null} */
const unanswered = () => JSON.parse(sessionStorage.getItem(UNANSWERED) ?? "null");

export const forgetLostReply = () => sessionStorage.removeItem(UNANSWERED);

/**
 * @param {CheckedSheet} checked
 * @returns {Promise<Import | undefined>} nothing if the outcome is unknown; a refusal is thrown
 */
export async function createSales({ file, content, query, report }) {
  const sku = report.sales.find(({ result }) => result === "new")?.sku;
  sessionStorage.setItem(UNANSWERED, JSON.stringify({ file, count: report.new, sku, sentAt: Date.now() }));
  try {
    const { data } = await importSales(content, query);
    forgetLostReply();
    return data;
  } catch (error) {
    const { status, code } = asFailure(error);
    if (code !== "busy" && !(status >= 400 && status < 500)) return undefined;
    forgetLostReply();
    throw error;
  }
}

/**
 * Asks the service about the call whose reply was lost, if there is one. That call may still be running, so after
 * `absent` it is asked about again the next time.
 * @returns {Promise<LostReply | undefined>}
 */
export async function askAboutLostReply() {
  const attempt = unanswered();
  if (!attempt) return undefined;
  const outcome = await listSales(new URLSearchParams({ sku: attempt.sku }))
    .then(({ data }) => (data.length ? "created" : "absent"), (error) => asFailure(error) && "unknown");
  // Another question may have been answered sooner.
  if (unanswered()?.sentAt !== attempt.sentAt) return undefined;
  if (outcome === "created") forgetLostReply();
  return /** @type {LostReply} */ ({ ...attempt, outcome });
}

/** @param {string} file */
export const nameOfSheet = (file) => (file ? t("import.named", { file }) : t("import.pastedCells"));

/** @param {LostReply} lost */
export function lostReplyView({ file, count: sales, outcome }) {
  return callout(/** @type {const} */ ({ unknown: "bad", created: "good", absent: "warn" })[outcome],
    t(`import.lost.${outcome}`, { sheet: nameOfSheet(file), count: count(sales) }));
}

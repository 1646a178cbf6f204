// Orders as a CSV file, which has only those that MySQL has.
import { downloadOrders, getSale, getStatus } from "./api.js";
import { h } from "./dom.js";
import { count } from "./format.js";
import { toQuery } from "./lists.js";
import { isKnown } from "./standing.js";
import { concerning, retract, toast } from "./toasts.js";
import { t } from "./words.js";

/** @param {Record<string, Id>} filters as GET /admin/orders takes them */
export function exportOrders(filters) {
  const file = filters.voucherId ? `sale-${filters.voucherId}-orders.csv` : "orders.csv";
  return concerning(file, save(file, filters));
}

/**
 * @param {string} file
 * @param {Record<string, Id>} filters
 */
async function save(file, filters) {
  const queued = await queuedOrders(filters.voucherId); // First, since one that is stored in between may be missed.
  const href = URL.createObjectURL(await downloadOrders(toQuery(filters)));
  h("a", { href, download: file }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  const topic = `export:${file}`;
  if (queued === 0) retract(topic);
  else toast(() => t(queued ? "export.lacks" : "export.mayLack", { file, count: count(queued) }), "warn", topic);
}

/**
 * @param {Id | undefined} voucherId
 * @returns {Promise<number | undefined>} nothing if there may be some
 */
async function queuedOrders(voucherId) {
  if (voucherId) return getSale(voucherId).then((sale) => (isKnown(sale) ? sale.orders?.queued : undefined));
  const { redis, queue, setAside } = await getStatus();
  return redis && queue === 0 && setAside === 0 ? 0 : undefined;
}

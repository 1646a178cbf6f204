// The operator's routes. The token lives as long as the tab.
import { Failure, download, request } from "./http.js";

const TOKEN = "seckill.token";
const SLOW = { timeout: 120_000 }; // For calls that read every order of a sale.

/** Sends `change` on signing in and out. */
export const session = new EventTarget();

export const signedIn = () => sessionStorage.getItem(TOKEN) !== null;

/** @param {string} token */
export async function signIn(token) {
  // Unlike the other routes, this one answers while the stores are down.
  await download("/metrics", { headers: bearer(token) });
  sessionStorage.setItem(TOKEN, token);
  session.dispatchEvent(new Event("change"));
}

export function signOut() {
  if (!signedIn()) return;
  sessionStorage.removeItem(TOKEN);
  session.dispatchEvent(new Event("change"));
}

/** @param {string} token */
function bearer(token) {
  const bytes = String.fromCharCode(...new TextEncoder().encode(token)); // fetch takes a header as bytes.
  return { Authorization: `Bearer ${bytes}` };
}

/**
 * @template Result
 * @param {(path: string, options: import("./http.js").Options) => Promise<Result>} send
 * @param {string} path
 * @param {import("./http.js").Options} options
 */
async function authorized(send, path, options = {}) {
  try {
    const headers = { ...options.headers, ...bearer(sessionStorage.getItem(TOKEN) ?? "") };
    return await send(path, { ...options, headers });
  } catch (error) {
    if (error instanceof Failure && error.status === 401) signOut();
    throw error;
  }
}

/** @type {<Data>(path: string, options?: import("./http.js").Options) => Promise<Envelope<Data>>} */
const envelope = (path, options) => authorized((to, signed) => request(to, signed), path, options);

/**
 * @template Data
 * @param {string} path
 * @param {import("./http.js").Options} [options]
 * @returns {Promise<Data>}
 */
async function data(path, options) {
  return /** @type {Data} */ ((await envelope(path, options)).data);
}

/**
 * The Idempotency-Key of each call whose outcome is unknown.
 * @type {Map<string, string>}
 */
const unsettled = new Map();

/**
 * Posts so that trying again after a lost reply cannot act twice.
 * @template Data
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<Data>}
 */
async function postOnce(path, body) {
  const call = JSON.stringify([path, body]);
  const key = unsettled.get(call) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  unsettled.set(call, key);
  try {
    const result = await data(path, { method: "POST", body, headers: { "Idempotency-Key": key } });
    unsettled.delete(call);
    return /** @type {Data} */ (result);
  } catch (error) {
    // A conflict is an answer too: with its key, a later try would only get the same one.
    if (error instanceof Failure && error.status === 409) unsettled.delete(call);
    throw error;
  }
}

/** @type {(query: URLSearchParams) => Promise<Envelope<Sale[]>>} */
export const listSales = (query) => envelope(`/admin/sales?${query}`);

/** @type {(sale: object) => Promise<Id>} */
export const createSale = (sale) => postOnce("/voucher/seckill", sale);

/** @type {(id: Id) => Promise<Sale>} */
export const getSale = (id) => data(`/admin/sales/${id}`);

/** @type {(id: Id, changes: object) => Promise<Sale>} */
export const editSale = (id, changes) => data(`/admin/sales/${id}`, { method: "PATCH", body: changes });

/** @type {(id: Id, step: "pause" | "resume") => Promise<Sale>} */
export const switchSale = (id, step) => data(`/admin/sales/${id}/${step}`, { method: "POST" });

/** @type {(id: Id, delta: number) => Promise<{total: number}>} */
export const restock = (id, delta) => postOnce(`/admin/sales/${id}/restock`, { delta });

/** @type {(id: Id) => Promise<Audit>} */
export const audit = (id) => data(`/admin/sales/${id}/audit`, SLOW);

/** @type {(id: Id) => Promise<Audit>} */
export const repair = (id) => data(`/admin/sales/${id}/repair`, { method: "POST", ...SLOW });

/** @type {(id: Id, seconds: number) => Promise<Activity>} */
export const getActivity = (id, seconds) => data(`/admin/sales/${id}/activity?seconds=${seconds}`);

/** @type {(id: Id) => Promise<Blob>} */
export const exportOrders = (id) => authorized(download, `/admin/sales/${id}/orders?format=csv`, SLOW);

/** @type {(query: URLSearchParams) => Promise<Envelope<Order[]>>} */
export const findOrders = (query) => envelope(`/admin/orders?${query}`);

/** @type {(id: string) => Promise<Order>} */
export const getOrder = (id) => data(`/admin/orders/${id}`);

/** @type {(id: string, step: "cancel" | "redeem" | "refund") => Promise<Order>} */
export const changeOrder = (id, step) => postOnce(`/admin/orders/${id}/${step}`);

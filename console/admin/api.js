// The operator's routes. The token lives as long as the tab.
import { currencyKnown } from "./format.js";
import { Failure, download, request } from "./http.js";

const TOKEN = "seckill.token";
const CURRENCY_WAIT_MS = 1000;
const SLOW = { timeout: 120_000 }; // For calls that may read every order of a sale.
const UPLOAD = { timeout: 300_000 }; // Two minutes each way, and the import between them.

/** @typedef {import("./http.js").Options} Options */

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

let reads = new AbortController();

/** A browser has few connections, and reads that wait for a silent store must not keep a pause from one. */
export function abandonReads() {
  reads.abort();
  reads = new AbortController();
}

/**
 * @template Result
 * @param {(path: string, options: Options) => Promise<Result>} send
 * @param {string} path
 * @param {Options} options
 */
async function authorized(send, path, options = {}) {
  try {
    const headers = { ...options.headers, ...bearer(sessionStorage.getItem(TOKEN) ?? "") };
    return await send(path, { ...options, headers });
  } catch (error) {
    if (error instanceof Failure && error.status === 401) signOut();
    if (error instanceof Failure && error.code === "unreachable" && options.method) error.code = "reply_lost";
    throw error;
  }
}

/** @type {<Data>(path: string, options?: Options) => Promise<Envelope<Data>>} */
const envelope = (path, options) => authorized((to, signed) => request(to, signed), path, options);

/**
 * @template Data
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<Data>}
 */
async function data(path, options) {
  return /** @type {Data} */ ((await envelope(path, options)).data);
}

/**
 * The currency comes with the status, which a silent store makes slow. So a reading waits for it only briefly, and
 * is then shown without its amounts.
 * @template Data
 * @param {Promise<Data>} reading
 */
async function withCurrency(reading) {
  const result = await reading;
  await Promise.race([currencyKnown, new Promise((resolve) => setTimeout(resolve, CURRENCY_WAIT_MS))]);
  return result;
}

/** @type {<Data>(path: string) => Promise<Data>} */
const read = (path) => withCurrency(data(path, { signal: reads.signal }));

/** @type {<Row>(path: string, query: URLSearchParams) => Promise<Envelope<Row[]>>} */
const list = (path, query) => withCurrency(envelope(`${path}?${query}`, { signal: reads.signal }));

/**
 * The route's latest call, if its outcome is unknown. It outlives a reload, as the form that sent it does.
 * @param {string} path
 * @returns {{key: string, body: string} | null}
 */
const unsettled = (path) => JSON.parse(sessionStorage.getItem(`seckill.unsettled:${path}`) ?? "null");

/**
 * Posts so that trying again after a lost reply cannot act twice. Another call to the route ends that: from then
 * on, the same body is a new wish.
 * @template Data
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<Envelope<Data> & {retried: boolean}>}
 */
async function postOnce(path, body) {
  const [place, text, earlier] = [`seckill.unsettled:${path}`, JSON.stringify(body ?? {}), unsettled(path)];
  const retried = earlier?.body === text;
  const key = retried ? earlier.key : crypto.getRandomValues(new Uint32Array(4)).join("-");
  sessionStorage.setItem(place, JSON.stringify({ key, body: text }));
  const settle = () => unsettled(path)?.key === key && sessionStorage.removeItem(place);
  try {
    const reply = await envelope(path, { method: "POST", body, headers: { "Idempotency-Key": key } });
    settle();
    return { .../** @type {Envelope<Data>} */ (reply), retried };
  } catch (error) {
    // Any other refusal says only that this try did nothing, and nothing about an earlier one.
    const answered = error instanceof Failure && !["reply_lost", "unconfirmed"].includes(error.code);
    if (answered && (error.status === 409 || !retried)) settle();
    throw error;
  }
}

/** @type {(query: URLSearchParams) => Promise<Envelope<Sale[]>>} */
export const listSales = (query) => list("/admin/sales", query);

/** @type {(sale: object) => Promise<Envelope<Id>>} */
export const createSale = (sale) => postOnce("/voucher/seckill", sale);

/** @type {(sheet: Blob, query: URLSearchParams) => Promise<Envelope<Import>>} */
export const importSales = (sheet, query) =>
  envelope(`/admin/sales/import?${query}`, { method: "POST", body: sheet, ...UPLOAD });

/** @type {(id: Id) => Promise<Sale>} */
export const getSale = (id) => read(`/admin/sales/${id}`);

/** @type {(id: Id, changes: object) => Promise<Sale>} */
export const editSale = (id, changes) => data(`/admin/sales/${id}`, { method: "PATCH", body: changes });

/** @type {(id: Id) => Promise<Id>} */
export const deleteSale = (id) => data(`/admin/sales/${id}`, { method: "DELETE" });

/** @type {(id: Id, step: "pause" | "resume") => Promise<Partial<Sale>>} */
export const switchSale = (id, step) => data(`/admin/sales/${id}/${step}`, { method: "POST" });

/** @type {(id: Id, delta: number) => Promise<Envelope<{total: number}> & {retried: boolean}>} */
export const restock = (id, delta) => postOnce(`/admin/sales/${id}/restock`, { delta });

/** @type {(id: Id) => number | undefined} */
export const unconfirmedRestock = (id) => JSON.parse(unsettled(`/admin/sales/${id}/restock`)?.body ?? "{}").delta;

/** @type {(id: Id) => Promise<Audit>} */
export const audit = (id) => data(`/admin/sales/${id}/audit`, SLOW);

/** @type {(id: Id) => Promise<Audit>} */
export const repair = (id) => data(`/admin/sales/${id}/repair`, { method: "POST", ...SLOW });

/** @type {(id: Id, seconds: number) => Promise<Activity>} */
export const getActivity = (id, seconds) => read(`/admin/sales/${id}/activity?seconds=${seconds}&redisOnly=true`);

/** @type {(id: Id) => Promise<Blob>} */
export const exportOrders = (id) => authorized(download, `/admin/sales/${id}/orders?format=csv`, SLOW);

/** @type {(id: Id, query: URLSearchParams) => Promise<Envelope<Entry[]>>} */
export const listEntries = (id, query) => list(`/admin/sales/${id}/line`, query);

/** @type {(id: Id) => Promise<Draw>} */
export const getDraw = (id) => read(`/voucher/seckill/${id}/draw`);

/** @type {(query: URLSearchParams) => Promise<Envelope<Action[]>>} */
export const listActions = (query) => list("/admin/actions", query);

/** @type {(query: URLSearchParams) => Promise<Envelope<Order[]>>} */
export const findOrders = (query) => list("/admin/orders", query);

/** @type {(id: string) => Promise<Order>} */
export const getOrder = (id) => read(`/admin/orders/${id}`);

/**
 * @param {string} id
 * @param {"cancel" | "redeem" | "refund"} step
 * @param {boolean} checked the operator's word, during a hold, that the shop's records allow it
 * @param {number} [amount] of a refund, which is refused if the order has changed so that another is due
 * @returns {Promise<Envelope<Order> & {retried: boolean}>}
 */
export function changeOrder(id, step, checked, amount) {
  const [path, word] = [`/admin/orders/${id}/${step}`, { amount, checked: true }];
  // A call that got no answer is repeated as it was, or it would not be known for a repeat.
  if (checked || unsettled(path)?.body === JSON.stringify(word)) return postOnce(path, word);
  return postOnce(path, amount === undefined ? undefined : { amount });
}

/** @type {() => Promise<Status>} */
export const getStatus = () => data("/admin/status");

/** @type {() => Promise<Webhook[]>} */
export const listWebhooks = () => read("/admin/webhooks");

/** @type {(query: URLSearchParams) => Promise<Envelope<SetAside[]>>} */
export const listSetAside = (query) => list("/admin/set-aside", query);

/** @type {() => Promise<Parked[]>} */
export const listParked = () => data("/admin/parked", { signal: reads.signal, ...SLOW });

/** @type {(step: "replay" | "discard") => Promise<{taken: number, left: number}>} */
export const siftParked = (step) => data(`/admin/parked/${step}`, { method: "POST", ...SLOW });

/** @type {() => Promise<Finding[]>} */
export const runDoctor = () => data("/admin/doctor", { method: "POST", ...SLOW });

/** @type {() => Promise<Recovery>} */
export const getRecovery = () => read("/admin/recovery");

/** @type {() => Promise<Recovery>} */
export const acceptLoss = () => data("/admin/recovery/accept", { method: "POST" });

// The operator's routes. Those that change something are in changes.js, unless they are harmless to repeat.
import { currencyKnown } from "./format.js";
import { Failure, asFailure, download, request } from "./http.js";
import { authorization, may, signOut } from "./session.js";

const CURRENCY_WAIT_MS = 1000;
export const SLOW = { timeout: 120_000 }; // For calls that may read every order of a sale.
const UPLOAD = { timeout: 300_000 }; // Two minutes each way, and the import between them.

/** @typedef {import("./http.js").Options} Options */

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
    return await send(path, { ...options, headers: { ...options.headers, ...authorization() } });
  } catch (error) {
    const failure = asFailure(error);
    if (failure.status === 401) signOut({ byService: true });
    failure.ofChange = Boolean(options.method);
    if (failure.ofChange && failure.code === "unreachable") failure.code = "reply_lost";
    throw failure;
  }
}

/** @type {<Data>(path: string, options?: Options) => Promise<Envelope<Data>>} */
export const envelope = (path, options) => authorized((to, signed) => request(to, signed), path, options);

/**
 * @template Data
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<Data>}
 */
export async function data(path, options) {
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
  if (!may("read")) return result; // A till gets no status, and shows no amounts.
  await Promise.race([currencyKnown, new Promise((resolve) => setTimeout(resolve, CURRENCY_WAIT_MS))]);
  return result;
}

/** @type {<Data>(path: string) => Promise<Data>} */
const read = (path) => withCurrency(data(path, { signal: reads.signal }));

/** @type {<Row>(path: string, query: URLSearchParams) => Promise<Envelope<Row[]>>} */
const list = (path, query) => withCurrency(envelope(`${path}?${query}`, { signal: reads.signal }));

/**
 * A browser reads a part of a path that is only dots as a step up, which would lead to another route.
 * @param {string} name
 */
function segment(name) {
  if (/^\.\.?$/.test(name)) throw new Failure(400, { code: "dots_only" });
  return encodeURIComponent(name);
}

/** @param {string} name */
export const campaignPath = (name) => `/admin/campaigns/${segment(name)}`;

/** @param {string} subject */
export const buyerPath = (subject) => `/admin/buyers/${segment(subject)}`;

/** @type {(query: URLSearchParams) => Promise<Envelope<Sale[]>>} */
export const listSales = (query) => list("/admin/sales", query);

/** @type {(sheet: Blob, query: URLSearchParams) => Promise<Envelope<Import>>} */
export const importSales = (sheet, query) =>
  envelope(`/admin/sales/import?${query}`, { method: "POST", body: sheet, ...UPLOAD });

/** @type {(id: Id) => Promise<Sale>} */
export const getSale = (id) => read(`/admin/sales/${id}`);

/**
 * As buyers see it, which a till may ask for too.
 * @type {(id: Id) => Promise<Voucher>}
 */
export const getVoucher = (id) => read(`/voucher/seckill/${id}`);

/** @type {(name: string) => Promise<Campaign>} */
export const getCampaign = async (name) => read(campaignPath(name));

/** @type {(subject: string) => Promise<Dossier>} */
export const getBuyer = async (subject) => withCurrency(data(buyerPath(subject), { signal: reads.signal, ...SLOW }));

/** @type {(query: URLSearchParams) => Promise<Envelope<Takings[]>>} */
export const listTakings = (query) => list("/admin/takings", query);

/** @type {(query: URLSearchParams) => Promise<Envelope<StrayPayment[]>>} */
export const listStrayPayments = (query) => list("/admin/stray-payments", query);

/** @type {(key: string) => Promise<{made: boolean, result?: string}>} */
export const getCall = (key) => read(`/admin/calls/${key}`);

/** @type {(id: Id) => Promise<Audit>} */
export const audit = (id) => data(`/admin/sales/${id}/audit`, SLOW);

/** @type {(id: Id) => Promise<Audit>} */
export const repair = (id) => data(`/admin/sales/${id}/repair`, { method: "POST", ...SLOW });

/** @type {(id: Id, seconds: number) => Promise<Activity>} */
export const getActivity = (id, seconds) => read(`/admin/sales/${id}/activity?seconds=${seconds}&redisOnly=true`);

/** @type {(query: URLSearchParams) => Promise<Blob>} */
export const downloadOrders = (query) => authorized(download, `/admin/orders?format=csv&${query}`, SLOW);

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

/** @type {() => Promise<Status>} */
export const getStatus = () => data("/admin/status");

/** @type {() => Promise<Webhook[]>} */
export const listWebhooks = () => read("/admin/webhooks");

/** @type {(query: URLSearchParams) => Promise<Envelope<SetAside[]>>} */
export const listSetAside = (query) => list("/admin/set-aside", query);

/** @type {() => Promise<Parked[]>} */
export const listParked = () => data("/admin/parked", { signal: reads.signal, ...SLOW });

/** @type {() => Promise<Finding[]>} */
export const runDoctor = () => data("/admin/doctor", { method: "POST", ...SLOW });

/** @type {() => Promise<Recovery>} */
export const getRecovery = () => read("/admin/recovery");

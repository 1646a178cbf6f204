// The page's calls. It signs in and checks out at the shop, and buys from seckill, which is another origin.

const TIMEOUT_SECONDS = 15;
const PURCHASE_TRIES = 3;

/** The answer was no, and nothing has changed. After any other error of a call, its outcome is unknown. */
export class Refused extends Error {}

/** @typedef {{method?: string, body?: FormData, open?: boolean, wait?: number, signal?: AbortSignal}} Options */

/** Where seckill is, which sale is on offer, and how many decimals an amount has. */
export let offer = { seckill: "", sale: 0, digits: 0 };

/** By chance a little longer, so that pages which failed together drift apart. @param {number} seconds */
export const pause = (seconds) => new Promise((wake) => setTimeout(wake, seconds * (1000 + 300 * Math.random())));

export const isSignedIn = () => sessionStorage.getItem("token") !== null;

let session = new AbortController();

/** Calls that are under way end too, or they would go on for whoever signs in next. */
export function signOut() {
  session.abort();
  session = new AbortController();
  sessionStorage.clear();
}

/**
 * The shop and seckill take the same token. An `open` route gets none, so that a cache can answer it.
 * @param {string} url
 * @param {Options} options
 */
async function send(url, { method, body, open, wait = 0, signal }) {
  const token = open ? null : sessionStorage.getItem("token");
  if (!open && !token) throw new Refused("Please sign in again."); // The buyer signed out between two calls.
  const timeout = AbortSignal.timeout((wait + TIMEOUT_SECONDS) * 1000);
  const reply = await fetch(url, {
    method,
    body,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    signal: AbortSignal.any([timeout, ...(signal ? [signal] : []), ...(token ? [session.signal] : [])]),
  });
  if (reply.status === 401 && token) {
    if (token === sessionStorage.getItem("token")) dispatchEvent(new Event("login-expired"));
    throw new Refused("Please sign in again.");
  }
  const envelope = await reply.json();
  if (reply.status >= 500 || ["busy", "unconfirmed", "order_queued"].includes(envelope.code)) {
    await pause(Number(reply.headers.get("Retry-After")) || 0);
    throw new Error(`${url} has no answer now`);
  }
  // seckill refuses a buyer with HTTP 200. To one who has won already, `duplicate` is as good as a success.
  if (!reply.ok || (envelope.success === false && envelope.code !== "duplicate")) {
    throw new Refused(envelope.error ?? envelope.errorMsg);
  }
  return envelope;
}

/** @param {string} path @param {Options} options */
const askSeckill = (path, options = {}) => send(offer.seckill + path, options);

export async function readOffer() {
  offer = await send("/offer", { open: true });
}

/** @param {number} sale @returns {Promise<import("./words.js").Sale>} */
export const readSale = async (sale) => (await askSeckill(`/voucher/seckill/${sale}/status`, { open: true })).data;

/** @returns {Promise<import("./words.js").Order[]>} newest first */
export const readOrders = async () => (await askSeckill("/voucher-order/of/me")).data;

/** @returns {Promise<import("./words.js").Receipt[]>} */
export const readReceipts = () => send("/receipts", {});

/**
 * A long poll: it ends when the order leaves its state, or after `wait` seconds.
 * @param {import("./words.js").Order} order
 * @param {number} wait
 * @param {AbortSignal} signal
 */
export const awaitChange = ({ orderId, state }, wait, signal) =>
  askSeckill(`/voucher-order/${orderId}?wait=${wait}&state=${state}`, { wait, signal });

/** @param {FormData} form */
export async function signIn(form) {
  sessionStorage.setItem("token", (await send("/login", { method: "POST", body: form, open: true })).token);
  sessionStorage.setItem("name", String(form.get("name")));
}

/** Asking again is safe, because a buyer has one order in a sale. @returns {Promise<string>} the order's id */
export async function buy() {
  const { signal } = session;
  for (let tries = 1; ; tries++) {
    try {
      return (await askSeckill(`/voucher-order/seckill/${offer.sale}`, { method: "POST", signal })).orderId;
    } catch (error) {
      if (error instanceof Refused || tries === PURCHASE_TRIES) throw error;
      await pause(1);
    }
  }
}

/** @param {string} orderId */
export async function pay(orderId) {
  const { payAt } = await send(`/orders/${orderId}/checkout`, { method: "POST" });
  await send(payAt, { method: "POST" }); // A real shop sends the buyer to the provider's page here.
}

/**
 * The shop refuses if the figures from which the button's amount was worked out have changed.
 * @param {string} orderId @param {number} units @param {number} refunded
 */
export const refund = (orderId, units, refunded) =>
  send(`/orders/${orderId}/refund?units=${units}&refunded=${refunded}`, { method: "POST" });

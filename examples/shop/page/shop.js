// The buyer's page: what it knows, how that stays fresh, and what its buttons do.
import * as calls from "./calls.js";
import { find, show, write } from "./view.js";
import { moment, openUnits } from "./words.js";

const SALE_PAUSE_SECONDS = 3;
const RETRY_SECONDS = 2;
const LONGEST_WAIT_SECONDS = 25;
const SAME_TAP = { milliseconds: 1500, pixels: 30 };

/**
 * @typedef {object} Attempt a purchase, a payment or a refund
 * @property {string} before its subject as it was then. Once that changes, the page shows the change and no failure.
 * @property {boolean} running until the orders have been read after it
 * @property {boolean} [ended] whether its call has returned
 * @property {string} [failure]
 * @property {boolean} [refused] whether the failure is certain without reading the orders
 */

/**
 * @typedef {object} Known `sale` and `orders` are missing unless their latest reading succeeded
 * @property {import("./words.js").Sale} [sale]
 * @property {Map<number, import("./words.js").Sale>} sales as last read, for their titles and for a call-off
 * @property {import("./words.js").Order[]} [orders]
 * @property {string[]} orderIds newest first; they stay while the orders cannot be read
 * @property {import("./words.js").Receipt[]} receipts
 * @property {Map<string, Attempt>} attempts the latest for each subject, which is "buy" or an order's id
 * @property {boolean} [saleAsked]
 * @property {boolean} [ordersAsked]
 */

/** @type {Known} */
const known = { sales: new Map(), orderIds: [], receipts: [], attempts: new Map() };
let following = new AbortController();

const nothing = () => undefined;

/** @param {number} id */
async function readSale(id) {
  const sale = await calls.readSale(id).catch(nothing);
  if (sale) known.sales.set(id, sale);
  return sale;
}

async function followSale() {
  for (; ; await calls.pause(SALE_PAUSE_SECONDS)) {
    if (document.hidden && known.saleAsked) continue;
    // The shop may have been restarted, and have opened another sale.
    if (!known.sale || ["ended", "called_off"].includes(known.sale.state)) await calls.readOffer().catch(nothing);
    known.sale = calls.offer.sale ? await readSale(calls.offer.sale) : undefined;
    known.saleAsked = true;
    show(known);
  }
}

/**
 * Reads the orders now, and again whenever the newest changes its state. A code or a refund reaches the shop a little
 * after such a change, so the waits start at a second and then grow.
 */
async function followOrders() {
  following.abort();
  const { signal } = following = new AbortController();
  for (let wait = 1; calls.isSignedIn() && !signal.aborted; wait = Math.min(2 * wait, LONGEST_WAIT_SECONDS)) {
    const before = JSON.stringify([known.orders, known.receipts]);
    await readOrders(signal);
    if (JSON.stringify([known.orders, known.receipts]) !== before) wait = 1;
    const newest = known.orders?.[0];
    if (newest) await calls.awaitChange(newest, wait, signal).catch(() => calls.pause(RETRY_SECONDS));
    else await calls.pause(known.orders ? wait : RETRY_SECONDS);
  }
}

/** @param {AbortSignal} signal aborted if a newer reading has begun */
async function readOrders(signal) {
  const settling = [...known.attempts.values()].filter(({ ended }) => ended);
  if (!calls.offer.sale) await calls.readOffer().catch(nothing);
  const orders = calls.offer.sale ? await calls.readOrders().catch(nothing) : undefined;
  // After the orders, so that a paid one has its receipt.
  const receipts = await calls.readReceipts().catch(nothing);
  await Promise.all([...new Set(orders?.map(({ voucherId }) => voucherId))].map(readSale));
  if (signal.aborted) return;

  Object.assign(known, { orders: receipts && orders, receipts: receipts ?? [], ordersAsked: true });
  known.orderIds = orders?.map(({ orderId }) => orderId) ??
    [...new Set([...known.orderIds, ...known.receipts.map(({ orderId }) => orderId)])];
  for (const settled of settling) settled.running = false;
  for (const [subject, { before, running }] of known.attempts) {
    if (known.orders && !running && before !== snapshot(subject)) known.attempts.delete(subject);
  }
  show(known);
}

/** @param {string} subject */
function snapshot(subject) {
  if (subject === "buy") return known.orderIds[0] ?? "";
  const state = known.orders?.find(({ orderId }) => orderId === subject)?.state;
  return `${state} with ${known.receipts.filter(({ orderId }) => orderId === subject).length} payments`;
}

/**
 * Makes a call that changes something. Whatever the reply, the orders are read before its button works again.
 * @param {string} subject
 * @param {string} name
 * @param {() => Promise<unknown>} call
 */
async function attempt(subject, name, call) {
  /** @type {Attempt} */
  const current = { before: snapshot(subject), running: true };
  const failure = `Your ${name} on ${moment(Date.now())} did not go through.`;
  known.attempts.set(subject, current);
  show(known);
  try {
    await call();
  } catch (error) {
    current.refused = error instanceof calls.Refused;
    current.failure = `${failure} ${error instanceof calls.Refused ? error.message : "You can try again."}`;
  }
  current.ended = true;
  show(known);
  void followOrders();
}

/** @param {string} reason */
function endSession(reason) {
  following.abort();
  calls.signOut();
  Object.assign(known, { orders: undefined, orderIds: [], receipts: [], attempts: new Map(), ordersAsked: false });
  write(find("#refusal"), reason);
  show(known);
}

/** @type {{target: EventTarget | null, x: number, y: number, time: number} | undefined} */
let lastTap;

/** Whether the finger is still tapping at something that was in this place before. @param {MouseEvent} tap */
function isMeantForAnother({ target, detail, clientX: x, clientY: y, timeStamp: time }) {
  if (detail === 0) return false; // The keyboard's.
  const earlier = lastTap && time - lastTap.time < SAME_TAP.milliseconds &&
    Math.hypot(x - lastTap.x, y - lastTap.y) < SAME_TAP.pixels ? lastTap.target : target;
  lastTap = { target: earlier, x, y, time };
  return earlier !== target;
}

document.addEventListener("click", (event) => {
  const button = /** @type {HTMLElement} */ (event.target);
  if (isMeantForAnother(event) || button.ariaDisabled === "true") return;
  const order = known.orders?.find(({ orderId }) => orderId === button.closest("li")?.id);
  if (button.matches("#buy")) {
    void attempt("buy", "purchase", async () => {
      const orderId = await calls.buy();
      known.orderIds = [...new Set([orderId, ...known.orderIds])];
    });
  } else if (order && button.matches(".pay")) {
    void attempt(order.orderId, "payment", () => calls.pay(order.orderId));
  } else if (order && button.matches(".refund")) {
    void attempt(order.orderId, "request for a refund",
      () => calls.refund(order.orderId, openUnits(order), order.refundedValue));
  } else if (button.matches("#sign-out")) {
    endSession("");
    find("#login input").focus();
  }
});

find("#login").addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (find("#login"));
  write(find("#refusal"), "");
  try {
    await calls.signIn(new FormData(form));
  } catch (error) {
    const silence = `The shop did not answer on ${moment(Date.now())}. Please try again.`;
    write(find("#refusal"), error instanceof calls.Refused ? error.message : silence);
    return;
  }
  form.reset();
  show(known);
  find("#heading").focus();
  void followOrders();
});

// Another tab may have bought or paid meanwhile.
document.addEventListener("visibilitychange", () => document.hidden || followOrders());
addEventListener("online", followOrders);
addEventListener("login-expired", () => endSession("Please sign in again."));

show(known);
void followSale();
void followOrders();

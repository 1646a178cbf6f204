// What the page knows of one sale and of its buyer there, and how it learns more. It draws nothing.
import { readOffers } from "./buyer.js";
import { isBusy, isUnknown, sleep } from "./client.js";
import { serverNow, setClock } from "./clock.js";
import { useCurrency } from "./format.js";
import { currentBuyer, onBuyerChange, signIn, signOut } from "./login.js";
import { Poller } from "./poller.js";
import { PROGRESS, awaitsPayment, effectOf, isInLine, isLive, isOver, phaseOf, standingRefusal } from "./standing.js";

const TRIES_WHILE_BUSY = 3;
const LONGEST_RETRY_MS = 5000; // After a longer wait the buyer decides again.
const SLOW_REPLY_MS = 1500;

/** @type {Record<string, Shop.Phase>} */
const PHASE_TOLD_BY = { paused: "paused", ended: "ended", no_such_sale: "delisted" };

/** @typedef {{action: Shop.Action, quantity: number, effect: string}} Attempt `effect` is from before it */
/** @typedef {Attempt & {reply: Shop.Reply, newerThanOffer: boolean}} Refusal */

export class Visit {
  /** @type {Shop.Offer[]} the sale and its other sizes */
  offers = [];
  /** @type {Shop.Order | undefined} */
  order;
  /** @type {Shop.Entry | undefined} */
  entry;
  /** @type {Attempt | undefined} the action that waits for its reply */
  pending;
  /** @type {Refusal | undefined} */
  refusal;
  /** No action is sent before this performance.now(), because of `Retry-After`. */
  notBefore = 0;
  quantity = 1;
  missing = false;
  loginEnded = false;

  #orderRead = false;
  #entryRead = false;
  /** Rises with each fact that did not come from a poll. A poll that was sent before it is out of date. */
  #news = 0;
  #otherTabs = new BroadcastChannel("seckill.buyer");
  #changed;
  /** @type {Record<"offer" | "order" | "entry", Poller>} */
  #polls;

  /**
   * @param {string} sale
   * @param {() => void} changed
   */
  constructor(sale, changed) {
    this.sale = sale;
    this.#changed = changed;
    const asked = () => this.#settle();
    this.#polls = {
      offer: new Poller({ ask: () => this.#readOffers(), pause: () => this.#offerPause(), asked }),
      order: new Poller({ ask: () => this.#readOrder(), pause: () => this.#orderPause(), asked }),
      // A turn that comes while the tab is hidden must still reach its title.
      entry: new Poller({
        ask: () => this.#readEntry(), pause: () => this.#entryPause(), evenIfHidden: () => isInLine(this.entry), asked,
      }),
    };
  }

  start() {
    document.addEventListener("visibilitychange", () => document.hidden || this.refresh());
    addEventListener("online", () => this.refresh());
    this.#otherTabs.addEventListener("message", () => this.refresh());
    onBuyerChange(() => this.#startOver());
    for (const poller of Object.values(this.#polls)) void poller.run();
  }

  refresh() {
    for (const poller of Object.values(this.#polls)) poller.wake();
  }

  get offer() {
    return this.offers.find(({ id }) => String(id) === this.sale);
  }

  get offerStale() {
    return this.#polls.offer.failing;
  }

  get ownStandingStale() {
    return this.#polls.order.failing || this.#polls.entry.failing;
  }

  get ownStandingKnown() {
    return this.#orderRead && (this.#entryRead || !this.offer?.waitList);
  }

  /** @param {string} sale another size */
  chooseSize(sale) {
    this.sale = sale;
    this.#startOver();
  }

  /** @param {number} quantity */
  chooseQuantity(quantity) {
    this.quantity = quantity;
    this.refusal = undefined;
    this.#settle();
  }

  becomeAnotherBuyer() {
    signOut();
    this.#startOver();
  }

  /** @param {Shop.Action} action */
  async act(action) {
    if (this.pending || performance.now() < this.notBefore) return;
    const attempt = { action, quantity: this.quantity, effect: effectOf(this, action) };
    const { sale } = this;
    this.pending = attempt;
    this.refusal = undefined;
    this.#settle();

    // The reply may hang although the action went through. Then a poll tells first, and ends the waiting.
    const slow = setTimeout(() => this.#expectChange(), SLOW_REPLY_MS);
    const reply = await this.#sendWhileBusy(attempt);
    clearTimeout(slow);
    if (this.pending === attempt) {
      this.pending = undefined;
      this.#news++;
      if (reply.code) this.#learnRefusal(attempt, reply);
      else this.#learnSuccess(attempt, reply);
    } else if (this.sale === sale && !this.pending && !isLive(this.order) && !isInLine(this.entry)) {
      // What the poll told was older than this action, or has been undone since.
      if (!reply.code) this.#expectChange();
      else if (!isBusy(reply) && !isUnknown(reply)) this.#learnRefusal(attempt, reply);
    }
    if (!reply.code || isUnknown(reply)) this.#otherTabs.postMessage("changed");
    this.#settle();
  }

  /**
   * Only `busy` is tried again unasked, because it took nothing. After a lost reply the page looks instead:
   * a second purchase could undo a cancellation that the buyer made meanwhile.
   * @param {Attempt} attempt
   */
  async #sendWhileBusy(attempt) {
    for (let tries = 1; ; tries++) {
      const reply = await this.#send(attempt);
      if (!isBusy(reply) || tries === TRIES_WHILE_BUSY || reply.retryAfter > LONGEST_RETRY_MS) return reply;
      await sleep(Math.max(reply.retryAfter, 1000) * (1 + Math.random() / 2));
      if (this.pending !== attempt) return reply;
    }
  }

  /**
   * @param {Attempt} attempt
   * @returns {Promise<Shop.Reply>}
   */
  async #send({ action, quantity }) {
    const { sale, order } = this;
    const login = await signIn();
    if (!login.data) return login;
    if (action === "pay" || action === "cancel") return login.data[action](order?.orderId ?? "");
    return login.data[action](sale, quantity);
  }

  /**
   * @param {Attempt} attempt
   * @param {Shop.Reply} reply
   */
  #learnSuccess({ action, quantity }, { data, orderId = "" }) {
    if (action === "buy") this.#learnOrder({ orderId, state: "queued", quantity });
    else if (action === "pay" || action === "cancel") this.#learnOrder(/** @type {Shop.Order} */ (data));
    else this.#learnEntry(/** @type {Shop.Entry} */ (data), true);
    if (action === "buy") this.#polls.order.hurry();
    if (action === "enter") this.#polls.entry.wake();
    if (action !== "pay") this.#polls.offer.hurry();
  }

  /**
   * @param {Attempt} attempt
   * @param {Shop.Reply} reply
   */
  #learnRefusal(attempt, reply) {
    const { code, orderId, voucherId, state, stock = 0, retryAfter } = reply;
    this.notBefore = performance.now() + retryAfter;
    if (code === "unauthorized") {
      this.loginEnded = true;
    } else if (code === "duplicate" || code === "campaign_limit") {
      if (voucherId !== undefined) this.chooseSize(String(voucherId));
      if (orderId) this.#learnOrder({ orderId, state: "unread" });
      this.#expectChange();
      if (!this.offer) this.#polls.offer.wake();
    } else if (state && this.order) {
      this.#learnOrder({ ...this.order, state });
    } else if (this.offer && (code === "sold_out" || code === "not_enough")) {
      // Nearly everybody hears this, so it must cost no further request.
      Object.assign(this.offer, { stock, state: stock > 0 ? "open" : "sold_out" });
    } else if (isUnknown(reply) || code === "no_entry" || code === "no_such_order") {
      this.#expectChange();
    } else if (!isBusy(reply)) {
      if (this.offer) this.offer.state = PHASE_TOLD_BY[code ?? ""] ?? this.offer.state;
      this.#polls.offer.wake();
    }
    // A duplicate is no bad news: it names the order that the buyer wanted.
    if (code === "duplicate") return;
    this.refusal = { ...attempt, effect: effectOf(this, attempt.action), reply, newerThanOffer: true };
  }

  /** @param {Shop.Order} order */
  #learnOrder(order) {
    if (order.orderId === this.order?.orderId && PROGRESS[order.state] < PROGRESS[this.order.state]) return;
    if (isLive(this.order) && !isLive(order)) this.#polls.offer.hurry();
    this.order = order;
  }

  /**
   * @param {Shop.Entry} entry
   * @param {boolean} isNews otherwise it may have won long ago
   */
  #learnEntry(entry, isNews) {
    const seenBefore = entry.ticket === this.entry?.ticket;
    this.entry = entry;
    if (!entry.orderId || entry.orderId === this.order?.orderId) return;
    if (!isNews) {
      if (!seenBefore) this.#polls.order.wake();
      return;
    }
    this.#news++;
    this.#learnOrder({ orderId: entry.orderId, state: "queued", quantity: entry.quantity });
    this.#polls.order.hurry();
    this.#polls.offer.wake();
  }

  async #readOffers() {
    const [news, sent, before] = [this.#news, performance.now(), this.offer];
    const reply = await readOffers(this.sale);
    if (reply.data?.[0]) setClock(reply.data[0].serverTime, sent);
    if (news !== this.#news && this.offer) return reply;
    if (reply.code === "no_such_sale" || reply.code === "invalid") this.missing = true;
    if (!reply.data) return reply;

    this.offers = reply.data;
    if (reply.data[0]) useCurrency(reply.data[0].currency);
    this.missing = false;
    if (this.refusal) this.refusal.newerThanOffer = false;
    if (before?.state !== this.offer?.state) this.#polls.entry.wake();
    return reply;
  }

  #readOrder() {
    return this.#readOwn(this.#polls.order, (buyer) => buyer.readOrder(this.sale), (order) => {
      this.#orderRead = true;
      if (order) this.#learnOrder(order);
    });
  }

  async #readEntry() {
    if (!this.offer?.waitList && !isInLine(this.entry)) return undefined;
    return this.#readOwn(this.#polls.entry, (buyer) => buyer.readEntry(this.sale), (entry) => {
      this.#entryRead = true;
      if (entry) this.#learnEntry(entry, isInLine(this.entry));
    });
  }

  /**
   * @template Data
   * @param {Poller} poller
   * @param {(buyer: import("./buyer.js").Buyer) => Promise<Shop.Reply<Data>>} read
   * @param {(data: Data | undefined) => void} learn gets nothing if the buyer has no such thing
   */
  async #readOwn(poller, read, learn) {
    const [news, buyer] = [this.#news, currentBuyer()];
    if (!buyer || this.loginEnded) return undefined;
    const reply = await read(buyer);
    if (isBusy(reply) || isUnknown(reply)) return reply;
    if (news !== this.#news) poller.wake();
    else if (reply.code === "unauthorized") this.loginEnded = true;
    else learn(reply.data);
    return reply;
  }

  #offerPause() {
    const phase = this.offer && phaseOf(this.offer, serverNow());
    if (phase === "drawing") return 2000;
    return this.missing || isOver(phase) || phase === "delisted" ? 30_000 : 5000;
  }

  /** Reading an order costs MySQL a query, so a buyer without one does not ask. */
  #orderPause() {
    const { order } = this;
    if (!awaitsPayment(order)) return isLive(order) ? 30_000 : Infinity;
    return order?.payBy ? within(Date.parse(order.payBy) - serverNow(), 1500, 5000) : 5000;
  }

  #entryPause() {
    const { entry, offer } = this;
    if (!isInLine(entry)) return Infinity;
    if (entry?.place) return entry.place <= 20 ? 2000 : 10_000;
    return within(Date.parse(offer?.drawTime ?? "") - serverNow() || 0, 2000, 30_000);
  }

  #expectChange() {
    this.#polls.order.hurry();
    this.#polls.entry.hurry();
  }

  /** For another size, or another buyer. */
  #startOver() {
    this.order = this.entry = this.pending = this.refusal = undefined;
    this.loginEnded = this.#orderRead = this.#entryRead = false;
    this.#news++;
    this.#polls.order.wake();
    this.#polls.entry.wake();
    this.#settle();
  }

  /** Drops what is no longer true, and tells the page. */
  #settle() {
    if (this.pending && effectOf(this, this.pending.action) !== this.pending.effect) this.pending = undefined;
    if (this.offer) {
      this.refusal = standingRefusal(this, serverNow());
      this.quantity = Math.min(this.quantity, this.offer.maxQuantity);
    }
    this.#changed();
  }
}

/** @type {(value: number, least: number, most: number) => number} */
const within = (value, least, most) => Math.min(Math.max(value, least), most);

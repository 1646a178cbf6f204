// What the page knows of one sale and of its buyer there, and how it learns more. It draws nothing.
import { readStatus } from "./buyer.js";
import { isBusy, isUnknown, sleep } from "./client.js";
import { serverNow, setClock } from "./clock.js";
import { useCurrency } from "./format.js";
import { currentBuyer, onBuyerChange, signIn, signOut } from "./login.js";
import { findHeld } from "./other-sizes.js";
import { entryPace, orderPace, otherSizesPace, statusPace } from "./pace.js";
import { Poller } from "./poller.js";
import {
  PROGRESS, awaitsPayment, bearsOut, effectOf, groupOf, isInLine, isLive, phaseOf, standingRefusal, waitsElsewhere,
} from "./standing.js";

const TRIES_WHILE_BUSY = 3;
const LONGEST_RETRY_MS = 5000; // After a longer wait the buyer decides again.
const SLOW_REPLY_MS = 1500;
const OLDEST_STATUS_MS = 4000; // The service, a cache and the browser may each have kept it for a while.

/** @type {Record<string, Shop.Phase>} */
const PHASE_TOLD_BY = { paused: "paused", ended: "ended", no_such_sale: "delisted" };

/** @typedef {{action: Shop.Action, quantity: number, effect: string}} Attempt `effect` is from before it */
/**
 * @typedef {object} Outcome
 * @property {Shop.Reply} reply
 * @property {number} time performance.now() when it came
 * @property {boolean} newerThanOffer
 * @property {boolean} unsettled the action may have taken effect, and the service has not been asked since
 * @property {boolean} [wasForGroup] the sale has been seen to require a group
 */
/** @typedef {Attempt & Outcome} Refusal */

export class Visit {
  /** @type {Shop.Offer[]} the sale and its other sizes */
  offers = [];
  /** @type {Shop.Order | undefined} */
  order;
  /** @type {Shop.Entry | undefined} */
  entry;
  /** @type {import("./other-sizes.js").Holdings} the other sizes in which the buyer has an order or a place */
  heldElsewhere = new Map();
  /** The buyer is signed in, and the service has not yet said whether they have an order. */
  lookingUp = false;
  /** @type {Attempt | undefined} the action that waits for its reply */
  pending;
  /** @type {Refusal | undefined} */
  refusal;
  /** No action is sent before this performance.now(), because of `Retry-After`. */
  notBefore = 0;
  /** performance.now() of the latest status. */
  offerTime = -Infinity;
  quantity = 1;
  missing = false;
  loginEnded = false;

  #orderRead = false;
  #entryRead = false;
  /** Rises with each fact that did not come from a poll. A poll that was sent before it is out of date. */
  #news = 0;
  #otherTabs = new BroadcastChannel("seckill.buyer");
  #changed;
  /** @type {Record<"offer" | "order" | "entry" | "otherSizes", Poller>} */
  #polls;

  /**
   * @param {string} sale
   * @param {() => void} changed
   */
  constructor(sale, changed) {
    this.sale = sale;
    this.#changed = changed;
    const asked = () => this.#settle();
    // The title of a hidden tab says whether it is time to pay.
    const evenIfHidden = () => isInLine(this.entry) || awaitsPayment(this.order);
    this.#polls = {
      offer: new Poller({ ask: () => this.#readStatus(), pace: () => statusPace(this), evenIfHidden, asked }),
      order: new Poller({ ask: (wait) => this.#readOrder(wait), pace: () => orderPace(this), evenIfHidden, asked }),
      entry: new Poller({ ask: (wait) => this.#readEntry(wait), pace: () => entryPace(this), evenIfHidden, asked }),
      otherSizes: new Poller({
        ask: () => this.#readOtherSizes(), pace: () => otherSizesPace(this),
        evenIfHidden: () => waitsElsewhere(this), asked,
      }),
    };
  }

  start() {
    document.addEventListener("visibilitychange", () => {
      // Before the sale nobody can have gained anything, and the status alone costs the service nothing.
      const isIdle = document.hidden || (this.offer && phaseOf(this.offer, serverNow()) === "not_started");
      if (isIdle && !isLive(this.order) && !isInLine(this.entry)) this.#polls.offer.wake();
      else this.refresh();
    });
    for (const event of ["online", "offline"]) addEventListener(event, () => this.refresh());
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

  /** An action waits for its reply, or for the look-up that settles it. No other is sent meanwhile. */
  get underWay() {
    return this.pending ?? (this.refusal?.unsettled ? this.refusal : undefined);
  }

  /** @param {string} sale another size */
  chooseSize(sale) {
    // The cached status may not show yet that the line which is left has anybody in it.
    const lineLeft = isInLine(this.entry) && sale !== this.sale && this.sale;
    this.sale = sale;
    this.#polls.offer.wake();
    this.#startOver();
    if (lineLeft) this.heldElsewhere.set(lineLeft, "waiting");
  }

  /** @param {number} quantity */
  chooseQuantity(quantity) {
    this.quantity = quantity;
    this.refusal = undefined;
    this.#settle();
  }

  async becomeAnotherBuyer() {
    await signOut();
    this.#startOver();
  }

  /** @param {Shop.Action} action */
  async act(action) {
    if (this.underWay || performance.now() < this.notBefore) return;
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
    // Whatever became of the login, the action itself was not sent.
    if (!login.data) return isUnknown(login) ? { ...login, code: "not_sent" } : login;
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
    if (action === "pay" || action === "cancel") this.#polls.order.wake();
    if (action === "enter" || action === "leave") this.#polls.entry.wake();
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
    } else if (code === "in_checkout") {
      this.#polls.order.wake();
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
    const effect = effectOf(this, attempt.action);
    this.refusal = {
      ...attempt, effect, reply, time: performance.now(), newerThanOffer: true, unsettled: isUnknown(reply),
    };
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
    if (entry.state !== this.entry?.state) this.#polls.offer.wake();
    this.entry = entry;
    if (!entry.orderId || entry.orderId === this.order?.orderId) return;
    if (!isNews) {
      if (!seenBefore) this.#polls.order.wake();
      return;
    }
    this.#news++;
    this.#learnOrder({ orderId: entry.orderId, state: "queued", quantity: entry.quantity });
    this.#polls.order.hurry();
  }

  async #readStatus() {
    const [sale, sent] = [this.sale, performance.now()];
    const [reply, noTime] = await Promise.all([readStatus(sale), setClock()]);
    if (noTime || sale !== this.sale) return noTime;
    if (reply.data) {
      this.#learnStatus(reply.data, sent);
    } else if (reply.code === "no_such_sale" || reply.code === "invalid") {
      // A sale that is withdrawn before its first order vanishes. The page stays, since the sale may come back.
      if (this.offer) this.offer.state = "delisted";
      else this.missing = true;
      this.offerTime = performance.now();
      if (this.refusal) this.refusal.newerThanOffer = false;
    }
    return reply;
  }

  /**
   * @param {Shop.Status} status
   * @param {number} sent
   */
  #learnStatus(status, sent) {
    const { refusal, offer: before } = this;
    if (refusal?.newerThanOffer) {
      const mayBeOlder = sent < refusal.time + OLDEST_STATUS_MS;
      if (mayBeOlder && bearsOut(status, refusal, serverNow()) === false) return;
      refusal.newerThanOffer = false;
    }
    const hadSizes = this.offers.length > 1;
    this.offers = status.sizes.length > 0 ? status.sizes : [status];
    this.offerTime = performance.now();
    this.missing = false;
    useCurrency(status.currency, status.currencyDigits);
    if (!hadSizes) this.#polls.otherSizes.wake();
    // A draw or a call-off shows in the status first, which spares the service a crowd that asks at one moment.
    if (isInLine(this.entry) ? before?.state !== status.state : !before?.waitList) this.#polls.entry.wake();
  }

  /** @param {Shop.Wait} [wait] */
  #readOrder(wait) {
    return this.#readOwn(this.#polls.order, (buyer) => buyer.readOrder(this.sale, wait), (order) => {
      [this.#orderRead, this.lookingUp] = [true, false];
      if (order) this.#learnOrder(order);
      // While MySQL is away every order reads as queued, which says nothing of a payment or a cancellation.
      if (order?.state !== "queued") this.#settleDoubt("buy", "pay", "cancel");
    });
  }

  /** @param {Shop.Wait} [wait] */
  async #readEntry(wait) {
    if (!this.offer?.waitList && !isInLine(this.entry) && !this.refusal?.unsettled) return undefined;
    return this.#readOwn(this.#polls.entry, (buyer) => buyer.readEntry(this.sale, wait), (entry) => {
      this.#entryRead = true;
      if (entry) this.#learnEntry(entry, isInLine(this.entry));
      this.#settleDoubt("enter", "leave");
    });
  }

  async #readOtherSizes() {
    const others = this.offers.filter((size) => size !== this.offer);
    if (others.length === 0) return undefined;
    /** @param {import("./buyer.js").Buyer} buyer */
    const read = (buyer) => findHeld(buyer, others, this.heldElsewhere);
    return this.#readOwn(this.#polls.otherSizes, read, (held = new Map()) => {
      const gaveOneUp = [...this.heldElsewhere.keys()].some((size) => !held.has(size));
      if (gaveOneUp && this.refusal?.reply.code === "campaign_limit") this.refusal = undefined;
      this.heldElsewhere = held;
      const [first] = held.keys();
      // Without `maxUnits` a buyer has one size only, so that is the page to show.
      if (first && this.offer && !this.offer.maxUnits && !isLive(this.order)) this.chooseSize(first);
    });
  }

  /**
   * @template Data
   * @param {Poller} poller
   * @param {(buyer: import("./buyer.js").Buyer) => Promise<Shop.Reply<Data>>} read
   * @param {(data: Data | undefined) => void} learn gets nothing if the buyer has no such thing
   */
  async #readOwn(poller, read, learn) {
    const news = this.#news;
    const buyer = await currentBuyer();
    if (!buyer || this.loginEnded) return undefined;
    this.lookingUp ||= poller === this.#polls.order && !this.#orderRead;
    const reply = await read(buyer);
    if (isBusy(reply) || isUnknown(reply)) return reply;
    if (news !== this.#news) poller.wake();
    else if (reply.code === "unauthorized") this.loginEnded = true;
    else learn(reply.data);
    return reply;
  }

  /**
   * The service has said how things stand. Unless that shows the action's effect, the action did not go through.
   * @param {Shop.Action[]} actions those that the answer would show
   */
  #settleDoubt(...actions) {
    if (this.refusal && actions.includes(this.refusal.action)) this.refusal.unsettled = false;
  }

  #expectChange() {
    this.#polls.order.hurry();
    this.#polls.entry.hurry();
    this.#polls.otherSizes.wake();
  }

  /** For another size, or another buyer. */
  #startOver() {
    this.order = this.entry = this.pending = this.refusal = undefined;
    this.heldElsewhere = new Map();
    this.loginEnded = this.lookingUp = this.#orderRead = this.#entryRead = false;
    this.#news++;
    for (const name of /** @type {const} */ (["order", "entry", "otherSizes"])) this.#polls[name].wake();
    this.#settle();
  }

  /** Drops what is no longer true, and tells the page. */
  #settle() {
    const { offer, pending, refusal } = this;
    if (pending && effectOf(this, pending.action) !== pending.effect) this.pending = undefined;
    if (offer) {
      if (refusal && groupOf(offer, serverNow())) refusal.wasForGroup = true;
      this.refusal = standingRefusal(this, serverNow());
      this.quantity = Math.min(this.quantity, offer.maxQuantity);
    }
    this.#changed();
  }
}

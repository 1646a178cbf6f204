// What follows from the facts: the sale's phase, what the buyer may do next, and whether a refusal is still true.
// Nothing here touches the network or the page.

/** @typedef {import("./visit.js").Visit} Visit */

/**
 * An order only moves forward. A reply that says otherwise is late, or came from Redis while MySQL was away.
 * A redemption can be undone and a refund given up, so those states are level with `paid`.
 * @type {Record<Shop.OrderState, number>}
 */
export const PROGRESS = {
  unread: 0, queued: 1, unpaid: 2, paid: 3, refunding: 3, redeemed: 3,
  cancelled: 4, expired: 4, rejected: 4, refunded: 4,
};

/** @param {Shop.Order} [order] */
export const awaitsPayment = (order) => order?.state === "queued" || order?.state === "unpaid";

/** @param {Shop.Order} [order] */
export const isLive = (order) => order !== undefined && PROGRESS[order.state] < 4;

/** @param {Shop.Order} [order] */
const mayBeGivenBack = (order) => order?.state === "paid" && order.payValue === 0 && !order.redeemedQuantity;

/** @param {Shop.Phase} [phase] */
export const isOver = (phase) => phase === "ended" || phase === "called_off";

/** @param {Shop.Entry} [entry] */
export const isInLine = (entry) => entry?.state === "entered" || entry?.state === "waiting";

/**
 * Whether another size has something that the buyer must not miss: their turn, or their time to pay.
 * @param {Visit} visit
 */
export const waitsElsewhere = ({ heldElsewhere }) => [...heldElsewhere.values()].some((held) => held !== "yours");

/** @param {Visit} visit */
export const mustPay = ({ order, heldElsewhere, loginEnded }) =>
  !loginEnded && (awaitsPayment(order) || [...heldElsewhere.values()].includes("due"));

/**
 * The sale opens, draws and ends on the server's second, not at the next poll.
 * @param {Shop.Offer} offer
 * @param {number} now
 * @returns {Shop.Phase}
 */
export function phaseOf({ state, stock, beginTime, drawTime, endTime }, now) {
  if (state === "delisted" || state === "called_off") return state;
  if (now >= Date.parse(endTime)) return "ended";
  const begun = state === "not_started" && now >= Date.parse(beginTime);
  if (drawTime && (begun || state === "taking_entries")) {
    return now < Date.parse(drawTime) ? "taking_entries" : "drawing";
  }
  if (begun) return stock > 0 ? "open" : "sold_out";
  return state;
}

/**
 * The group that a buyer must be in by now.
 * @param {Shop.Offer} offer
 * @param {number} now
 */
export const groupOf = ({ requiredGroup, groupUntil }, now) =>
  (Date.parse(groupUntil ?? "") <= now ? undefined : requiredGroup);

/**
 * @param {Shop.Order | undefined} order
 * @param {number} now
 */
export const isInCheckout = (order, now) => awaitsPayment(order) && Date.parse(order?.checkoutUntil ?? "") > now;

/** @param {Visit} visit */
export function hasForfeited({ offer, order, refusal }) {
  const letGo = order?.state === "cancelled" || order?.state === "expired" || refusal?.reply.code === "forfeited";
  return offer?.mayRebuy === false && letGo;
}

/**
 * @param {Visit} visit
 * @param {number} now
 * @returns {{forward?: Shop.Action, back?: "cancel" | "leave"}} the step towards the voucher, and the one away from it
 */
export function stepsOf(visit, now) {
  const { offer, order, entry, quantity, loginEnded } = visit;
  if (!offer || loginEnded || offer.state === "called_off") return {};
  if (isInCheckout(order, now)) return { forward: "pay" };
  // Nobody is asked to pay before the order's own total is known. A free order is stored as paid.
  if (awaitsPayment(order)) return order?.payValue ? { forward: "pay", back: "cancel" } : {};
  if (mayBeGivenBack(order)) return { back: "cancel" };
  if (isLive(order) || hasForfeited(visit)) return {};
  const phase = phaseOf(offer, now);
  if (isInLine(entry)) return phase === "ended" ? {} : { back: "leave" };
  if (phase === "open") return { forward: offer.waitList && quantity > offer.stock ? "enter" : "buy" };
  return offer.waitList && ["taking_entries", "drawing", "sold_out"].includes(phase) ? { forward: "enter" } : {};
}

/**
 * A text that changes when the action has taken effect, or has been overtaken by something else.
 * @param {Visit} visit
 * @param {Shop.Action} action
 */
export function effectOf({ order, entry }, action) {
  if (action === "enter" || action === "leave") return `${entry?.ticket} ${isInLine(entry)}`;
  return `${order?.orderId} ${awaitsPayment(order)} ${isLive(order)} ${order?.checkoutUntil}`;
}

/**
 * Whether the sale, as it was read, gives a reason for the refusal. Nothing if the refusal is not about the sale.
 * @param {Shop.Offer} offer
 * @param {import("./visit.js").Refusal} refusal
 * @param {number} now
 */
export function bearsOut(offer, { reply, quantity, wasForGroup }, now) {
  const phase = phaseOf(offer, now);
  /** @type {Record<string, boolean | undefined>} */
  const reasons = {
    sold_out: phase === "sold_out",
    not_started: phase === "not_started",
    paused: phase === "paused",
    ended: isOver(phase),
    no_such_sale: phase === "delisted",
    draw_pending: phase === "taking_entries" || phase === "drawing",
    not_enough: phase === "open" && offer.stock < quantity,
    over_limit: offer.maxQuantity < quantity,
    // Without a group the buyer is banned, which no status shows.
    not_eligible: !wasForGroup || groupOf(offer, now) !== undefined,
    forfeited: !offer.mayRebuy,
    no_line: !offer.waitList,
    line_full: !isOver(phase) && phase !== "open",
  };
  return reasons[reply.code ?? ""];
}

/**
 * The refusal of the buyer's last action, for as long as it is true.
 * @param {Visit} visit
 * @param {number} now
 */
export function standingRefusal(visit, now) {
  const { refusal, offer, order, entry } = visit;
  if (!refusal || !offer || visit.loginEnded) return undefined;
  const holding = isLive(order) || isInLine(entry);
  const { action, reply: { code, unitsLeft }, effect } = refusal;
  const borneOut = bearsOut(offer, refusal, now);

  let stands;
  if (borneOut !== undefined) {
    // Until the sale has been read again, the refusal is the newer fact.
    stands = !holding && (refusal.newerThanOffer || borneOut);
  } else if (unitsLeft !== undefined) {
    stands = !holding;
  } else if (code === "campaign_limit") {
    stands = holding || !visit.ownStandingKnown;
  } else if (code === "already_paid") {
    stands = order?.state === "paid";
  } else if (code === "already_redeemed") {
    stands = isLive(order);
  } else {
    const offered = Object.values(stepsOf(visit, now)).includes(action);
    const inDoubt = refusal.unsettled || visit.ownStandingStale;
    stands = effectOf(visit, action) === effect && (offered || inDoubt || code === "order_ended");
  }
  return stands ? refusal : undefined;
}

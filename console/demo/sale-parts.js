// The parts of the buyer's page that only show something.
import { h } from "./dom.js";
import { count, money } from "./format.js";
import { awaitsPayment, hasForfeited, isInLine, isLive, isOver, phaseOf, standingRefusal } from "./standing.js";
import { groupOf, refusalText, t } from "./wording.js";

/** @typedef {import("./visit.js").Visit} Visit */

/**
 * @param {Shop.Offer} offer
 * @param {number} now
 */
export function face(offer, now) {
  const { title, subTitle, payValue, actualValue, beginTime, drawTime, endTime } = offer;
  const moments = /** @type {const} */ ([["startsIn", beginTime], ["drawsIn", drawTime], ["endsIn", endTime]]);
  const [words, time] = moments.find(([, each]) => each && Date.parse(each) > now) ?? [];
  return [
    h("h1", { dir: "auto" }, title),
    h("p", { dir: "auto" }, subTitle),
    h("p", { class: "price" },
      h("strong", {}, money(payValue)), actualValue > payValue && h("s", {}, money(actualValue))),
    h("p", { class: "countdown" }, words && t(words), " ", time && countdown(Date.parse(time) - now)),
  ];
}

/** @param {number} milliseconds */
function countdown(milliseconds) {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  const days = Math.floor(seconds / 86_400);
  const time = new Date(seconds * 1000).toISOString().slice(11, 19);
  return h("strong", { role: "timer" }, days ? t("days", { days, time }) : time);
}

/** @type {(tone: string, text: string) => HTMLElement} */
const badge = (tone, text) => h("span", { class: "badge", "data-tone": tone }, text);

/** @type {(text: string) => HTMLElement} */
const warning = (text) => h("p", { class: "callout", "data-tone": "warn" }, text);

/** @param {Visit} visit */
export const knowsStock = ({ offer, offerStale }) => navigator.onLine && !offerStale && offer?.loaded !== false;

/**
 * @param {Visit} visit
 * @param {Shop.Offer} offer
 * @param {number} now
 */
export function stockLine(visit, offer, now) {
  if (!knowsStock(visit)) return [badge("warn", t(navigator.onLine ? "stock.unknown" : "stock.offline"))];
  const phase = phaseOf(offer, now);
  const beforeDraw = phase === "taking_entries" || phase === "drawing";
  // The units of a sold-out sale, if it has any, are on their way to the line.
  const stock = count(phase === "sold_out" ? 0 : offer.stock);
  return [
    badge(phase, t(`phase.${phase}`)),
    !isOver(phase) && phase !== "delisted" && h("p", {},
      h("strong", {}, t(beforeDraw ? "stock.toDraw" : "stock.left", { stock })),
      Boolean(offer.waiting) &&
        h("small", {}, t(beforeDraw ? "stock.entries" : "stock.waiting", { count: count(offer.waiting) }))),
  ];
}

/**
 * What is wrong with the connection, the login or the last action.
 * @param {Visit} visit
 * @param {number} now
 */
export function alerts(visit, now) {
  const refusal = standingRefusal(visit, now);
  const trouble = troubleOf(visit);
  return [refusal && warning(refusalText(refusal, visit.offer)), trouble && warning(t(`trouble.${trouble}`))];
}

/** @param {Visit} visit */
function troubleOf({ loginEnded, offer, offerStale, ownStandingStale }) {
  if (loginEnded) return "login";
  if (!navigator.onLine) return "offline";
  if (offerStale) return offer ? "stale" : "unreachable";
  if (offer?.loaded === false) return "notSelling";
  return ownStandingStale ? "own" : undefined;
}

/**
 * The buyer's order and entry, or else how this sale works.
 * @param {Visit} visit
 * @param {Shop.Offer} offer
 * @param {number} now
 */
export function ownStanding(visit, offer, now) {
  const { order, entry } = visit;
  const wasInDraw = entry?.rank !== undefined;
  const showsEntry = entry && (wasInDraw || (entry.state !== "won" && !isLive(order)));
  const showsOrder = order && (isLive(order) || !isInLine(entry));
  return [
    showsOrder && orderCard(visit, order),
    showsEntry && entryCard(entry, offer, now),
    !showsOrder && !showsEntry && !standingRefusal(visit, now) && explanation(offer, now),
  ];
}

/**
 * @param {Visit} visit
 * @param {Shop.Order} order
 */
function orderCard(visit, order) {
  const { orderId, state, quantity = 1, redeemedQuantity = 0, refundedValue = 0 } = order;
  const served = awaitsPayment(order) && visit.entry?.orderId === orderId;
  return h("div", { class: "slip" },
    h("div", { class: "row" },
      h("strong", {}, quantity > 1 ? t("order.units", { quantity }) : t("order")), badge(state, t(`state.${state}`))),
    h("p", {}, t(served ? "order.served" : `order.${state}`), hasForfeited(visit) && ` ${t("order.forfeited")}`),
    redeemedQuantity > 0 && redeemedQuantity < quantity &&
      h("p", {}, t("order.partlyUsed", { units: redeemedQuantity, quantity })),
    refundedValue > 0 && h("p", {}, t("order.refundedValue", { amount: money(refundedValue) })),
    h("p", { class: "hint" }, t("order.id"), " ", h("code", {}, orderId)));
}

/**
 * @param {Shop.Entry} entry
 * @param {Shop.Offer} offer
 * @param {number} now
 */
function entryCard({ ticket, quantity, state, place, rank }, offer, now) {
  const phase = phaseOf(offer, now);
  const drawing = state === "entered" && phase === "drawing";
  return h("div", { class: "slip" },
    h("div", { class: "row" },
      h("strong", {}, quantity > 1 ? t("entry.units", { quantity }) : t("entry")),
      badge(state === "waiting" ? "entered" : state, t(`entryState.${state}`))),
    rank !== undefined && h("p", {}, t("entry.rank", { rank: count(rank) })),
    state !== "won" && h("p", {}, t(drawing ? "entry.drawing" : `entry.${state}`, { place: count(place) })),
    state === "waiting" && phase === "paused" && h("p", {}, t("entry.paused")),
    h("p", { class: "hint" }, t("entry.ticket"), " ", h("code", {}, ticket)));
}

/**
 * @param {Shop.Offer} offer
 * @param {number} now
 */
function explanation(offer, now) {
  const phase = phaseOf(offer, now);
  const words = phase === "sold_out" && offer.waitList ? "how.line" : /** @type {const} */ (`how.${phase}`);
  return h("p", { class: "hint" }, t(words));
}

/**
 * Outside the live regions, where a screen reader would read out each second.
 * @param {Visit} visit
 * @param {number} now
 */
export function timeToPay({ order }, now) {
  if (!awaitsPayment(order) || !order?.payBy) return [];
  return [t("payWithin"), " ", countdown(Date.parse(order.payBy) - now)];
}

/**
 * @param {Visit} visit
 * @param {Shop.Offer} offer
 */
export function smallPrint({ sale, entry }, offer) {
  const { drawTime, mayRebuy, rules } = offer;
  const requiredGroup = groupOf(offer);
  const ticket = entry && (entry.state === "entered" || entry.rank !== undefined) ? `#${entry.ticket}` : "";
  return [
    drawTime && h("p", {}, h("a", { href: `../draw/?sale=${sale}${ticket}` }, t("checkDraw"))),
    requiredGroup && h("p", {}, t("rule.group", { group: requiredGroup })),
    !mayRebuy && h("p", {}, t("rule.once")),
    rules && h("p", { dir: "auto" }, rules),
  ];
}

/**
 * What tells the sales of a campaign apart: the words of their titles that differ, or else their subtitles or skus.
 * @param {Shop.Offer[]} offers
 */
export function sizeNames(offers) {
  const titles = offers.map(({ title }) => title.trim().split(/\s+/));
  let shared = 0;
  while (titles.every((words) => words.length > shared + 1 && words[shared] === titles[0]?.[shared])) shared++;
  const candidates = [
    titles.map((words) => words.slice(shared).join(" ")),
    offers.map(({ subTitle = "" }) => subTitle),
    offers.map(({ sku = "" }) => sku),
  ];
  return candidates.find((names) => new Set(names.filter(Boolean)).size === offers.length) ??
    offers.map(({ title, id }) => `${title} #${id}`);
}

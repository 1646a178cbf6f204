// The parts of the buyer's page that show the sale, and what is wrong.
import { h } from "./dom.js";
import { count, moment, money } from "./format.js";
import { awaitsPayment, groupOf, isOver, phaseOf, standingRefusal } from "./standing.js";
import { refusalText, t } from "./wording.js";

/** @typedef {import("./visit.js").Visit} Visit */

// Longer than any pause between two statuses. A tab that was hidden has an older one.
const STOCK_LASTS_MS = 45_000;

/**
 * @param {Shop.Offer} offer
 * @param {number} now
 */
export function face(offer, now) {
  const { title, subTitle, payValue, actualValue, beginTime, drawTime, endTime } = offer;
  const moments = /** @type {const} */ ([["startsIn", beginTime], ["drawsIn", drawTime], ["endsIn", endTime]]);
  const goesAhead = offer.state !== "called_off" && offer.state !== "delisted";
  const [words, time] = moments.find(([, each]) => goesAhead && each && Date.parse(each) > now) ?? [];
  return [
    h("h1", { dir: "auto" }, title),
    h("p", { dir: "auto" }, subTitle),
    h("p", { class: "price" },
      h("strong", {}, money(payValue)), actualValue > payValue && h("s", {}, money(actualValue))),
    h("p", { class: "countdown" }, words && t(words), " ", time && countdown(Date.parse(time) - now)),
    h("p", { class: "moment" }, time && moment(time)),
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
export const badge = (tone, text) => h("span", { class: "badge", "data-tone": tone }, text);

/** @type {(text: string) => HTMLElement} */
const warning = (text) => h("p", { class: "callout", "data-tone": "warn" }, text);

/** @param {Visit} visit */
export const knowsStock = ({ offer, offerStale, offerTime }) =>
  !offerStale && offer?.loaded !== false && performance.now() - offerTime < STOCK_LASTS_MS;

/**
 * @param {Visit} visit
 * @param {Shop.Offer} offer
 * @param {number} now
 */
export function stockLine(visit, offer, now) {
  if (!knowsStock(visit)) return [badge("warn", t("stock.unknown"))];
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
  return [refusal && warning(refusalText(refusal, visit, now)), trouble && warning(t(`trouble.${trouble}`))];
}

/** @param {Visit} visit */
function troubleOf({ loginEnded, offer, offerStale, ownStandingStale }) {
  if (loginEnded) return "login";
  // A device without a network may still reach a demo on itself.
  if (offerStale && !navigator.onLine) return "offline";
  if (offerStale) return offer ? "stale" : "unreachable";
  if (offer?.loaded === false) return "notSelling";
  return ownStandingStale ? "own" : undefined;
}

/**
 * Outside the live regions, where a screen reader would read out each second.
 * @param {Visit} visit
 * @param {number} now
 */
export function timeToPay({ order, loginEnded }, now) {
  if (loginEnded || !awaitsPayment(order) || !order?.payBy) return [];
  const left = Date.parse(order.payBy) - now;
  return left > 0 ? [t("payWithin"), " ", countdown(left)] : [t("payWithin.over")];
}

/**
 * @param {Visit} visit
 * @param {Shop.Offer} offer
 * @param {number} now
 */
export function smallPrint({ sale, offers, entry }, offer, now) {
  const { drawTime, groupUntil, maxUnits, mayRebuy, rules } = offer;
  const group = groupOf(offer, now);
  const ofSizes = maxUnits ? "rule.maxUnits" : "rule.oneSize";
  const ticket = entry && (entry.state === "entered" || entry.rank !== undefined) ? `#${entry.ticket}` : "";
  return [
    drawTime && h("p", {}, h("a", { href: `../draw/?sale=${sale}${ticket}` }, t("checkDraw"))),
    h("p", {}, t(offers.length > 1 ? ofSizes : "rule.oneOrder", { maxUnits: count(maxUnits) })),
    group && h("p", {}, t(groupUntil ? "rule.groupUntil" : "rule.group", { group, time: moment(groupUntil) })),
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

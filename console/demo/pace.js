// How often the page asks. A cache answers for the status, while every other question reaches the service.
import { serverNow } from "./clock.js";
import { awaitsPayment, isInLine, isLive, isOver, phaseOf, waitsElsewhere } from "./standing.js";

/** @typedef {import("./visit.js").Visit} Visit */

const WAIT_SECONDS = 25;
const NEVER = { pause: Infinity };

/** @type {(value: number, least: number, most: number) => number} */
const within = (value, least, most) => Math.min(Math.max(value, least), most);

/** @type {(visit: Visit) => Shop.Pace} */
export function statusPace({ offer, missing }) {
  const phase = offer && phaseOf(offer, serverNow());
  if (missing || isOver(phase) || phase === "delisted") return { pause: 30_000 };
  if (phase === "drawing") return { pause: 2000 };
  return { pause: offer ? within((Date.parse(offer.beginTime) - serverNow()) / 4, 5000, 30_000) : 5000 };
}

/** @type {(visit: Visit) => Shop.Pace} */
export function orderPace({ order }) {
  if (!isLive(order)) return NEVER;
  if (!awaitsPayment(order)) return { pause: 30_000, waitSeconds: WAIT_SECONDS };
  // A checkout moves `payBy` and ends no long poll, so the page looks before it says that the time is up.
  const secondsLeft = Math.floor((Date.parse(order?.payBy ?? "") - serverNow()) / 1000);
  return { pause: 5000, waitSeconds: secondsLeft > 0 ? Math.min(secondsLeft, WAIT_SECONDS) : WAIT_SECONDS };
}

/** @type {(visit: Visit) => Shop.Pace} */
export function entryPace({ entry, offer }) {
  if (!isInLine(entry)) return NEVER;
  // Until the status tells of the draw, the entry changes only if the shop takes it out.
  if (offer?.state === "taking_entries") return { pause: 600_000 };
  // A new place ends no long poll either, and near the front each place matters.
  const nearTheFront = (entry?.place ?? Infinity) <= 20;
  return nearTheFront ? { pause: 2000, waitSeconds: 2 } : { pause: 10_000, waitSeconds: WAIT_SECONDS };
}

/** @type {(visit: Visit) => Shop.Pace} */
export function otherSizesPace(visit) {
  if (visit.heldElsewhere.size === 0) return NEVER;
  return { pause: waitsElsewhere(visit) && visit.offer?.state !== "taking_entries" ? 10_000 : 30_000 };
}

// The server's clock. It runs on performance.now(), which the buyer's own clock cannot move.
import { readTime } from "./buyer.js";

const MOST_READINGS = 3;
const TOLERANCE_MS = 500;

let ahead = -Infinity;
let readingsLeft = MOST_READINGS;
let deviceAhead = Date.now() - performance.now();

/** In milliseconds since 1970, once `setClock` has succeeded. */
export const serverNow = () => performance.now() + ahead;

/**
 * No cache can answer for the time, so a page asks once. It asks again only after a slow reply, or when the device's
 * two clocks have parted, since performance.now() may stand still while the device sleeps.
 * @returns {Promise<Shop.Reply | undefined>} the failure, if the time is still not known
 */
export async function setClock() {
  const before = deviceAhead;
  deviceAhead = Date.now() - performance.now();
  if (Math.abs(deviceAhead - before) > TOLERANCE_MS) readingsLeft = MOST_READINGS;
  if (readingsLeft === 0) return undefined;

  const sent = performance.now();
  const reply = await readTime();
  if (!reply.data) return Number.isFinite(ahead) ? undefined : reply;
  const [time, received] = [Date.parse(reply.data.serverTime), performance.now()];
  // The server read its clock between `sent` and `received`. The estimate moves only when it lies outside those
  // bounds, so a slow reply cannot make a countdown stutter. It starts at the late bound, so no button opens early.
  ahead = Math.min(Math.max(ahead, time - received), time - sent);
  readingsLeft = received - sent > TOLERANCE_MS ? readingsLeft - 1 : 0;
  return undefined;
}

// The server's clock. It runs on performance.now(), which the buyer's own clock cannot move.

let ahead = -Infinity;

/** In milliseconds since 1970, once `setClock` has been called. */
export const serverNow = () => performance.now() + ahead;

/**
 * The server read its clock at some moment between the request and the reply. The estimate moves only when it lies
 * outside those bounds, so a slow reply cannot make a countdown stutter. It starts at the late bound, so no button
 * opens early.
 * @param {string} serverTime
 * @param {number} sent performance.now() before the request
 */
export function setClock(serverTime, sent) {
  const time = Date.parse(serverTime);
  ahead = Math.min(Math.max(ahead, time - performance.now()), time - sent);
}

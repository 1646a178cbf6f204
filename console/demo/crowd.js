// A crowd of test buyers for one sale, sent from this browser.
import { sleep } from "./client.js";
import { insist, testBuyers } from "./rehearsal.js";

const LANES = 4; // A browser opens six connections to a host. Two stay free for this page and the console.
const ARRIVALS_PER_SECOND = 60; // On average: slow enough to watch.

/** @typedef {{size: number, done: number, outcomes: Record<string, number>}} Progress */

/**
 * The buyers come in a wave, and join the line if there is one. Every seventh clicks twice. Of five who win at once,
 * four pay and one walks away.
 * @param {Shop.Offer} offer
 * @param {Progress} progress counted up as they are answered
 */
export async function sendCrowd(offer, progress) {
  const sale = String(offer.id);
  const waiting = [...(await testBuyers(progress.size)).entries()];
  const start = performance.now();
  /** @type {Promise<unknown>} */
  let checkout = Promise.resolve();

  /** @param {import("./buyer.js").Buyer} buyer */
  async function ask(buyer) {
    const reply = await insist(() => buyer.buy(sale));
    const joins = offer.waitList && (reply.code === "sold_out" || reply.code === "draw_pending");
    const outcome = joins ? ((await insist(() => buyer.enter(sale))).code ?? "entered") : (reply.code ?? "won");
    progress.outcomes[outcome] = (progress.outcomes[outcome] ?? 0) + 1;
    return { won: reply.code ? undefined : reply.orderId, joins };
  }

  async function lane() {
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      const [index, buyer] = next;
      const early = start + arrival(index, progress.size) - performance.now();
      if (early > 0) await sleep(early);
      const { won, joins } = await ask(buyer);
      if (index % 7 === 6 && !joins) await ask(buyer);
      progress.done++;
      // One at a time, beside the wave. An order whose payment fails expires, as a real one would.
      if (won && index % 5 < 4) checkout = checkout.then(() => buyer.pay(won));
    }
  }

  // When one lane fails, the others finish their buyer and stop.
  await Promise.all(Array.from({ length: LANES }, lane)).finally(() => waiting.splice(0));
  await checkout;
}

/**
 * Milliseconds from the start. The rate climbs for the first quarter of the time, then falls away.
 * @param {number} index
 * @param {number} size
 */
function arrival(index, size) {
  const peak = 0.25;
  const share = index / size;
  const time = share < peak ? Math.sqrt(share * peak) : 1 - Math.sqrt((1 - share) * (1 - peak));
  return (time * size * 1000) / ARRIVALS_PER_SECOND;
}

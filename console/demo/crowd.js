// A crowd of test buyers, sent from this browser.
import { asFailure } from "/console/http.js";
import { newBuyers, sleep } from "./buyer.js";

const LANES = 4; // A browser opens six connections to a host. Two stay free for this page and the console.
const ARRIVALS_PER_SECOND = 60; // On average: slow enough to watch.

/** @typedef {{size: number, done: number, outcomes: Record<string, number>}} Progress */

/**
 * The buyers come in a wave. Every seventh clicks twice. Of five winners four pay, and one walks away.
 * @param {string} sale
 * @param {Progress} progress counted up as they are answered
 */
export async function sendCrowd(sale, progress) {
  const waiting = [...(await newBuyers(progress.size)).entries()];
  const start = performance.now();
  /** @type {Promise<unknown>} */
  let checkout = Promise.resolve();

  /** @param {import("./buyer.js").Buyer} buyer */
  async function buy(buyer) {
    const { outcome, orderId } = await buyer.buy(sale);
    progress.outcomes[outcome] = (progress.outcomes[outcome] ?? 0) + 1;
    return orderId;
  }

  async function lane() {
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      const [index, buyer] = next;
      const early = start + arrival(index, progress.size) - performance.now();
      if (early > 0) await sleep(early);
      const orderId = await buy(buyer);
      if (index % 7 === 6) await buy(buyer);
      progress.done++;
      if (orderId && index % 5 < 4) {
        // One at a time, beside the wave. An order whose payment fails expires, as a real one would.
        checkout = checkout.then(() => buyer.pay(orderId)).catch(asFailure);
      }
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

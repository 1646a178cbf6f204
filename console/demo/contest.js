// One crowd of people and scripts meets a race, a wait list and a draw. The service decides every unit.
import { sleep } from "./client.js";
import { RehearsalFailed, insist, openSale, required, testBuyers } from "./rehearsal.js";

export const KINDS = /** @type {const} */ (["race", "wait_list", "draw"]);
export const CAST = { people: 64, earlyScripts: 8, lateScripts: 8, stock: 10, returned: 4 };

const DRAW_SECONDS = 10; // rehearsal-words.js names it too.
const SCRIPT_PAUSE_MS = 200;
const LONGEST_MS = 120_000;

/** @typedef {"person" | "script"} Who */
/** @typedef {{sale?: string, first: Who[], returned: Who[]}} Score who won each unit, in order */
/** @typedef {{buyer: import("./buyer.js").Buyer, who: Who, delay: number}} Player `delay`: within its wave */

/** @type {(least: number, most: number) => number} */
const between = (least, most) => least + Math.random() * (most - least);

/**
 * @param {Record<typeof KINDS[number], Score>} scores filled in as units are won
 * @param {AbortSignal} calledOff
 */
export async function runContest(scores, calledOff) {
  const { people, earlyScripts, lateScripts } = CAST;
  const buyers = await testBuyers(earlyScripts + people + lateScripts);
  /** @type {(size: number, who: Who) => Player[]} */
  const wave = (size, who) =>
    buyers.splice(0, size).map((buyer) => ({ buyer, who, delay: who === "person" ? between(500, 3500) : 0 }));
  const waves = [wave(earlyScripts, "script"), wave(people, "person"), wave(lateScripts, "script")];
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, calledOff, AbortSignal.timeout(LONGEST_MS)]);
  await Promise.all(KINDS.map((kind) => play(kind, waves, scores[kind], signal))).finally(() => stop.abort());
}

/**
 * @param {typeof KINDS[number]} kind
 * @param {Player[][]} waves each comes when the one before has been answered
 * @param {Score} score
 * @param {AbortSignal} signal
 */
async function play(kind, waves, score, signal) {
  const sale = await openSale({ kind, stock: CAST.stock, payWithin: 600, drawsIn: DRAW_SECONDS });
  const drawn = performance.now() + (kind === "draw" ? DRAW_SECONDS * 1000 : 0);
  /** @type {{player: Player, orderId: string}[]} */
  const winners = [];
  let arriving = 0;
  let failure = "";
  score.sale = sale;
  const going = () => !signal.aborted && !failure && score.returned.length < CAST.returned;

  /**
   * A script tries to buy without a pause. A person looks at their entry, or tries again now and then.
   * @param {Player} player
   */
  async function act(player) {
    const { buyer, who, delay } = player;
    await sleep(delay);
    if (!going()) return;
    let entry = kind === "race" ? undefined : await required(() => buyer.enter(sale));
    let orderId = entry ? entry.orderId : (await insist(() => buyer.buy(sale))).orderId;
    arriving--;
    if (!orderId) await sleep(drawn - performance.now());
    while (!orderId) {
      const lookAgain = (entry?.place ?? 0) <= CAST.stock ? 1000 : 5000;
      await sleep(who === "script" ? SCRIPT_PAUSE_MS : entry ? lookAgain : between(5000, 30_000));
      if (!going()) return;
      if (who === "person" && entry) entry = await required(() => buyer.readEntry(sale));
      orderId = who === "person" && entry ? entry.orderId : (await insist(() => buyer.buy(sale))).orderId;
    }
    winners.push({ player, orderId });
    (score.first.length < CAST.stock ? score.first : score.returned).push(who);
  }

  /** @param {() => boolean} reached */
  async function until(reached) {
    while (!reached()) {
      if (!going()) throw new RehearsalFailed(failure || "too slow");
      await sleep(100);
    }
  }

  for (const wave of waves) {
    arriving = wave.length;
    for (const player of wave) act(player).catch((error) => (failure = String(error)));
    await until(() => arriving === 0);
  }
  await until(() => winners.length === CAST.stock);
  // Some winners change their mind, and leave for good. The others pay.
  for (const [index, { player, orderId }] of [...winners].entries()) {
    const cancels = index < CAST.returned;
    if (cancels) await sleep(500);
    if (signal.aborted) break;
    await required(() => (cancels ? player.buyer.cancel(orderId) : player.buyer.pay(orderId)));
  }
  await until(() => score.returned.length === CAST.returned);
}

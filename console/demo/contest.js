// One crowd of people and scripts meets a race, a wait list and a draw. The service decides every unit.
import { sleep } from "./client.js";
import { RehearsalFailed, insist, openSale, required, testBuyers } from "./rehearsal.js";

export const KINDS = /** @type {const} */ (["race", "wait_list", "draw"]);
export const CAST = { people: 64, earlyScripts: 8, lateScripts: 8, stock: 10, returned: 4 };

const DRAW_SECONDS = 10; // rehearsal-words.js names it too.
// Between two tries to buy, on average.
const SCRIPT_PAUSE_MS = 150;
const PERSON_PAUSE_MS = 30_000;
const LONGEST_MS = 120_000;

/** @typedef {"person" | "script"} Who */
/** @typedef {{sale?: string, first: Who[], returned: Who[]}} Score who won each unit, in order */
/** @typedef {{buyer: import("./buyer.js").Buyer, who: Who, delay: number}} Player `delay`: within its wave */

/** The browser could not send the crowd in time, so the score would show the link and not the kinds of sale. */
export class LinkTooSlow extends RehearsalFailed {}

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
  try {
    const rounds = await Promise.all(KINDS.map(async (kind) => {
      const round = new Round(kind, scores[kind], signal);
      await round.arrive(waves);
      return round;
    }));
    // A browser has six connections. If all three crowds kept asking at once, a script would queue like a person.
    for (const round of rounds) await round.finish();
  } finally {
    stop.abort();
  }
}

/** One kind of sale, and the crowd in it. */
class Round {
  #kind;
  #score;
  #signal;
  #sale = "";
  #drawTime = 0;
  /** @type {{player: Player, orderId: string}[]} */
  #winners = [];
  /** @type {{player: Player, entry?: Shop.Entry}[]} those who did not win on arrival */
  #hopefuls = [];

  /**
   * @param {typeof KINDS[number]} kind
   * @param {Score} score
   * @param {AbortSignal} signal
   */
  constructor(kind, score, signal) {
    this.#kind = kind;
    this.#score = score;
    this.#signal = signal;
  }

  /** @param {Player[][]} waves each comes when the one before has been answered */
  async arrive(waves) {
    const kind = this.#kind;
    this.#score.sale = this.#sale = await openSale({ kind, stock: CAST.stock, payWithin: 600, drawsIn: DRAW_SECONDS });
    if (kind === "draw") this.#drawTime = performance.now() + DRAW_SECONDS * 1000;
    for (const wave of waves) await Promise.all(wave.map((player) => this.#ask(player)));
  }

  /** Some winners change their mind and leave for good, while the others hope for their units. */
  async finish() {
    await this.#pause(this.#drawTime - performance.now());
    await Promise.race([this.#giveBack(), Promise.all(this.#hopefuls.map((each) => this.#keepAsking(each)))]);
  }

  /** @param {Player} player */
  async #ask(player) {
    const { buyer, delay } = player;
    await this.#pause(delay);
    const entry = this.#kind === "race" ? undefined : await required(() => buyer.enter(this.#sale));
    if (this.#kind === "draw" && entry?.state !== "entered") throw new LinkTooSlow("an entry missed the draw");
    const { orderId } = entry ?? (await insist(() => buyer.buy(this.#sale)));
    if (orderId) this.#win(player, orderId);
    else this.#hopefuls.push({ player, entry });
  }

  /**
   * A script tries to buy without a pause. A person looks at their entry, or tries again now and then.
   * @param {{player: Player, entry?: Shop.Entry}} hopeful
   */
  async #keepAsking({ player, entry }) {
    const { buyer, who } = player;
    for (let orderId; !orderId;) {
      const lookAgain = (entry?.place ?? 0) <= CAST.stock ? 1000 : 5000;
      const personsPause = entry ? lookAgain : between(0, 2 * PERSON_PAUSE_MS);
      await this.#pause(who === "script" ? between(0, 2 * SCRIPT_PAUSE_MS) : personsPause);
      if (this.#isOver()) return;
      if (who === "person" && entry) entry = await required(() => buyer.readEntry(this.#sale));
      orderId = who === "person" && entry ? entry.orderId : (await insist(() => buyer.buy(this.#sale))).orderId;
      if (orderId) this.#win(player, orderId);
    }
  }

  async #giveBack() {
    while (this.#winners.length < CAST.stock) await this.#pause(100);
    const first = [...this.#winners];
    await Promise.all(first.slice(CAST.returned).map(({ player, orderId }) => required(() => player.buyer.pay(orderId))));
    for (const { player, orderId } of first.slice(0, CAST.returned)) {
      await this.#pause(500);
      await required(() => player.buyer.cancel(orderId));
    }
    while (!this.#isOver()) await this.#pause(100);
  }

  /**
   * @param {Player} player
   * @param {string} orderId
   */
  #win(player, orderId) {
    const { first, returned } = this.#score;
    this.#winners.push({ player, orderId });
    (first.length < CAST.stock ? first : returned).push(player.who);
  }

  #isOver() {
    return this.#score.returned.length === CAST.returned;
  }

  /** @param {number} milliseconds */
  async #pause(milliseconds) {
    await sleep(milliseconds);
    if (this.#signal.aborted) throw new RehearsalFailed("called off");
  }
}

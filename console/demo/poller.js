// Asks again and again, as seldom as will do. A million open pages must not become a load test.
import { isBusy, isUnknown, sleep } from "./client.js";

const LEAST_GAP_MS = 250;
const FIRST_BACKOFF_MS = 5000;
const LONGEST_BACKOFF_MS = 30_000;
const LONGEST_TIMER_MS = 3_600_000;

export class Poller {
  /** Whether the latest request got no answer. */
  failing = false;
  #woken = false;
  #hurriedPause = Infinity;
  #endRest = () => {};

  /**
   * @param {object} options
   * @param {() => Promise<Shop.Reply | undefined>} options.ask gives nothing if there is nothing to ask
   * @param {() => number} options.pause milliseconds until the next request; Infinity waits for `wake`
   * @param {() => boolean} [options.evenIfHidden] whether to go on while the tab is in the background
   * @param {() => void} options.asked called after each request
   */
  constructor(options) {
    this.options = options;
  }

  /** Asks as soon as `Retry-After` allows. */
  wake() {
    this.#woken = true;
    this.#endRest();
  }

  /** For when a change is expected: asks now, and after 1, 2, 4... seconds until that is the usual pause. */
  hurry() {
    this.#hurriedPause = 1000;
    this.wake();
  }

  /** One request at a time, for as long as the page lives. */
  async run() {
    const { ask, pause, evenIfHidden, asked } = this.options;
    for (let backoff = FIRST_BACKOFF_MS; ;) {
      this.#woken = false;
      const reply = await ask();
      this.failing = reply !== undefined && (isBusy(reply) || isUnknown(reply));
      asked();

      const rest = this.failing ? backoff : Math.min(pause(), this.#hurriedPause);
      backoff = this.failing ? Math.min(2 * backoff, LONGEST_BACKOFF_MS) : FIRST_BACKOFF_MS;
      this.#hurriedPause *= 2;
      const least = Math.max(reply?.retryAfter ?? 0, LEAST_GAP_MS);
      await sleep(least);
      // By chance a little more or less, so that pages which opened together drift apart.
      await this.#rest(rest * (0.8 + 0.4 * Math.random()) - least);
      if (document.hidden && !evenIfHidden?.()) await this.#rest(Infinity);
    }
  }

  /** @param {number} milliseconds */
  async #rest(milliseconds) {
    if (this.#woken) return;
    let timer;
    await new Promise((resolve) => {
      this.#endRest = () => resolve(undefined);
      if (milliseconds < LONGEST_TIMER_MS) timer = setTimeout(resolve, milliseconds);
    });
    clearTimeout(timer);
  }
}

// Asks again and again, as seldom as will do. A million open pages must not become a load test.
import { isBusy, isUnknown, sleep } from "./client.js";

const LEAST_GAP_MS = 250;
const FIRST_BACKOFF_MS = 5000;
const LONGEST_BACKOFF_MS = 30_000;
const LONGEST_TIMER_MS = 3_600_000;

export class Poller {
  /** Whether the latest plain request got no answer. */
  failing = false;
  #hurriedPause = Infinity;
  /** Aborting it ends the long poll or the pause that is under way. */
  #alarm = new AbortController();

  /**
   * @param {object} options
   * @param {(wait?: Shop.Wait) => Promise<Shop.Reply<object> | undefined>} options.ask gives nothing if there is
   *   nothing to ask
   * @param {() => Shop.Pace} options.pace
   * @param {() => boolean} [options.evenIfHidden] whether to go on while the tab is in the background
   * @param {() => void} options.asked called after each request
   */
  constructor(options) {
    this.options = options;
  }

  /** Asks as soon as `Retry-After` allows, and for an answer at once. */
  wake() {
    this.#alarm.abort();
  }

  /** For when a change is expected: asks now, and after 1, 2, 4... seconds until that is the usual pause. */
  hurry() {
    this.#hurriedPause = 1000;
    this.wake();
  }

  /** One request at a time, for as long as the page lives. */
  async run() {
    const { ask, pace, evenIfHidden, asked } = this.options;
    /** @type {Omit<Shop.Wait, "signal"> | undefined} */
    let wait;
    for (let backoff = FIRST_BACKOFF_MS; ;) {
      this.#alarm = new AbortController();
      const { signal } = this.#alarm;
      const reply = await ask(wait && { ...wait, signal });
      // A long poll also fails if it is woken, finds no room, or is cut by a proxy. The plain request after it tells.
      this.failing = !wait && reply !== undefined && (isBusy(reply) || isUnknown(reply));
      asked();

      const least = Math.max(reply?.retryAfter ?? 0, LEAST_GAP_MS);
      await sleep(least);
      const { pause, waitSeconds } = pace();
      const state = reply?.data && "state" in reply.data ? String(reply.data.state) : undefined;
      // A browser has six connections to a host for all its tabs, so a hidden one holds none.
      wait = waitSeconds && state && !signal.aborted && !document.hidden ? { seconds: waitSeconds, state } : undefined;
      // By chance a little more or less, so that pages which opened together drift apart.
      const time = (this.failing ? backoff : Math.min(pause, this.#hurriedPause)) * (0.8 + 0.4 * Math.random());
      if (!wait) await rest(time - least, signal);
      if (document.hidden && !evenIfHidden?.()) await rest(Infinity, signal);
      backoff = this.failing ? Math.min(2 * backoff, LONGEST_BACKOFF_MS) : FIRST_BACKOFF_MS;
      if (!signal.aborted) this.#hurriedPause *= 2;
    }
  }
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal} alarm
 */
async function rest(milliseconds, alarm) {
  if (alarm.aborted) return;
  let timer;
  await new Promise((resolve) => {
    alarm.addEventListener("abort", resolve);
    if (milliseconds < LONGEST_TIMER_MS) timer = setTimeout(resolve, milliseconds);
  });
  clearTimeout(timer);
}

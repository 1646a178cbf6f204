// Keeps a page's figures fresh, and knows when they are not.
import { Failure, asFailure } from "./http.js";
import { STORE_NAMES, isDown } from "./status.js";

const PATIENCE_MS = 4000; // How late an update may be before the figures count as stale.
const LONGEST_REST_MS = 5000;

/** @typedef {{due: number, patience: number, needs?: Store, updated?: number, failure?: Failure}} Feed */

/** @type {Set<Feed>} */
const feeds = new Set();

/** Sends `change` when `staleFeed` or `following` may have a new answer. */
export const freshness = new EventTarget();
const announce = () => freshness.dispatchEvent(new Event("change"));
setInterval(announce, 1000);

export const following = () => feeds.size > 0;

export const staleFeed = () => [...feeds].find(({ failure, needs, due, patience }) =>
  failure ?? ((needs && isDown(needs)) || Date.now() > due + patience));

/**
 * Loads and shows again and again, one request at a time, while the tab is visible.
 * @template Value
 * @param {object} options
 * @param {() => Promise<Value>} options.load
 * @param {(value: Value) => void} options.show
 * @param {(failure: Failure) => void} [options.gone] ends the feed if there is no such thing
 * @param {(failure: Failure, first: boolean) => void} [options.failed] `first` if nothing was ever shown
 * @param {Store} [options.needs] while it is down nothing is asked, since each request would tie up a worker
 * @param {number} [options.every] milliseconds between a reply and the next request; more after a slow reply
 * @param {number} [options.patience]
 * @param {AbortSignal} options.signal
 * @returns {() => Promise<void>} refreshes at once, and drops the older reply that may be on its way
 */
export function follow({ load, show, gone, failed, needs, every = 1000, patience = PATIENCE_MS, signal }) {
  /** @type {Feed} */
  const feed = { due: Date.now(), patience, needs };
  let latest = 0;
  let timer = 0;

  async function refresh() {
    clearTimeout(timer);
    if (!feeds.has(feed)) return;
    const [round, began] = [++latest, performance.now()];
    const outcome = needs && isDown(needs)
      ? new Failure(503, { code: "store_down", errorMsg: STORE_NAMES[needs] })
      : await load().then((value) => ({ value }), asFailure);
    if (round !== latest || !feeds.has(feed)) return;

    let rest = Math.min(every, 1000);
    if ("value" in outcome) {
      rest = Math.max(every, needs ? Math.min(2 * (performance.now() - began), LONGEST_REST_MS) : 0);
      Object.assign(feed, { due: Date.now() + rest, updated: Date.now(), failure: undefined });
      show(outcome.value);
    } else if (gone && [400, 404].includes(outcome.status)) {
      stop();
      gone(outcome);
    } else {
      feed.failure = outcome;
      failed?.(outcome, feed.updated === undefined);
    }
    announce();
    timer = setTimeout(refreshIfVisible, rest);
  }

  function refreshIfVisible() {
    if (!document.hidden) void refresh();
  }

  function stop() {
    feeds.delete(feed);
    announce();
  }

  feeds.add(feed);
  signal.addEventListener("abort", stop);
  document.addEventListener("visibilitychange", refreshIfVisible, { signal });
  void Promise.resolve().then(refresh); // After the caller has finished building its page.
  return refresh;
}

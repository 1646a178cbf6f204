// Keeps a page's figures fresh, and knows when they are not.
import { asFailure } from "./http.js";

const PATIENCE_MS = 4000; // How late an update may be before the figures count as stale.

/** @typedef {{due: number, updated?: number, failure?: import("./http.js").Failure}} Feed */

/** @type {Set<Feed>} */
const feeds = new Set();

/** Sends `change` when `staleFeed` or `following` may have a new answer. */
export const freshness = new EventTarget();
const announce = () => freshness.dispatchEvent(new Event("change"));
setInterval(announce, 1000);

export const following = () => feeds.size > 0;

export const staleFeed = () => [...feeds].find((feed) => feed.failure ?? Date.now() > feed.due + PATIENCE_MS);

/**
 * Loads and shows again and again, one request at a time, while the tab is visible.
 * @template Value
 * @param {object} options
 * @param {() => Promise<Value>} options.load
 * @param {(value: Value) => void} options.show
 * @param {(failure: import("./http.js").Failure) => void} [options.gone] ends the feed if there is no such thing
 * @param {number} [options.every] milliseconds between a reply and the next request
 * @param {AbortSignal} options.signal
 * @returns {() => Promise<void>} refreshes at once, and drops the older reply that may be on its way
 */
export function follow({ load, show, gone, every = 1000, signal }) {
  /** @type {Feed} */
  const feed = { due: Date.now() };
  let latest = 0;
  let timer = 0;

  async function refresh() {
    clearTimeout(timer);
    if (!feeds.has(feed)) return;
    const round = ++latest;
    const outcome = await load().then((value) => ({ value }), asFailure);
    if (round !== latest || !feeds.has(feed)) return;

    if ("value" in outcome) {
      Object.assign(feed, { due: Date.now() + every, updated: Date.now(), failure: undefined });
      show(outcome.value);
    } else if (gone && [400, 404].includes(outcome.status)) {
      stop();
      gone(outcome);
    } else {
      feed.failure = outcome;
    }
    announce();
    timer = setTimeout(refreshIfVisible, every);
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
  void refresh();
  return refresh;
}

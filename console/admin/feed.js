// Keeps a page's figures fresh, and takes them away when they are not.
import { Failure, asFailure } from "./http.js";
import { STORE_NAMES, isDown } from "./status.js";

const PATIENCE_MS = 4000; // How late an update may be before the figures count as stale.
const LONGEST_REST_MS = 5000;

/** @typedef {{check: () => void, updated?: number, failure?: Failure}} Feed */

/** @type {Set<Feed>} */
const feeds = new Set();

/** Sends `change` when `staleFeed` or `following` may have a new answer. */
export const freshness = new EventTarget();

function announce() {
  feeds.forEach((feed) => feed.check());
  freshness.dispatchEvent(new Event("change"));
}
setInterval(announce, 1000);

export const following = () => feeds.size > 0;

export const staleFeed = () => [...feeds].find(({ failure }) => failure);

/**
 * Loads and shows again and again, one request at a time, while the tab is visible.
 * @template Value
 * @param {object} options
 * @param {() => Promise<Value>} options.load
 * @param {(value: Value) => void} options.show
 * @param {(failure: Failure) => void} options.blank must take away all that `show` has shown
 * @param {(failure: Failure) => void} [options.gone] ends the feed if there is no such thing
 * @param {Store} [options.needs] while it is down nothing is asked, since each request would tie up a worker
 * @param {number} [options.every] milliseconds between a reply and the next request; more after a slow reply
 * @param {number} [options.patience]
 * @param {AbortSignal} options.signal
 * @returns {() => Promise<void>} refreshes at once, and drops the older reply that may be on its way
 */
export function follow({ load, show, blank, gone, needs, every = 1000, patience = PATIENCE_MS, signal }) {
  /** @type {Feed} */
  const feed = { check };
  let due = Date.now();
  let latest = 0;
  let timer = 0;

  const outage = () => needs && isDown(needs) && new Failure(503, { code: "store_down", errorMsg: STORE_NAMES[needs] });

  /** @param {Failure} failure */
  function fail(failure) {
    feed.failure = failure;
    blank(failure);
  }

  function check() {
    const down = outage();
    if (down && feed.failure?.code !== down.code) fail(down);
    else if (!feed.failure && !document.hidden && Date.now() > due + patience) fail(new Failure(0, { code: "slow" }));
  }

  async function refresh() {
    clearTimeout(timer);
    if (!feeds.has(feed)) return;
    const [round, began] = [++latest, performance.now()];
    const loaded = outage() || await load().then((value) => ({ value }), asFailure);
    if (round !== latest || !feeds.has(feed)) return;

    const outcome = outage() || loaded;
    let rest = Math.min(every, 1000);
    if ("value" in outcome) {
      const took = Math.min(performance.now() - began, LONGEST_REST_MS);
      rest = Math.max(every, needs ? Math.min(2 * took, LONGEST_REST_MS) : 0);
      due = Date.now() + rest + took;
      Object.assign(feed, { updated: Date.now(), failure: undefined });
      show(outcome.value);
    } else if (gone && [400, 404].includes(outcome.status)) {
      stop();
      gone(outcome);
    } else {
      fail(outcome);
    }
    announce();
    timer = setTimeout(() => document.hidden || refresh(), rest);
  }

  /** What a hidden tab has may be hours old, and is given only a moment to be replaced. */
  function onVisibilityChange() {
    if (document.hidden) return;
    due = Math.max(due, Date.now() - patience + 500);
    void refresh();
  }

  function stop() {
    feeds.delete(feed);
    announce();
  }

  feeds.add(feed);
  signal.addEventListener("abort", stop);
  document.addEventListener("visibilitychange", onVisibilityChange, { signal });
  void Promise.resolve().then(refresh); // After the caller has finished building its page.
  return refresh;
}

// Turns the seconds that had purchases into an unbroken series for the charts. Touches no DOM.

const STEPS = 60;
const LONGEST_GUESS_S = 5; // Between two readings this close, the stock is taken to have stayed.
const LONGEST_SPAN_S = 3600;

/**
 * @typedef {object} Step
 * @property {number} time Unix seconds of its start
 * @property {Partial<Record<Outcome, number>>} rates replies a second
 * @property {number} [stock] the last that is known in it
 * @property {number} [p50] of its slowest second
 * @property {number} [p99]
 */

/** @typedef {{steps: Step[], totals: Partial<Record<Outcome, number>>, peak: number, worstP99?: number}} Series */

/** @param {string} time */
const unixSeconds = (time) => Math.floor(Date.parse(time) / 1000);

/** The stock as this page saw it. Activity alone would miss a restock or an expiry while nobody is buying. */
export class StockLog {
  /** @type {Map<number, number>} */
  seen = new Map();

  /**
   * @param {string} serverTime
   * @param {number} stock
   */
  note(serverTime, stock) {
    const now = unixSeconds(serverTime);
    this.seen.set(now, stock);
    for (const time of this.seen.keys()) {
      if (time >= now - LONGEST_SPAN_S) break;
      this.seen.delete(time);
    }
  }
}

/**
 * @param {Activity} activity
 * @param {number} span in seconds, a multiple of STEPS
 * @param {StockLog} log
 * @returns {Series}
 */
export function summarize({ serverTime, points }, span, log) {
  const now = unixSeconds(serverTime);
  const width = span / STEPS;
  const start = (Math.floor(now / width) + 1) * width - span; // Aligned, so that past steps keep their values.
  const shown = points.filter(({ time }) => time >= start && time <= now);
  const stock = stockBySecond(shown, log, start, now);

  const steps = Array.from({ length: STEPS }, (_, index) => {
    const time = start + index * width;
    const end = Math.min(time + width - 1, now);
    const within = shown.filter((point) => point.time >= time && point.time <= end);
    return {
      time,
      rates: replies(within, end - time + 1),
      stock: stock.slice(time - start, end - start + 1).filter((units) => units !== undefined).at(-1),
      p50: highest(within.map(({ p50 }) => p50)),
      p99: highest(within.map(({ p99 }) => p99)),
    };
  });
  return {
    steps,
    totals: replies(shown, 1),
    peak: highest(shown.map((point) => Object.values(point.replies).reduce((sum, each) => sum + each, 0))) ?? 0,
    worstP99: highest(shown.map(({ p99 }) => p99)),
  };
}

/**
 * @param {Activity["points"]} points
 * @param {number} divisor
 */
function replies(points, divisor) {
  /** @type {Record<string, number>} */
  const sums = {};
  for (const [outcome, amount] of points.flatMap((point) => Object.entries(point.replies))) {
    sums[outcome] = (sums[outcome] ?? 0) + amount / divisor;
  }
  return sums;
}

/** @param {(number | undefined)[]} values */
function highest(values) {
  const known = values.filter((value) => value !== undefined);
  return known.length ? Math.max(...known) : undefined;
}

/**
 * The stock is known in a second with purchases, and in one that this page saw. Between two such seconds it is
 * drawn only if they are close, or agree.
 * @param {Activity["points"]} points
 * @param {StockLog} log
 * @param {number} start
 * @param {number} end
 */
function stockBySecond(points, log, start, end) {
  const bySecond = new Map(points.map((point) => [point.time, point]));
  /** @type {(number | undefined)[]} */
  const stocks = [];
  let latest = -1;
  for (let at = 0; at <= end - start; at++) {
    const news = bySecond.get(start + at)?.stock ?? log.seen.get(start + at);
    stocks.push(news);
    if (news === undefined) continue;
    const before = stocks[latest];
    if (at - latest <= LONGEST_GUESS_S || before === news) stocks.fill(before, latest + 1, at);
    latest = at;
  }
  return stocks;
}

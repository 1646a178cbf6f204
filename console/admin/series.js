// Turns the seconds that had purchases into an unbroken series for the charts. Touches no DOM.

const STEPS = 60;
const SETTLING_S = 3; // The sale and its activity are read up to this far apart.
const LONGEST_SPAN_S = 3600;

/**
 * @typedef {object} Step
 * @property {number} time Unix seconds of its start
 * @property {Partial<Record<Outcome, number>>} rates replies a second
 * @property {number} [stock] at its end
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
      stock: stock[end - start],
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
 * A second without news has the stock of the one before. Those before the first news have what it implies.
 * @param {Activity["points"]} points
 * @param {StockLog} log
 * @param {number} start
 * @param {number} end
 */
function stockBySecond(points, log, start, end) {
  const bySecond = new Map(points.map((point) => [point.time, point]));
  /** @type {(number | undefined)[]} */
  const stocks = [];
  let lastPurchase = -Infinity;
  for (let time = start; time <= end; time++) {
    const point = bySecond.get(time);
    if (point?.stock !== undefined) lastPurchase = time;
    const news = point?.stock ?? (time > lastPurchase + SETTLING_S ? log.seen.get(time) : undefined);
    if (news !== undefined && stocks.at(-1) === undefined) stocks.fill(news + (point?.replies.won ?? 0));
    stocks.push(news ?? stocks.at(-1));
  }
  return stocks;
}

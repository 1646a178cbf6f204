// The charts of a sale's replies, stock and latency.
import { chartCard } from "./chart-card.js";
import { NOTHING, clock, count } from "./format.js";
import { t } from "./words.js";

/** @typedef {import("./series.js").Step} Step */

/** @type {Outcome[]} */
const USUAL = ["won", "sold_out", "duplicate", "busy"];
/** @type {Outcome[]} */
const OUTCOMES = [
  ...USUAL, "unconfirmed", "paused", "not_started", "ended", "no_such_sale", "entered", "over_limit", "not_enough",
  "campaign_limit", "not_eligible", "forfeited", "draw_pending", "no_line", "no_entry", "line_full",
];

/** @param {AbortSignal} signal */
export function activityCharts(signal) {
  /** @type {Step[]} */
  let steps = [];
  /** @type {import("./chart-card.js").Axes} */
  const axes = { showValue: count, isLabelled: (index, pixels) => isLabelled(steps, index, pixels) };
  const replies = chartCard(t("activity.replies"), "bar", axes, signal);
  const stock = chartCard(t("activity.stock"), "line", axes, signal);
  const latency = chartCard(t("activity.latency"), "line", axes, signal);
  const charts = [replies, stock, latency];
  replies.element.classList.add("wide");

  /** @param {import("./series.js").Series | undefined} series */
  function show(series) {
    steps = series?.steps ?? [];
    if (!series) return charts.forEach((chart) => chart.draw([], [], NOTHING));
    const { totals, peak } = series;
    const labels = steps.map(({ time }) => clock(time * 1000));
    const quiet = peak === 0 && t("activity.quiet");
    replies.draw(labels, OUTCOMES.filter((outcome) => USUAL.includes(outcome) || totals[outcome]).map((outcome) => ({
      tone: outcome,
      label: t(`outcome.${outcome}`),
      values: steps.map(({ rates }) => rates[outcome]),
      total: count(totals[outcome] ?? 0),
    })), quiet);
    stock.draw(labels,
      [{ tone: "stock", label: t("sale.stock"), values: steps.map((step) => step.stock), fill: true }]);
    const percentiles = /** @type {const} */ (["p50", "p99"]);
    return latency.draw(labels,
      percentiles.map((name) => ({ tone: name, label: name, values: steps.map((step) => step[name]) })), quiet);
  }
  return { cards: charts.map(({ element }) => element), show };
}

/**
 * Only round times get a label, so that labels travel with their bars. None stands near an edge.
 * @param {Step[]} steps
 * @param {number} index
 * @param {number} pixels the chart's width
 */
function isLabelled(steps, index, pixels) {
  const [step, next] = steps.slice(index);
  const [every, margin] = pixels < 480 ? [20, 6] : [10, 3];
  if (!step || !next || index < margin || index >= steps.length - margin) return false;
  return step.time % ((next.time - step.time) * every) === 0;
}

import { h, update } from "./dom.js";
import { clock, count } from "./format.js";
import { locale } from "./language.js";
import { t } from "./words.js";

/** @typedef {import("./series.js").Step} Step */
/** @typedef {{tone: string, label: string, value: (step: Step) => number | undefined, fill?: boolean}} Line */

/** @type {Outcome[]} */
const USUAL = ["won", "sold_out", "duplicate", "busy"];
/** @type {Outcome[]} */
const OUTCOMES = [
  ...USUAL, "unconfirmed", "paused", "not_started", "ended", "no_such_sale", "entered", "over_limit", "not_enough",
  "campaign_limit", "not_eligible", "forfeited", "draw_pending", "no_line", "no_entry", "line_full",
];

/**
 * The charts of replies, stock and latency.
 * @param {AbortSignal} signal
 */
export function activityCharts(signal) {
  const replies = chartCard(t("activity.replies"), "bar", signal);
  const stock = chartCard(t("activity.stock"), "line", signal);
  const latency = chartCard(t("activity.latency"), "line", signal);
  replies.element.classList.add("wide");

  /** @param {import("./series.js").Series} series */
  function show({ steps, totals, peak }) {
    const quiet = peak === 0;
    const outcomes = OUTCOMES.filter((outcome) => USUAL.includes(outcome) || totals[outcome]);
    replies.draw(steps, quiet, outcomes.map((outcome) => (
      { tone: outcome, label: t(`outcome.${outcome}`), value: ({ rates }) => rates[outcome] })));
    update(replies.legend, ...outcomes.map((outcome) => key(outcome, t(`outcome.${outcome}`), totals[outcome] ?? 0)));

    stock.draw(steps, false, [{ tone: "stock", label: t("sale.stock"), value: (step) => step.stock, fill: true }]);

    const percentiles = /** @type {const} */ (["p50", "p99"]);
    latency.draw(steps, quiet, percentiles.map((name) => ({ tone: name, label: name, value: (step) => step[name] })));
    update(latency.legend, ...percentiles.map((name) => key(name, name)));
  }
  return { cards: [replies.element, stock.element, latency.element], show };
}

/**
 * @param {string} tone
 * @param {string} label
 * @param {number} [total]
 */
function key(tone, label, total) {
  return h("li", { class: "dot", "data-tone": tone }, label, " ", total !== undefined && h("strong", {}, count(total)));
}

/**
 * @param {string} title
 * @param {"bar" | "line"} type
 * @param {AbortSignal} signal
 */
function chartCard(title, type, signal) {
  const canvas = h("canvas", { role: "img", "aria-label": title });
  const legend = h("ul", { class: "legend" });
  const silence = h("p", { hidden: true }, t("activity.quiet"));
  const element = h("section", { class: "card" },
    h("div", { class: "card-head" }, h("h2", {}, title), legend), h("div", { class: "chart" }, canvas, silence));

  /** @type {import("chart.js").Chart<"bar" | "line", (number | null)[], string> | undefined} */
  let chart;
  /** @type {Step[]} */
  let shown = [];
  signal.addEventListener("abort", () => chart?.destroy());

  /**
   * @param {Step[]} steps
   * @param {boolean} quiet
   * @param {Line[]} lines
   */
  function draw(steps, quiet, lines) {
    shown = steps;
    silence.hidden = !quiet;
    chart ??= new Chart(canvas, { type, data: { datasets: [] }, options: options(type === "bar", () => shown) });
    chart.data.labels = steps.map(({ time }) => clock(time * 1000));
    chart.data.datasets = lines.map(({ tone, label, value, fill }) => {
      const data = steps.map((step) => value(step) ?? null);
      const color = toneColor(tone);
      const style = type === "bar" ? { backgroundColor: color, categoryPercentage: 0.86 } : {
        borderColor: color,
        backgroundColor: fill ? `${color}22` : color,
        fill,
        borderWidth: 2,
        cubicInterpolationMode: /** @type {const} */ ("monotone"),
        // A value between two gaps has no line to show it.
        pointRadius: data.map((_, index) => ((data[index - 1] ?? data[index + 1] ?? null) === null ? 2 : 0)),
      };
      return { label, data, ...style };
    });
    chart.update();
  }
  return { element, legend, draw };
}

/**
 * Colours live in the style sheet, which follows the light or dark scheme.
 * @param {string} tone
 */
function toneColor(tone) {
  const probe = document.body.appendChild(h("span", { "data-tone": tone, hidden: true }));
  const color = getComputedStyle(probe).getPropertyValue("--tone").trim();
  probe.remove();
  return color;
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

/**
 * @param {boolean} stacked
 * @param {() => Step[]} shown
 * @returns {import("chart.js").ChartOptions<"bar" | "line">}
 */
function options(stacked, shown) {
  const style = getComputedStyle(document.body);
  const ticks = { color: () => style.getPropertyValue("--muted"), font: { family: style.fontFamily, size: 11 } };
  return {
    animation: false,
    maintainAspectRatio: false,
    locale: locale(),
    interaction: { mode: "index", intersect: false },
    plugins: { legend: { display: false }, tooltip: { filter: ({ raw }) => raw !== null, boxPadding: 4 } },
    scales: {
      x: {
        stacked,
        grid: { display: false, drawBorder: false },
        ticks: { ...ticks, maxRotation: 0, autoSkip: false },
        afterBuildTicks(axis) {
          axis.ticks = axis.ticks.filter(({ value }) => isLabelled(shown(), value, axis.chart.width));
        },
      },
      y: {
        stacked,
        beginAtZero: true,
        suggestedMax: 1,
        grid: { color: () => style.getPropertyValue("--line"), drawBorder: false, drawTicks: false },
        ticks: { ...ticks, maxTicksLimit: 5, padding: 8, precision: 0 },
      },
    },
  };
}

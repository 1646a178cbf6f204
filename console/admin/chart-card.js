// A card with one chart, in the colours of the style sheet.
import { h, update } from "./dom.js";
import { locale } from "./language.js";
import { t } from "./words.js";

/** @typedef {{tone: string, label: string, values: (number | undefined)[], total?: string, fill?: boolean}} Line */

/**
 * @typedef {object} Axes
 * @property {(value: number) => string} showValue
 * @property {(index: number, pixels: number) => boolean} [isLabelled] without it, as many labels as fit
 */

/**
 * @param {string} title
 * @param {"bar" | "line"} type
 * @param {Axes} axes
 * @param {AbortSignal} signal
 */
export function chartCard(title, type, axes, signal) {
  const canvas = h("canvas", { role: "img", "aria-label": title });
  const legend = h("ul", { class: "legend" });
  const note = h("p", { hidden: true });
  const element = h("section", { class: "card" },
    h("div", { class: "card-head" }, h("h2", {}, title), legend), h("div", { class: "chart" }, canvas, note));

  /** @type {import("chart.js").Chart<"bar" | "line", (number | null)[], string> | undefined} */
  let chart;
  signal.addEventListener("abort", () => chart?.destroy());

  /**
   * @param {string[]} labels
   * @param {Line[]} lines
   * @param {string | false} [instead] says why there is nothing to see
   */
  function draw(labels, lines, instead) {
    note.hidden = !instead;
    note.textContent = instead || "";
    update(legend, ...(lines.length > 1 ? lines : []).map(({ tone, label, total }) =>
      h("li", { class: "dot", "data-tone": tone }, label, " ", total && h("strong", {}, total))));
    chart ??= new Chart(canvas, { type, data: { datasets: [] }, options: options(type === "bar", axes) });
    chart.data.labels = labels;
    chart.data.datasets = lines.map(({ tone, label, values, fill }) => {
      const data = values.map((value) => value ?? null);
      const color = toneColor(tone);
      const style = type === "bar" ? { backgroundColor: color, categoryPercentage: 0.86, maxBarThickness: 64 } : {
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
  return { element, draw };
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
 * @param {boolean} stacked
 * @param {Axes} axes
 * @returns {import("chart.js").ChartOptions<"bar" | "line">}
 */
function options(stacked, { isLabelled, showValue }) {
  const style = getComputedStyle(document.body);
  const ticks = { color: () => style.getPropertyValue("--muted"), font: { family: style.fontFamily, size: 11 } };
  return {
    animation: false,
    maintainAspectRatio: false,
    locale: locale(),
    interaction: { mode: "index", intersect: false },
    plugins: {
      legend: { display: false },
      tooltip: {
        filter: ({ raw }) => raw !== null,
        boxPadding: 4,
        callbacks: { label: ({ dataset: { label = "" }, raw }) => t("labelled", { label }) + showValue(Number(raw)) },
      },
    },
    scales: {
      x: {
        stacked,
        grid: { display: false, drawBorder: false },
        ticks: { ...ticks, maxRotation: 0, autoSkip: !isLabelled, autoSkipPadding: 24 },
        afterBuildTicks(axis) {
          if (isLabelled) axis.ticks = axis.ticks.filter(({ value }) => isLabelled(value, axis.chart.width));
        },
      },
      y: {
        stacked,
        beginAtZero: true,
        suggestedMax: 1,
        grid: { color: () => style.getPropertyValue("--line"), drawBorder: false, drawTicks: false },
        ticks: { ...ticks, maxTicksLimit: 5, padding: 8, precision: 0, callback: (value) => showValue(Number(value)) },
      },
    },
  };
}

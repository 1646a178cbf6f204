// The parts of the page of a draw that only show something.
import { h } from "./dom.js";
import { t } from "./draw-words.js";
import { count, moment } from "./format.js";

/** @typedef {import("./notes.js").Note} Note */

const TONES = { ok: "good", mismatch: "bad", unchecked: "warn", none: "unchecked" };

/** @type {(tone: string, text: string) => HTMLElement} */
export const callout = (tone, text) => h("p", { class: "callout verdict", "data-tone": tone }, text);

/** @param {import("./repeat.js").Check} check */
const partOf = ({ finding }) =>
  /** @type {"secret" | "manifest" | "beacon" | "seed" | "ticket"} */ (finding.split(".")[0]);

/** @param {import("./repeat.js").Check} check */
function sentence({ finding, blanks }) {
  const shown = Object.entries(blanks).map(([name, value]) =>
    [name, typeof value === "number" ? count(value) : value.slice(0, 100)]);
  return t(finding, Object.fromEntries(shown));
}

/**
 * @param {import("./repeat.js").Report} report
 * @param {boolean} hasWarning whether one stands above the verdict, which is then not shown in green
 */
export function verdict({ checks, entries, units, gaps, winners }, hasWarning) {
  const own = checks.find((check) => partOf(check) === "ticket");
  const ofDraw = checks.filter((check) => check !== own);
  const wrong = ofDraw.filter(({ result }) => result === "mismatch").map((check) => t(`part.${partOf(check)}`));
  const figures = { entries: count(entries), units: count(units), winners: count(winners) };
  const verified = ofDraw.every(({ result }) => result === "ok" || result === "none");
  const tone = verified && !hasWarning ? "good" : "entered";
  /** @type {Record<string, string>} */
  const ticketTones = { "ticket.wins": tone, "ticket.waits": "entered" };
  return [
    wrong.length > 0 && callout("bad", t("verdict.mismatch", { parts: wrong.join(t("comma")) })),
    wrong.length === 0 && !verified && callout("warn", t("verdict.unchecked")),
    verified && winners !== undefined && callout(tone, t("verdict.repeats", figures)),
    own && callout(ticketTones[own.finding] ?? "warn", sentence(own)),
    h("ul", { class: "checks" }, ...ofDraw.map((check) => h("li", {},
      h("div", {},
        h("strong", {}, t(`part.${partOf(check)}`)),
        h("span", { class: "badge", "data-tone": TONES[check.result] }, t(`result.${check.result}`))),
      h("p", { class: "hint" }, sentence(check))))),
    gaps.length > 0 && h("div", { class: "gaps" },
      h("h2", {}, t("gaps")), ...gaps.map((gap) => h("p", {}, t(`gap.${gap}`)))),
  ];
}

/**
 * How far the draw has come, for a reader who has not repeated it.
 * @param {Shop.Draw} draw
 * @param {Note | undefined} note
 */
export function stage({ drawTime, manifestHash, beaconRound, seed }, note) {
  if (seed) return callout("entered", t("stage.made"));
  if (!manifestHash) return callout("entered", t("stage.open", { time: moment(drawTime) }));
  if (!beaconRound) return callout("entered", t("stage.closed"));
  const isLate = note?.late.includes("beaconRound");
  return callout("entered", t(isLate ? "stage.roundKnown" : "stage.round", { round: String(beaconRound) }));
}

/** @param {Note[]} others */
export const otherDraws = (others) =>
  callout("warn", t("otherDraws", { times: others.map(({ drawTime }) => moment(drawTime)).join(t("comma")) }));

/** @param {import("./repeat.js").Progress} progress */
export function progressBar({ step, done, total }) {
  // The download is the first fifth of the bar.
  const share = Math.min(done / (total || 1), 1);
  const value = Math.floor(step === "download" ? 20 * share : 20 + 80 * share);
  return [
    h("progress", { max: 100, value, "aria-label": t("progress") }),
    h("p", { class: "hint" }, t(`progress.${step}`, { done: count(done), total: count(total) })),
  ];
}

/** @param {Shop.Draw | Note} draw */
function fieldList(draw) {
  const fields = /** @type {const} */ ([
    "drawTime", "commitment", "closedTime", "entries", "manifestHash",
    "beaconRound", "beaconSignature", "secret", "seed", "units",
  ]);
  return h("dl", {}, ...fields.flatMap((field) => {
    const value = /** @type {Record<string, unknown>} */ (draw)[field];
    if (value === undefined || value === "") return [];
    const text = field.endsWith("Time") ? moment(String(value)) : String(value).slice(0, 200);
    const isNoRound = field === "beaconRound" && text === "0";
    return [h("dt", {}, t(`field.${field}`)), h("dd", {}, isNoRound ? t("result.none") : h("code", {}, text))];
  }));
}

/** @param {Shop.Draw} draw */
export const record = (draw) => [h("h2", {}, t("record")), fieldList(draw)];

/** @param {{own?: Note, others: Note[]}} notes */
export const noted = ({ own, others }) => [
  ...(own ? [h("h2", {}, t("noted.own")), fieldList(own)] : []),
  ...others.flatMap((note) => [h("h2", {}, t("noted.other")), fieldList(note)]),
];

/** @param {string} command */
export function limits(command) {
  return [
    h("h2", {}, t("limits")),
    h("p", {}, t("limits.proof")),
    h("p", {}, t("limits.page")),
    h("p", {}, h("code", {}, command)),
  ];
}

// The parts of the page of a draw that only show something.
import { h } from "./dom.js";
import { t } from "./draw-words.js";
import { count, moment } from "./format.js";
import { timeOfRound } from "./quicknet.js";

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

/** @param {import("./repeat.js").Report} report */
export function verdict({ checks, entries, units, notNoted, winners }) {
  const own = checks.find((check) => partOf(check) === "ticket");
  const ofDraw = checks.filter((check) => check !== own);
  const wrong = ofDraw.filter(({ result }) => result === "mismatch").map((check) => t(`part.${partOf(check)}`));
  const figures = { entries: count(entries), units: count(units), winners: count(winners) };
  const verified = ofDraw.every(({ result }) => result === "ok" || result === "none");
  /** @type {Record<string, string>} */
  const ticketTones = { "ticket.wins": verified ? "good" : "entered", "ticket.waits": "entered" };
  return [
    wrong.length > 0 && callout("bad", t("verdict.mismatch", { parts: wrong.join(t("comma")) })),
    wrong.length === 0 && !verified && callout("warn", t("verdict.unchecked")),
    verified && winners !== undefined && callout("good", t("verdict.repeats", figures)),
    own && callout(ticketTones[own.finding] ?? "bad", sentence(own)),
    h("ul", { class: "checks" }, ...ofDraw.map((check) => h("li", {},
      h("div", {},
        h("strong", {}, t(`part.${partOf(check)}`)),
        h("span", { class: "badge", "data-tone": TONES[check.result] }, t(`result.${check.result}`))),
      h("p", { class: "hint" }, sentence(check))))),
    verified && notNoted.length > 0 && h("p", { class: "hint" },
      t("verdict.notNoted", { parts: notNoted.map((name) => t(`noted.${name}`)).join(t("comma")) })),
  ];
}

/** @param {Shop.Draw} draw one that has not been made yet */
export function pending({ drawTime, manifestHash, beaconRound }) {
  if (!manifestHash) return callout("entered", t("pending.open", { time: moment(drawTime) }));
  if (!beaconRound) return callout("entered", t("pending.closed"));
  const isKnown = timeOfRound(beaconRound) * 1000 <= Date.now();
  return callout("entered", t(isKnown ? "pending.roundKnown" : "pending.round", { round: String(beaconRound) }));
}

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

/** @param {Shop.Draw} draw */
export function record(draw) {
  const fields = /** @type {const} */ ([
    "drawTime", "commitment", "closedTime", "entries", "manifestHash",
    "beaconRound", "beaconSignature", "secret", "seed", "units",
  ]);
  return [
    h("h2", {}, t("record")),
    h("dl", {}, ...fields.flatMap((field) => {
      const value = draw[field];
      if (value === undefined || value === "") return [];
      const text = field.endsWith("Time") ? moment(String(value)) : String(value).slice(0, 200);
      return [h("dt", {}, t(`field.${field}`)), h("dd", {}, h("code", {}, text))];
    })),
  ];
}

/** @param {string} command */
export function limits(command) {
  return [
    h("h2", {}, t("limits")),
    h("p", {}, t("limits.proof")),
    h("p", {}, t("limits.page")),
    h("p", {}, h("code", {}, command)),
  ];
}

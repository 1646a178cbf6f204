// What `doctor` finds.
import { runDoctor } from "./api.js";
import { button } from "./buttons.js";
import { h, update } from "./dom.js";
import { count, moment } from "./format.js";
import { asFailure } from "./http.js";
import { explainFailedCheck, inLanguage } from "./reports.js";
import { session } from "./session.js";
import { STORES, STORE_NAMES, isDown, serviceStatus, statusNews } from "./status.js";
import { badge, callout, hint, loose, section, table } from "./widgets.js";
import { t } from "./words.js";

/**
 * @typedef {object} Run
 * @property {boolean} [running]
 * @property {number} [at] when it ended
 * @property {Store[]} [down] the stores that the status last called silent
 * @property {Finding[]} [findings]
 * @property {import("./http.js").Failure} [failure]
 * @property {{store: Store, change: "stopped" | "back"}} [outdated]
 */

/** @type {Run} it outlives the section, which a change of language draws anew */
let latest = {};
let draw = () => {};

session.addEventListener("change", () => (latest = {}));
statusNews.addEventListener("change", followStores);

export function doctorSection() {
  const [verdict, tables] = [h("div", { "aria-live": "polite" }), h("div", { class: "stack" })];
  /** @type {Finding[] | undefined} */
  let shown;
  draw = () => {
    update(verdict, verdictView());
    if (shown !== latest.findings) tables.replaceChildren(...(latest.findings ? findingsView(latest.findings) : []));
    shown = latest.findings;
    tables.hidden = !shown;
  };
  draw();
  return section(t("doctor"), h("div", { class: "stack" }, verdict, tables),
    button(t("doctor.run"), run, { "data-scope": "sales" }));
}

async function run() {
  if (latest.running) return;
  const thisRun = (latest = { running: true });
  draw();
  const outcome = await runDoctor().then((findings) => ({ findings }), (error) => ({ failure: asFailure(error) }));
  if (latest === thisRun) latest = { ...outcome, at: Date.now(), down: STORES.filter(isDown) };
  draw();
}

/** Takes the findings away when a store stops or comes back, unless they already say so. */
function followStores() {
  const { findings, down = [] } = latest;
  if (!findings || serviceStatus().redis === undefined) return;
  const wasFoundSilent = (/** @type {Store} */ store) =>
    findings.some(({ server, check }) => server === store && check === "reachable");
  const store = STORES.find((each) => isDown(each) !== down.includes(each) && isDown(each) !== wasFoundSilent(each));
  latest = store ? { at: latest.at, outdated: { store, change: isDown(store) ? "stopped" : "back" } }
    : { ...latest, down: STORES.filter(isDown) };
  draw();
}

function verdictView() {
  const { running, findings, failure, outdated } = latest;
  const time = moment(latest.at);
  if (running) return hint(t("doctor.running"));
  if (failure) return callout("bad", t("doctor.failed", { time, reason: explainFailedCheck(failure) }));
  if (outdated) return callout("warn", t(`doctor.${outdated.change}`, { time, store: STORE_NAMES[outdated.store] }));
  if (!findings) return hint(t("doctor.hint"));
  const problems = findings.filter(({ level }) => level === "problem").length;
  return problems
    ? callout("bad", t("doctor.problems", { time, count: count(problems) }))
    : callout("good", t("doctor.fine", { time }));
}

/** @param {Finding[]} findings */
function findingsView(findings) {
  const [problems = [], unknown = [], fine = []] = ["problem", "unknown", "ok"].map((wanted) =>
    findings.filter(({ level }) => level === wanted));
  const doubtful = [...problems, ...unknown];
  return [
    ...(doubtful.length ? [findingTable(doubtful)] : []),
    h("details", {}, h("summary", {}, t("doctor.passed", { count: count(fine.length) })), findingTable(fine)),
  ];
}

/** @param {Finding[]} findings */
function findingTable(findings) {
  return table(findings, [
    {
      label: t("doctor.check"),
      cell: ({ server, words: { check, found, promise, change, faster } }) => h("div", {},
        h("span", { class: "loose" }, h("strong", {}, inLanguage(check)), " ", h("small", {}, server)),
        loose(inLanguage(found)),
        promise && change && h("strong", { class: "loose" },
          t("doctor.advice", { promise: inLanguage(promise), change: inLanguage(change) })),
        faster && h("small", { class: "loose" }, t("doctor.faster", { faster: inLanguage(faster) }))),
    },
    { label: t("state"), cell: ({ level }) => badge(level) },
  ]);
}

// The demo's first page: the three kinds of sale side by side, and a fresh one of each to try.
import { CAST, KINDS, LinkTooSlow, runContest } from "./contest.js";
import { h, update } from "./dom.js";
import { failureOf, insist, openSale, testBuyers } from "./rehearsal.js";
import { t } from "./rehearsal-words.js";

/** @typedef {import("./contest.js").Score} Score */
/** @typedef {import("./rehearsal.js").Kind} Kind */

/** @type {Record<Kind, {stock: number, others: number, payWithin?: number, drawsIn?: number}>} */
const TRIALS = {
  race: { stock: 100, others: 0 },
  // Two test buyers take the units and never pay, and a third waits: the newcomer is served after half a minute.
  wait_list: { stock: 2, others: 3, payWithin: 30 },
  draw: { stock: 5, others: 7, payWithin: 60, drawsIn: 30 },
  sizes: { stock: 6, others: 0 },
};

/** @param {string} text */
const warning = (text) => h("p", { class: "callout", "data-tone": "warn", role: "alert" }, text);

/** @returns {Record<typeof KINDS[number], Score>} */
const noScores = () => ({
  race: { first: [], returned: [] }, wait_list: { first: [], returned: [] }, draw: { first: [], returned: [] },
});

/**
 * @param {string} missing the sale that was asked for and not found, if any
 * @returns {{element: HTMLElement, draw: () => void}}
 */
export function startPage(missing) {
  let scores = noScores();
  /** @type {"idle" | "running" | "done" | "failed" | "tooSlow"} */
  let contest = "idle";
  /** @type {Kind | undefined} */
  let opening;
  let openingFailed = false;
  let callOff = new AbortController();

  const heading = h("div", { class: "stack" });
  const run = h("button", { class: "primary", onclick: compare });
  const status = h("p", { role: "status" });
  const board = h("div", { class: "board" });
  const trials = h("section", { class: "card panel" });
  const chooser = h("form", { class: "card panel" });
  const demo = [h("section", { class: "card panel" }, heading, run, board, status), trials];
  const element = h("div", { class: "start" }, ...(missing ? [chooser, ...demo] : [...demo, chooser]));

  async function compare() {
    if (contest === "running") return;
    [scores, contest, callOff] = [noScores(), "running", new AbortController()];
    const failure = await failureOf(() => runContest(scores, callOff.signal));
    contest = "done";
    if (!failure) return;
    // Half a score would teach the wrong lesson.
    scores = noScores();
    contest = failure instanceof LinkTooSlow ? "tooSlow" : "failed";
    if (callOff.signal.aborted) contest = "idle";
  }

  /** @param {Kind} kind */
  async function openTrial(kind) {
    if (opening) return;
    [opening, openingFailed] = [kind, false];
    // This page is about to be left, and the contest's scripts would keep all of the browser's connections busy.
    callOff.abort();
    openingFailed = Boolean(await failureOf(async () => {
      const { others, ...terms } = TRIALS[kind];
      const sale = await openSale({ kind, ...terms });
      for (const buyer of others ? await testBuyers(others) : []) await insist(() => buyer.enter(sale));
      location.search = `?sale=${sale}`;
    }));
    opening = undefined;
  }

  function draw() {
    const scripts = CAST.earlyScripts + CAST.lateScripts;
    const share = Math.round((100 * scripts) / (scripts + CAST.people));
    update(heading, h("h1", {}, t("contest")), h("p", {}, t("contest.hint", { ...CAST, scripts })));
    update(run, t(contest === "idle" || contest === "running" ? `contest.${contest}` : "contest.again"));
    run.ariaDisabled = contest === "running" ? "true" : null;
    update(board, ...KINDS.map((kind) => column(kind, scores[kind])));
    update(status,
      contest === "done" && t("contest.moral", { share }), (contest === "failed" || contest === "tooSlow") && t(contest));
    update(trials, h("h2", {}, t("trials")),
      h("ul", { class: "trials" }, .../** @type {Kind[]} */ (Object.keys(TRIALS)).map((kind) => h("li", {},
        h("button", { onclick: () => openTrial(kind) }, t(opening === kind ? "trial.opening" : `trial.${kind}`)),
        h("p", { class: "hint" }, t(`trial.${kind}.hint`))))),
      openingFailed && warning(t("failed")));
    update(chooser,
      missing ? warning(t("missing", { sale: missing })) : h("h2", {}, t("choose")),
      h("p", { class: "hint" }, t("onlyDemoSales")),
      h("label", { class: "hint", for: "sale" }, t("choose.id")),
      h("div", { class: "row fill" },
        h("input", { id: "sale", name: "sale", inputmode: "numeric", required: true, value: missing }),
        h("button", {}, t("choose.open"))));
    document.title = `${t("contest")} · seckill`;
  }

  return { element, draw };
}

/**
 * @param {typeof KINDS[number]} kind
 * @param {Score} score
 */
function column(kind, { sale, first, returned }) {
  return h("section", { "aria-label": t(`kind.${kind}`) },
    h("h2", {}, sale ? h("a", { href: `?sale=${sale}`, target: "_blank" }, t(`kind.${kind}`)) : t(`kind.${kind}`)),
    h("p", { class: "hint" }, t(`kind.${kind}.hint`)),
    units("first", first, CAST.stock),
    units("returned", returned, CAST.returned));
}

/**
 * @param {"first" | "returned"} which
 * @param {import("./contest.js").Who[]} winners
 * @param {number} total
 */
function units(which, winners, total) {
  const scripts = winners.filter((who) => who === "script").length;
  return h("div", { role: "group", "aria-label": t(`units.${which}`, { total }) },
    h("p", {}, t(`units.${which}`, { total })),
    h("div", { class: "units", "aria-hidden": "true" },
      ...Array.from({ length: total }, (_, index) => h("span", { class: winners[index] }))),
    h("ul", { class: "legend" },
      h("li", { class: "dot script" }, t("scripts"), " ", h("strong", {}, String(scripts))),
      h("li", { class: "dot person" }, t("people"), " ", h("strong", {}, String(winners.length - scripts)))));
}

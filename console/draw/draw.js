// The public page of a draw: a buyer pastes a ticket, and this browser repeats the draw.
import { addressOf, call } from "./client.js";
import { h, update } from "./dom.js";
import { callout, limits, pending, progressBar, record, verdict } from "./draw-view.js";
import { t } from "./draw-words.js";
import { parseId } from "./format.js";
import { languageButton } from "./language.js";
import { CannotCheck, readDraw } from "./sources.js";

const DOUBLE_PRESS_MS = 600;
const EXAMPLE_RELAY = "https://api.drand.sh";
const FIELDS = /** @type {const} */ (["ticket", "commitment", "manifestHash", "beaconRound", "relay"]);
const HASH = /^[0-9a-f]{64}$/;
/** What each field must look like, and the words for one that does not. */
const FORMS = /** @type {const} */ ({
  ticket: { pattern: /^[0-9A-Za-z]+$/, mistake: "typed.ticket" },
  commitment: { pattern: HASH, mistake: "typed.hash" },
  manifestHash: { pattern: HASH, mistake: "typed.hash" },
  beaconRound: { pattern: /^\d+$/, mistake: "typed.round" },
  relay: { pattern: /^https?:\/\/[^/@?#]+[^?#]*$/, mistake: "typed.relay" },
});
/** What this browser notes before the draw, and the command's option for each. */
const NOTED = /** @type {const} */ ([
  ["commitment", "--commitment"], ["manifestHash", "--manifest-hash"], ["beaconRound", "--round"],
]);

/** @typedef {{started: number, worker?: Worker}} Run */
/** @typedef {{why: import("./draw-words.js").Problem, detail?: string}} Problem */
/** @typedef {import("./repeat.js").Progress} Progress */
/** @typedef {{progress?: Progress, report?: import("./repeat.js").Report, problem?: Problem}} Outcome */

const sale = parseId(new URLSearchParams(location.search).get("sale") ?? "");
const NOTES = `seckill.draw.${sale}`;

/** @type {Shop.Draw | undefined} */
let draw;
/** @type {Outcome} */
let outcome = sale ? {} : { problem: { why: "no_such_sale" } };
/** @type {Run | undefined} */
let run;
let title = "";
/** The notes that were put into their fields. Each goes there once, so that the reader can change it. */
const offered = new Set();

const input = () => h("input", { autocomplete: "off", autocapitalize: "none", spellcheck: "false", maxlength: 300 });
const inputs = { ticket: input(), commitment: input(), manifestHash: input(), beaconRound: input(), relay: input() };
const captions = {
  ticket: h("span"), commitment: h("span"), manifestHash: h("span"), beaconRound: h("span"), relay: h("span"),
};
/** @param {typeof FIELDS[number]} name */
const field = (name) => h("label", {}, captions[name], inputs[name]);

const header = h("header", { class: "bar" });
const heading = h("div", { class: "stack" });
const summary = h("summary");
const more = h("details", {}, summary, field("commitment"), field("manifestHash"), field("beaconRound"), field("relay"));
const submit = h("button", { class: "primary" });
const form = h("form", { onsubmit }, field("ticket"), more, submit);
const bar = h("div");
const result = h("div", { role: "status", class: "stack" });
const published = h("section", { class: "card stack" });
const smallPrint = h("section", { class: "card stack" });

function show() {
  const { progress, report, problem } = outcome;
  document.title = `${t("title")} · ${title || "seckill"}`;
  update(header, h("div", {},
    h("span", { class: "brand" }, h("img", { src: "logo.svg", alt: "" }), "seckill"), languageButton(show)));
  update(heading,
    h("h1", {}, t("title")), Boolean(title) && h("p", { dir: "auto" }, h("strong", {}, title)), h("p", {}, t("intro")),
    !isSecureContext && callout("warn", t("insecure")));

  form.hidden = !isSecureContext || !sale || problem?.why === "no_such_sale" || problem?.why === "no_draw";
  for (const name of FIELDS) update(captions[name], t(`label.${name}`));
  update(summary, t("more"));
  update(submit, t(run ? "stop" : "start"));
  update(bar, ...(progress ? progressBar(progress) : []));
  bar.hidden = !progress;

  update(result,
    problem && callout("warn", t(`problem.${problem.why}`, { detail: problem.detail ?? "" })),
    draw && !draw.seed && !run && !problem && pending(draw),
    ...(report ? verdict(report) : []));
  published.hidden = smallPrint.hidden = !draw;
  update(published, ...(draw ? record(draw) : []));
  update(smallPrint, ...limits(command()));
}

/** The command that makes the same checks. The notes came from the shop, so only well-formed ones go to a shell. */
function command() {
  const evidence = readEvidence();
  return [
    `seckill draw verify ${addressOf(`/voucher/seckill/${sale}/draw`)} --ticket TICKET`,
    ...NOTED.filter(([name]) => FORMS[name].pattern.test(evidence[name]))
      .map(([name, option]) => `${option} ${evidence[name]}`),
    ...(draw?.beaconRound ? [`--beacon ${EXAMPLE_RELAY}`] : []),
  ].join(" ");
}

/**
 * Keeps what the shop published before the draw, the first time that this browser sees it, and offers it as evidence.
 * @param {Shop.Draw} seen
 */
function keepNotes(seen) {
  // That the entries closed without a round is noted too, or else the shop could pick one afterwards.
  const values = { ...seen, beaconRound: seen.beaconRound ?? (seen.manifestHash && 0) };
  for (const [name] of NOTED) {
    const key = `${NOTES}.${name}`;
    const value = String(values[name] ?? "");
    if (!seen.seed && value && !localStorage.getItem(key)) localStorage.setItem(key, value);
    const note = localStorage.getItem(key);
    if (!note || offered.has(name)) continue;
    inputs[name].value ||= note;
    offered.add(name);
  }
}

/** @returns {Promise<Problem | undefined>} */
async function load() {
  try {
    const seen = await readDraw(sale ?? "");
    keepNotes(seen);
    draw = seen;
    return undefined;
  } catch (error) {
    if (error instanceof CannotCheck) return error;
    throw error;
  }
}

/** @returns {import("./repeat.js").Evidence} */
function readEvidence() {
  // Full-width letters, and the spaces and line breaks that come with pasting, are no part of any of these.
  const [ticket = "", commitment = "", manifestHash = "", beaconRound = "", relay = ""] =
    FIELDS.map((name) => inputs[name].value.normalize("NFKC").replace(/[\s\u200b]/g, ""));
  return {
    ticket,
    commitment: commitment.toLowerCase(),
    manifestHash: manifestHash.toLowerCase(),
    beaconRound,
    relay: relay && (relay.includes("://") ? relay : `https://${relay}`).replace(/\/+$/, ""),
  };
}

/** @param {import("./repeat.js").Evidence} evidence */
function firstMistake(evidence) {
  return FIELDS.find((name) => evidence[name] && !FORMS[name].pattern.test(evidence[name]));
}

/** @param {Outcome} last */
function finish(last) {
  run?.worker?.terminate();
  [run, outcome] = [undefined, last];
  // If only a relay's word is missing, its field is shown.
  const results = last.report?.checks.map((check) => check.result) ?? [];
  more.open ||= results.includes("unchecked") && !results.includes("mismatch");
  show();
}

/** @param {Event} event */
async function onsubmit(event) {
  event.preventDefault();
  if (run) {
    if (performance.now() - run.started > DOUBLE_PRESS_MS) finish({});
    return;
  }
  const mistake = firstMistake(readEvidence());
  for (const name of FIELDS) inputs[name].ariaInvalid = name === mistake ? "true" : null;
  if (mistake) {
    more.open ||= mistake !== "ticket";
    inputs[mistake].focus();
    finish({ problem: { why: FORMS[mistake].mistake } });
    return;
  }

  /** @type {Run} */
  const thisRun = { started: performance.now() };
  [run, outcome] = [thisRun, { progress: { step: "download", done: 0, total: draw?.entries ?? 0 } }];
  show();
  const problem = await load();
  if (run !== thisRun) return;
  if (problem || !draw?.seed) {
    finish({ problem });
    return;
  }
  thisRun.worker = new Worker("worker.js", { type: "module" });
  thisRun.worker.addEventListener("error", () => finish({ problem: { why: "browser" } }));
  thisRun.worker.addEventListener("message", (/** @type {MessageEvent<Outcome>} */ { data }) => {
    if (run !== thisRun) return;
    if (data.progress) outcome = data;
    else finish(data);
  });
  thisRun.worker.postMessage({ sale, draw, evidence: readEvidence() });
}

inputs.ticket.value = location.hash.slice(1);
inputs.relay.placeholder = EXAMPLE_RELAY;
document.body.append(header,
  h("main", {}, h("section", { class: "card stack" }, heading, form, bar, result), published, smallPrint));
setInterval(() => run && show(), 200);
show();
if (sale) {
  const problem = await load();
  if (problem && !run && !outcome.report) outcome = { problem };
  show();
  /** @type {Shop.Reply<Shop.Offer>} */
  const offer = await call("GET", `/voucher/seckill/${sale}`);
  title = String(offer.data?.title ?? "");
  show();
}

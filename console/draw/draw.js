// The public page of a draw: a buyer pastes a ticket, and this browser repeats the draw.
import { addressOf, call } from "./client.js";
import { h, update } from "./dom.js";
import { callout, limits, noted, otherDraws, progressBar, record, stage, verdict } from "./draw-view.js";
import { t } from "./draw-words.js";
import { parseId } from "./format.js";
import { languageButton } from "./language.js";
import { takeNotes } from "./notes.js";
import { CannotCheck, readDraw } from "./sources.js";

const DOUBLE_PRESS_MS = 600;
// The round is shown only from the close of the entries until the draw, which by default is a minute.
const SHORTEST_PAUSE_MS = 3000;
const LONGEST_PAUSE_MS = 30_000;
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

/** @type {Shop.Draw | undefined} */
let draw;
/** @type {Outcome} */
let outcome = {};
/** @type {Run | undefined} */
let run;
/** @type {Shop.Offer | undefined} */
let offer;
/** @type {ReturnType<typeof takeNotes>} */
let notes = { others: [] };
/** @type {Problem | undefined} why the latest reading of the draw failed */
let unread = sale ? undefined : { why: "no_such_sale" };
let nextReading = 0;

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
const moreHint = h("p", { class: "hint" });
const more = h("details", {}, summary,
  field("relay"), field("commitment"), field("manifestHash"), field("beaconRound"), moreHint);
const submit = h("button", { class: "primary" });
const form = h("form", { onsubmit }, field("ticket"), more, submit);
const bar = h("div");
const result = h("div", { role: "status", class: "stack" });
const published = h("section", { class: "card stack" });
const notebook = h("section", { class: "card stack" });
const smallPrint = h("section", { class: "card stack" });

function show() {
  const { progress, report } = outcome;
  const problem = outcome.problem ?? (run ? undefined : unread);
  const isCalledOff = offer?.state === "called_off";
  const title = String(offer?.title ?? "");
  document.title = `${t("title")} · ${title || "seckill"}`;
  update(header, h("div", {},
    h("span", { class: "brand" }, h("img", { src: "logo.svg", alt: "" }), "seckill"), languageButton(show)));
  update(heading,
    h("h1", {}, t("title")), Boolean(title) && h("p", { dir: "auto" }, h("strong", {}, title)), h("p", {}, t("intro")),
    !isSecureContext && callout("warn", t("insecure")));

  form.hidden = !isSecureContext || hasNoDraw();
  for (const name of FIELDS) update(captions[name], t(`label.${name}`));
  update(summary, t("more"));
  update(moreHint, t("more.hint"));
  update(submit, t(run ? "stop" : "start"));
  update(bar, ...(progress ? progressBar(progress) : []));
  bar.hidden = !progress;

  update(result,
    problem && callout("warn", t(`problem.${problem.why}`, { detail: problem.detail ?? "" })),
    isCalledOff && callout("warn", t("calledOff")),
    draw && !run && !problem && !report && stage(draw, notes.own),
    draw && !run && notes.others.length > 0 && otherDraws(notes.others),
    ...(report ? verdict(report, isCalledOff || notes.others.length > 0) : []));
  published.hidden = smallPrint.hidden = !draw;
  notebook.hidden = !draw || (!notes.own && notes.others.length === 0);
  update(notebook, ...noted(notes));
  update(published, ...(draw ? record(draw) : []));
  update(smallPrint, ...limits(command()));
}

const hasNoDraw = () => unread?.why === "no_such_sale" || unread?.why === "no_draw";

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

/** Reads the draw and notes it, and goes on doing so until it is made. */
async function read() {
  if (!sale) return;
  /** @type {Promise<Shop.Reply<Shop.Offer>>} */
  const status = call("GET", `/voucher/seckill/${sale}/status`);
  try {
    draw = await readDraw(sale);
    [notes, unread] = [takeNotes(sale, draw), undefined];
  } catch (error) {
    if (!(error instanceof CannotCheck)) throw error;
    unread = error;
  }
  if (hasNoDraw()) draw = undefined;
  clearTimeout(nextReading);
  if (!draw?.seed && !hasNoDraw()) nextReading = setTimeout(read, pause());
  show();
  // The check does not wait for the title.
  void status.then(({ data }) => {
    offer = data ?? offer; // A reading that fails does not undo a call-off.
    show();
  });
}

/** Short around the time of the draw. By chance a little shorter, so that pages drift apart. */
function pause() {
  const distance = Math.abs(Date.parse(draw?.drawTime ?? "") - Date.now()) || 0;
  return Math.min(Math.max(distance / 2, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS) * (1 - Math.random() / 3);
}

function readFields() {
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

/**
 * What the reader typed comes before what the browser noted.
 * @returns {import("./repeat.js").Evidence}
 */
function readEvidence() {
  const evidence = readFields();
  const late = notes.own?.late.filter((name) => !evidence[name]) ?? [];
  for (const [name] of NOTED) evidence[name] ||= notes.own?.[name] ?? "";
  return { ...evidence, late };
}

function firstMistake() {
  const typed = readFields();
  return FIELDS.find((name) => typed[name] && !FORMS[name].pattern.test(typed[name]));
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
  const mistake = firstMistake();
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
  await read();
  if (run !== thisRun) return;
  if (unread || !draw?.seed) {
    finish({});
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

const takeTicketFromLink = () => (inputs.ticket.value = location.hash.slice(1));
addEventListener("hashchange", takeTicketFromLink);
takeTicketFromLink();
inputs.relay.placeholder = EXAMPLE_RELAY;
document.body.append(header,
  h("main", {}, h("section", { class: "card stack" }, heading, form, bar, result), published, notebook, smallPrint));
setInterval(() => run && show(), 200);
show();
await read();

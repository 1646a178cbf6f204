// Many sales from a sheet. Nothing is made until the operator has seen what a dry run read.
import { nameOfSheet } from "./changes.js";
import { confirmStep } from "./dialogs.js";
import { h, update } from "./dom.js";
import { field, select } from "./form.js";
import { count } from "./format.js";
import { columnMatcher, fieldWithoutValue } from "./import-columns.js";
import { ImportJob } from "./import-job.js";
import { doubtsAbout, problemsView, reportView } from "./import-report.js";
import { backTo } from "./lists.js";
import { explainFailedCheck } from "./reports.js";
import { session } from "./session.js";
import { callout, heading, hint } from "./widgets.js";
import { t } from "./words.js";

const ENCODINGS = ["UTF-8", "GBK", "GB18030", "Big5", "Shift_JIS", "windows-1252"];
const EXAMPLE = "sku,title,price,stock,beginTime,endTime\nSOCKS,Socks,19.99,500,2027-11-11 10:00,2027-11-11";

/** @type {ImportJob | undefined} it lasts until the page is left */
let current;

addEventListener("hashchange", leave);
session.addEventListener("change", leave);

/** Sales that are being created are waited for, so that coming back shows them. */
function leave() {
  if (current?.result.busy !== "creating") current = undefined;
}

export function importPage() {
  const job = (current ??= new ImportJob());
  const source = sourceCard(job);
  const columns = columnsCard(job);
  const controls = h("fieldset", { class: "stack" }, source.element, columns.element,
    h("div", { class: "actions" }, h("button", { class: "primary" }, t("import.check"))));
  const outcome = h("div", { class: "stack outcome", tabindex: -1, "aria-live": "polite" });

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (job.result.busy || columns.pointsAtEmptyValue()) return;
    job.file = source.file();
    await job.check();
    // An edit meanwhile has emptied the outcome, and keeps the focus.
    if (outcome.hasChildNodes()) turnTo(outcome);
  }

  /** @param {import("./import-job.js").CheckedSheet} checked */
  async function create(checked) {
    if (!await isMeant(checked) || job.result.checked !== checked) return;
    turnTo(outcome);
    await job.create(checked);
    if (document.querySelector(".import")) turnTo(outcome);
    else current = undefined;
  }

  job.draw = () => {
    controls.disabled = job.result.busy === "creating";
    source.draw();
    columns.draw();
    outcome.replaceChildren(...resultView(job.result, create).filter((part) => part instanceof Node));
  };
  job.draw();
  return h("div", { class: "import" }, heading({ title: t("import.title"), back: backTo("sales") }),
    h("div", { class: "stack" }, h("form", { novalidate: true, autocomplete: "off", onsubmit }, controls), outcome));
}

/** @param {HTMLElement} element */
function turnTo(element) {
  element.focus({ preventScroll: true });
  element.scrollIntoView();
}

/**
 * The sheet, and how to read it. Choosing a file, its worksheet or its encoding checks at once, to learn its columns.
 * @param {ImportJob} job
 */
function sourceCard(job) {
  const file = h("input", { name: "file", type: "file", accept: ".xlsx,.csv,.tsv,.txt,text/csv" });
  const pasted = h("textarea", { name: "sheet", rows: 4, placeholder: EXAMPLE, spellcheck: "false" });
  const encoding = select("encoding", ENCODINGS.map((name) => [name, name]));
  const worksheet = select("worksheet", []);
  const dates = select("dates",
    [["", t("import.datesAsShown")], ["day-first", "30/11/2027"], ["month-first", "11/30/2027"]], job.options.dates);
  const encodingField = field(t("field.encoding"), encoding, { hint: t("import.encodingHint") });
  const worksheetField = field(t("field.worksheet"), worksheet);

  const kept = new DataTransfer();
  if (job.file) kept.items.add(job.file);
  file.files = kept.files;
  pasted.value = job.pasted;

  file.addEventListener("change", () => {
    job.use(file.files?.[0]);
    pasted.value = job.pasted;
    void (job.file ? job.check() : job.show({}));
  });
  pasted.addEventListener("input", () => {
    file.value = "";
    job.pasted = pasted.value;
    job.use(undefined);
    job.show({});
  });
  for (const control of [encoding, worksheet, dates]) {
    control.addEventListener("change", () => {
      Object.assign(job.options, { [control.name]: control.value });
      void (control === dates ? job.show({}) : job.check());
    });
  }

  function draw() {
    const worksheets = job.outline?.worksheets ?? [];
    encodingField.hidden = !job.file || !job.outline || worksheets.length > 0;
    encoding.value = job.options.encoding;
    worksheetField.hidden = !worksheets.length;
    update(worksheet, h("option", { value: "" }, t("import.anyWorksheet")), ...worksheets.map(({ name, hidden }) =>
      h("option", { value: name }, hidden ? t("import.hiddenWorksheet", { name }) : name)));
    worksheet.value = job.options.worksheet;
    // A browser reports no change when the same file is chosen again.
    if (job.result.unusable === "changed") file.value = "";
  }

  const element = h("div", { class: "card fields" },
    field(t("import.file"), file, { hint: t("import.fileHint"), wide: true }),
    field(t("import.pasted"), pasted, { wide: true }), encodingField, worksheetField, field(t("field.dates"), dates));
  return { element, draw, file: () => file.files?.[0] };
}

/** @param {ImportJob} job */
function columnsCard(job) {
  const element = h("section", { class: "card", "aria-label": t("import.columns"), oninput });
  /** @type {{columns?: string, choices?: object}} what the controls were made for; they stay, with their focus */
  let drawn = {};

  function draw() {
    const { outline, choices } = job;
    const columns = JSON.stringify(outline?.columns);
    element.hidden = !outline?.columns.length;
    if (!outline?.columns.length || (drawn.columns === columns && drawn.choices === choices)) return;
    drawn = { columns, choices };
    element.replaceChildren(h("h2", {}, t("import.columns")), hint(t("import.columnsHint")), columnMatcher(outline, choices));
  }

  // What was checked is no longer what the form says.
  function oninput() {
    element.querySelectorAll(".fault").forEach((fault) => fault.replaceChildren());
    element.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
    job.show({});
  }

  function pointsAtEmptyValue() {
    const control = element.querySelector(`[name="value-${fieldWithoutValue(job.choices)}"]`);
    if (element.hidden || !(control instanceof HTMLElement)) return false;
    control.closest("details")?.setAttribute("open", "");
    control.setAttribute("aria-invalid", "true");
    control.parentElement?.querySelector(".fault")?.replaceChildren(t("form.required"));
    control.focus();
    return true;
  }

  return { element, draw, pointsAtEmptyValue };
}

/**
 * @param {import("./import-job.js").Result} result
 * @param {(checked: import("./import-job.js").CheckedSheet) => Promise<void>} create
 */
function resultView({ busy, unusable, failure, checked, created }, create) {
  if (busy) return [h("p", { class: "loading" }, t(`import.${busy}`))];
  if (unusable) return [callout("bad", t(`import.${unusable}`))];
  if (failure) return failure.problems ? problemsView(failure.problems) : [callout("bad", explainFailedCheck(failure))];
  if (!checked) return created ? reportView(created) : [];
  const label = t("import.create", { count: count(checked.report.new) });
  return [
    ...reportView(checked.report),
    checked.report.new > 0 &&
      h("div", { class: "pager" }, h("button", { type: "button", class: "primary", onclick: () => create(checked) }, label)),
  ];
}

/** @param {import("./import-job.js").CheckedSheet} checked */
function isMeant({ file, report }) {
  const doubts = doubtsAbout(report);
  const blanks = { sheet: nameOfSheet(file), count: count(report.new) };
  return confirmStep({
    about: t(doubts.length ? "doubt.title" : "import.title"),
    action: t(doubts.length ? "import.createAnyway" : "import.create", blanks),
    effects: [t("import.effect", blanks), ...doubts],
  });
}

// Says for each of a sale's fields which of the sheet's own columns gives it.
import { h } from "./dom.js";
import { field, folded, select } from "./form.js";
import { SALE_FIELDS, labelOf } from "./sale-fields.js";
import { t, wordFor } from "./words.js";

/**
 * What the operator chose for one field, as the values of its controls.
 * @typedef {object} Choice
 * @property {string} [source] empty to go by the names, `none`, `value`, or `=` and a column's name
 * @property {string} [value] for all rows
 * @property {string} [second] `|` or `+`, and a column's name
 * @property {string} [empty] `fillDown` or `skipWithout`
 */

/** @typedef {Record<string, Choice>} Choices by the field's name in a sale's JSON */

const REQUIRED = ["sku", "title", "payValue", "stock", "beginTime", "endTime"];
const USUAL = [...REQUIRED, "actualValue"];
const RARE = [...SALE_FIELDS.map(({ name }) => name), "status", "currency"].filter((name) => !USUAL.includes(name));
const TEXTS = ["sku", "title", "subTitle", "rules", "campaign", "requiredGroup"];
const TIMES = ["beginTime", "endTime", "drawTime", "groupUntil"];

/** @type {Record<string, string>} the columns that have an amount as a price tag does, and not in the minor unit */
const AS_ON_A_TAG = { payValue: "price", actualValue: "worth" };

/** @param {string} [column] one of ours */
const fieldOf = (column) => Object.keys(AS_ON_A_TAG).find((name) => AS_ON_A_TAG[name] === column) ?? column ?? "";

/** @param {string} column one of ours */
export const labelOfColumn = (column) => (column === "currency" ? t("import.currency") : labelOf(fieldOf(column)));

/**
 * The choices as the import's route takes them.
 * @param {Choices} choices
 * @param {SheetColumn[]} columns
 * @returns {[string, string][]}
 */
export function parametersOf(choices, columns) {
  return Object.entries(choices).flatMap(([name, { source = "", value = "", second = "", empty }]) => {
    const ours = AS_ON_A_TAG[name] ?? name;
    if (source === "none") return [["column", `${ours}=`]];
    if (source === "value") return value.trim() ? [["set", `${ours}=${value.trim()}`]] : [];
    const column = columnOf(name, source, columns);
    if (!column) return [];
    /** @type {[string, string][]} */
    const parameters = empty ? [[empty, ours]] : [];
    if (source || second) parameters.push(["column", `${isInMinorUnit(column) ? name : ours}=${column.name}${second}`]);
    return parameters;
  });
}

/** @param {Choices} choices */
export const fieldWithoutValue = (choices) =>
  Object.entries(choices).find(([, { source, value }]) => source === "value" && !value?.trim())?.[0];

/** @type {(name: string, columns: SheetColumn[]) => SheetColumn[]} */
const knownAs = (name, columns) => columns.filter((column) => fieldOf(column.knownAs) === name);

/** @type {(name: string, source: string, columns: SheetColumn[]) => SheetColumn | undefined} */
const columnOf = (name, source, columns) =>
  (source ? columns.find((each) => `=${each.name}` === source) : knownAs(name, columns)[0]);

/**
 * A column that is itself named payValue or actualValue stays so, whichever amount is pointed at it.
 * @param {SheetColumn} [column]
 */
const isInMinorUnit = (column) => Object.hasOwn(AS_ON_A_TAG, column?.knownAs ?? "");

/**
 * @param {SheetOutline} outline
 * @param {Choices} choices changed as the operator chooses
 */
export function columnMatcher(outline, choices) {
  const matchers = (/** @type {string[]} */ names) => names.map((name) => fieldMatcher(name, outline, choices));
  const isInUse = (/** @type {string} */ name) => name in choices || knownAs(name, outline.columns).length > 0;
  return h("div", { class: "fields" }, ...matchers([...USUAL, ...RARE.filter(isInUse)]),
    folded(t("import.moreFields"), false, ...matchers(RARE.filter((name) => !isInUse(name)))));
}

/**
 * @param {string} name
 * @param {SheetOutline} outline
 * @param {Choices} choices
 */
function fieldMatcher(name, { columns, timeZone }, choices) {
  const chosen = choices[name] ?? {};
  const label = labelOfColumn(name);
  const byName = knownAs(name, columns);
  const isRequired = REQUIRED.includes(name);
  const first = byName.length ? t("import.byName", { column: byName.map(describe).join(", ") })
    : t(isRequired ? "import.choose" : "import.notUsed");

  const source = select(`source-${name}`, [["", first], ["value", t("import.oneValue")]]);
  if (!isRequired) source.append(h("option", { value: "none" }, t("import.noColumn")));
  source.append(columnGroup(t("import.itsColumns"), "=", columns));
  const value = h("input", { name: `value-${name}`, type: TIMES.includes(name) ? "datetime-local" : "text" });
  const empty = select(`empty-${name}`, [
    ["", t(isRequired ? "import.emptyRefused" : "import.emptyDefault")],
    ["fillDown", t("import.fillDown")],
    ["skipWithout", t("import.skipWithout")],
  ]);
  const second = select(`second-${name}`, [["", t("import.noSecond")]]);
  second.append(columnGroup(t("import.otherwise"), "|", columns, "import.otherwiseColumn"));
  if (TEXTS.includes(name)) second.append(columnGroup(t("import.joined"), "+", columns, "import.joinedColumn"));
  const controls = { source, value, empty, second };
  for (const [part, control] of Object.entries(controls)) control.value = chosen[/** @type {keyof Choice} */ (part)] ?? "";

  const unit = TIMES.includes(name) ? t("import.inShopZone", { zone: timeZone }) : wordFor(`import.unit.${name}`);
  const valueField = field(t("import.valueOf", { label }), value, { hint: unit });
  const more = h("details", { open: Boolean(chosen.empty || chosen.second) }, h("summary", {}, t("import.more")),
    field(t("import.emptyOf", { label }), empty), field(t("import.secondOf", { label }), second));

  function showWhatApplies() {
    valueField.hidden = source.value !== "value";
    more.hidden = source.value ? !source.value.startsWith("=") : !byName.length;
  }
  /** Both columns of an amount are read in one unit. */
  function offerOnlyLikeUnits() {
    if (!(name in AS_ON_A_TAG)) return;
    const unitOf = (/** @type {string} */ choice) => isInMinorUnit(columnOf(name, choice, columns));
    for (const option of second.querySelectorAll("option[value^='|']")) {
      option.toggleAttribute("disabled", unitOf(`=${option.getAttribute("value")?.slice(1)}`) !== unitOf(source.value));
    }
    if (second.selectedOptions[0]?.disabled) second.value = "";
  }
  function oninput() {
    offerOnlyLikeUnits();
    choices[name] = Object.fromEntries(Object.entries(controls).map(([part, control]) => [part, control.value]));
    showWhatApplies();
  }
  offerOnlyLikeUnits();
  showWhatApplies();
  return h("div", { class: "matcher", oninput }, field(label, source), valueField, more);
}

/** @param {SheetColumn} column */
const describe = ({ name, sample }) => t("import.sample", { name, sample: sample || t("import.noSample") });

/**
 * @param {string} label
 * @param {string} sign before the column's name in an option's value
 * @param {SheetColumn[]} columns
 * @param {"import.otherwiseColumn" | "import.joinedColumn"} [words] for a closed list, which hides the label
 */
function columnGroup(label, sign, columns, words) {
  return h("optgroup", { label }, ...columns.map((column) =>
    h("option", { value: sign + column.name }, words ? t(words, { column: describe(column) }) : describe(column))));
}

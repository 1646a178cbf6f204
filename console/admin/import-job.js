// One import from the chosen file to the created sales, apart from the page, which a change of language draws anew.
import { importSales } from "./api.js";
import { importSheet } from "./changes.js";
import { asFailure } from "./http.js";
import { parametersOf } from "./import-columns.js";
import { toQuery } from "./lists.js";
import { toastFailure } from "./toasts.js";

const MAX_BYTES = 8 * 1024 * 1024;

/** @typedef {{file: string, content: Blob, query: URLSearchParams, report: Import}} CheckedSheet */

/**
 * What the last step came to: one of these.
 * @typedef {object} Result
 * @property {"checking" | "creating"} [busy]
 * @property {"nothing" | "tooLarge" | "changed"} [unusable] why the sheet was not sent
 * @property {import("./http.js").Failure} [failure]
 * @property {CheckedSheet} [checked]
 * @property {Import} [created]
 */

export class ImportJob {
  /** @type {File | undefined} */
  file;
  pasted = "";
  options = { encoding: "UTF-8", worksheet: "", dates: "" };
  /** @type {import("./import-columns.js").Choices} */
  choices = {};
  /** @type {SheetOutline | undefined} */
  outline;
  /** @type {Result} replaced by each edit, so a reply to an earlier sheet can be told and dropped */
  result = {};
  /** Called after each change. */
  draw = () => {};
  /** @type {SheetColumn[]} those among which the choices were made */
  #columns = [];

  /** @param {Result} result */
  show(result) {
    this.result = result;
    this.draw();
    return result;
  }

  /** @param {File | undefined} file without one, the pasted cells count */
  use(file) {
    if (file?.name !== this.file?.name) this.options.encoding = "UTF-8";
    if (file || this.file) this.outline = undefined;
    if (file) this.pasted = "";
    this.options.worksheet = "";
    this.file = file;
  }

  /** A dry run. */
  async check() {
    const waiting = this.show({ busy: "checking" });
    const result = await this.#dryRun();
    if (this.result !== waiting) return;
    const outline = result.checked?.report.sheet ?? result.failure?.problems?.[0]?.sheet;
    if (outline && this.#dropsChoices(outline)) await this.check();
    else this.show(result);
  }

  /** @returns {Promise<Result>} */
  async #dryRun() {
    const { file, pasted, options } = this;
    if (!file && !pasted.trim()) return { unusable: "nothing" };
    const source = file ?? new Blob([pasted]);
    if (source.size > MAX_BYTES) return { unusable: "tooLarge" };
    const query = new URLSearchParams([...toQuery(options), ...parametersOf(this.choices, this.#columns)]);
    // A copy, so that what is created is what was checked, even if the file changes.
    const content = await source.arrayBuffer().then((bytes) => new Blob([bytes]), () => undefined);
    if (!content) return { unusable: "changed" };
    try {
      const { data } = await importSales(content, new URLSearchParams([...query, ["dryRun", "true"]]));
      return { checked: { file: file?.name ?? "", content, query, report: data } };
    } catch (error) {
      return { failure: asFailure(error) };
    }
  }

  /**
   * Choices outlive the mending of a sheet, but say nothing about one with other columns.
   * @param {SheetOutline} outline
   */
  #dropsChoices(outline) {
    this.outline = outline;
    if (!outline.columns.length) return false;
    const names = (/** @type {SheetColumn[]} */ columns) => JSON.stringify(columns.map(({ name }) => name));
    const drops = names(outline.columns) !== names(this.#columns) && Object.keys(this.choices).length > 0;
    this.#columns = outline.columns;
    if (drops) this.choices = {};
    return drops;
  }

  /** @param {CheckedSheet} checked */
  async create({ file, content, query, report }) {
    this.show({ busy: "creating" });
    const sku = report.sales.find(({ result }) => result === "new")?.sku ?? "";
    try {
      const { report: created } = await importSheet({ id: "", file, sales: report.new, sku, content, query });
      if (created) return void this.show({ created });
    } catch (error) {
      const failure = asFailure(error);
      toastFailure(failure);
      if (failure.problems) return void this.show({ failure });
      if (failure.code === "unsettled") return void this.show({});
    }
    return this.check(); // It shows which of the sales exist now.
  }
}

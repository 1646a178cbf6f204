// What was typed into a form and not sent stays in the tab: through a reload, Escape, Back and a new sign-in.
// Cancel discards it.
import { h } from "./dom.js";
import { locale } from "./language.js";
import { t } from "./words.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

/** @param {HTMLFormElement} form */
const controlsOf = (form) => /** @type {Control[]} */ ([...form.querySelectorAll("[name]:not(button, [type=file])")]);

/** @type {(control: Control) => string | boolean} */
const valueOf = (control) => ("checked" in control && control.type === "checkbox" ? control.checked : control.value);

/** @type {(control: Control, value: string | boolean) => void} */
const put = (control, value) =>
  void Object.assign(control, typeof value === "boolean" ? { checked: value } : { value });

/** @type {(label: string, onclick: () => void) => HTMLElement} */
const quietButton = (label, onclick) => h("button", { type: "button", class: "quiet", onclick }, label);

/** @param {string} name */
const keyOf = (name) => `seckill.draft:${name}`;

/** @param {string} name */
export const forgetDraft = (name) => sessionStorage.removeItem(keyOf(name));

export class Draft {
  /**
   * @param {HTMLFormElement} form with its first values
   * @param {string} [name] without one nothing is kept
   */
  constructor(form, name) {
    this.name = name;
    this.first = new Map(controlsOf(form).map((control) => [control, valueOf(control)]));
    if (name) form.addEventListener("input", () => sessionStorage.setItem(keyOf(name), JSON.stringify(this.edits())));
  }

  /** Only what was changed, so that an old draft leaves another operator's edits of other fields alone. */
  edits() {
    return Object.fromEntries(this.changed().map((control) => [control.name, valueOf(control)]));
  }

  changed() {
    return [...this.first].filter(([control, value]) => valueOf(control) !== value).map(([control]) => control);
  }

  /** Puts back what was typed, marks each such field, and returns a note that names them all. */
  restore() {
    const kept = JSON.parse((this.name && sessionStorage.getItem(keyOf(this.name))) || "{}");
    for (const control of this.first.keys()) {
      if (control.name in kept) put(control, kept[control.name]);
    }
    const names = h("span");
    const summary = h("p", { class: "callout restored", "data-tone": "warn" }, names, " ",
      quietButton(t("form.startAgain"), () => [...marks.keys()].forEach(discard)));
    function nameFields() {
      const labels = [...marks.keys()].map((control) => control.parentElement?.querySelector("label")?.textContent ?? "");
      names.replaceChildren(t("form.restored", { fields: new Intl.ListFormat(locale()).format(labels) }));
    }
    /** @param {Control} control */
    const discard = (control) => {
      put(control, this.first.get(control) ?? "");
      control.dispatchEvent(new Event("input", { bubbles: true }));
      control.focus();
      marks.get(control)?.remove();
      marks.delete(control);
      if (marks.size) nameFields();
      else summary.remove();
    };
    const marks = new Map(this.changed().map((control) => [control, mark(control, this.first.get(control), discard)]));
    nameFields();
    return marks.size > 0 && summary;
  }

  forget() {
    if (this.name) forgetDraft(this.name);
  }
}

/**
 * @param {Control} control
 * @param {string | boolean | undefined} first
 * @param {(control: Control) => void} discard
 */
function mark(control, first, discard) {
  const shown = typeof first === "boolean" ? t(first ? "yes" : "no")
    : control.type === "datetime-local" ? first?.replace("T", " ") : first;
  const note = h("p", { class: "restored" }, shown ? t("form.draftFor", { value: shown }) : t("form.draft"), " ",
    quietButton(t("form.discard"), () => discard(control)));
  control.closest("details")?.setAttribute("open", "");
  control.closest(".field")?.lastElementChild?.prepend(note);
  return note;
}

import { whileBusy } from "./buttons.js";
import { h, update } from "./dom.js";
import { Draft } from "./drafts.js";
import { explain } from "./failures.js";
import { Failure } from "./http.js";
import { rest } from "./presses.js";
import { toastFailure } from "./toasts.js";
import { t } from "./words.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * A labelled control, with room for a hint and a fault.
 * @param {string} label
 * @param {import("./drafts.js").Control} control named as the API names the field
 * @param {{hint?: string, wide?: boolean}} options
 */
export function field(label, control, { hint, wide } = {}) {
  control.id = `field-${control.name}`;
  control.setAttribute("aria-describedby", `${control.id}-notes`);
  const parts = [h("label", { for: control.id }, label), control];
  const tick = control.type === "checkbox";
  return h("div", { class: `field${wide ? " wide" : ""}${tick ? " tick" : ""}` },
    ...(tick ? parts.reverse() : parts),
    h("div", { id: `${control.id}-notes` }, h("p", { class: "fault", role: "alert" }), hint && h("p", {}, hint)));
}

/**
 * @param {string} name
 * @param {[value: string, label: string][]} choices
 * @param {string | null} [chosen]
 */
export function select(name, choices, chosen) {
  return h("select", { name }, ...choices.map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label)));
}

/**
 * Fields that are rarely needed.
 * @param {string} summary
 * @param {boolean} open
 * @param {Child[]} fields
 */
export function folded(summary, open, ...fields) {
  return h("details", { class: "wide", open }, h("summary", {}, summary), h("div", { class: "fields" }, ...fields));
}

/**
 * A fault that the console found itself, and has put into words.
 * @param {string | undefined} name
 * @param {string} message
 */
export const invalid = (name, message) => new Failure(400, { code: "worded", field: name, errorMsg: message });

/** What was typed into a form. Each reader throws a Failure that names its field. */
export class Entries {
  /**
   * @param {HTMLFormElement} element
   * @param {string[]} edited the names of the fields that the operator has changed
   */
  constructor(element, edited) {
    this.values = new FormData(element);
    this.element = element;
    this.edited = edited;
  }

  /** @param {string} name */
  text(name) {
    return String(this.values.get(name) ?? "").trim();
  }

  /**
   * @template Value
   * @param {string} name
   * @param {(text: string) => Value | undefined} parse
   * @param {string} expected said when `parse` finds nothing
   */
  required(name, parse, expected) {
    const value = this.optional(name, parse, expected);
    if (value === undefined) throw invalid(name, t("form.required"));
    return value;
  }

  /**
   * @template Value
   * @param {string} name
   * @param {(text: string) => Value | undefined} parse
   * @param {string} expected
   */
  optional(name, parse, expected) {
    // A time that is half filled in reads as empty.
    const control = this.element.elements.namedItem(name);
    if (control instanceof HTMLInputElement && control.validity.badInput) throw invalid(name, expected);
    if (!this.text(name)) return undefined;
    const value = parse(this.text(name));
    if (value === undefined) throw invalid(name, expected);
    return value;
  }
}

/**
 * A form that keeps what was typed when it fails, and shows the fault beside the field that caused it.
 * @param {object} options
 * @param {Child[]} options.fields
 * @param {string | ((entries: Entries) => string)} options.action the label of the submit button
 * @param {(entries: Entries) => unknown} options.submit returns false if the form is still needed
 * @param {HTMLElement | false} [options.cancel]
 * @param {string} [options.draft] the name under which unsent text is kept
 * @param {boolean} [options.deliberate] it costs money or cannot be undone
 * @param {string} [options.about] names the form in a failure that arrives after it was left
 */
export function form({ fields, action, submit, cancel, draft: draftName, deliberate, about }) {
  const send = h("button", { class: "primary" });
  const general = h("p", { class: "fault", role: "alert" });
  const element = h("form", { novalidate: true, autocomplete: "off", onsubmit },
    h("div", { class: "fields" }, ...fields), general, h("div", { class: "actions" }, cancel, send));
  if (deliberate) rest(send);

  const draft = new Draft(element, draftName);
  const restored = draft.restore();
  if (restored) element.prepend(restored);
  if (cancel) cancel.addEventListener("click", () => draft.forget());

  /**
   * The service may have these as they were sent, so their first values say nothing any more.
   * @type {Set<string>}
   */
  const perhapsSent = new Set();
  const entries = () => new Entries(element, [...perhapsSent, ...Object.keys(draft.edits())]);

  const label = () => update(send, typeof action === "string" ? action : action(entries()));
  element.addEventListener("input", label);
  label();

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const sent = entries();
    void whileBusy(send, async () => {
      element.querySelectorAll(".fault").forEach((fault) => fault.replaceChildren());
      element.querySelectorAll("[aria-invalid]").forEach((control) => control.removeAttribute("aria-invalid"));
      delete general.dataset.topic;
      if (await submit(sent) !== false) draft.forget();
    }, (failure) => {
      if (["unsettled", "not_made", "not_finished"].includes(failure.code)) {
        sent.edited.forEach((name) => perhapsSent.add(name));
        general.dataset.topic = failure.topic;
      }
      report(failure);
    });
  }

  /** @param {Failure} failure */
  function report(failure) {
    const wasLeft = !element.isConnected || element.closest("dialog:not([open])");
    if (wasLeft) return toastFailure(failure, about ?? send.textContent ?? "");
    const control = element.elements.namedItem(failure.field ?? "");
    let place = general;
    if (control instanceof HTMLElement) {
      control.closest("details")?.setAttribute("open", "");
      control.setAttribute("aria-invalid", "true");
      control.focus();
      place = control.parentElement?.querySelector(".fault") ?? general;
    }
    place.textContent = explain(failure);
    place.scrollIntoView({ block: "nearest" });
  }

  return element;
}

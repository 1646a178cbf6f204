import { h } from "./dom.js";
import { Failure } from "./http.js";
import { whileBusy } from "./widgets.js";
import { explain, t } from "./words.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * A labelled control, with room for a hint and a fault.
 * @param {string} label
 * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} control named as the API names the field
 * @param {{hint?: string, wide?: boolean}} options
 */
export function field(label, control, { hint, wide } = {}) {
  control.id = `field-${control.name}`;
  control.setAttribute("aria-describedby", `${control.id}-notes`);
  return h("div", { class: wide ? "field wide" : "field" },
    h("label", { for: control.id }, label),
    control,
    h("div", { id: `${control.id}-notes` }, h("p", { class: "fault", role: "alert" }), hint && h("p", {}, hint)));
}

/**
 * @param {string} name
 * @param {string} message
 */
export const invalid = (name, message) => new Failure(400, { code: "invalid", field: name, errorMsg: message });

/** What was typed into a form. Each reader throws a Failure that names its field. */
export class Entries {
  /** @param {HTMLFormElement} element */
  constructor(element) {
    this.values = new FormData(element);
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
    if (!this.text(name)) throw invalid(name, t("form.required"));
    const value = parse(this.text(name));
    if (value === undefined) throw invalid(name, expected);
    return value;
  }

  /**
   * @template Value
   * @param {string} name
   * @param {(text: string) => Value | undefined} parse
   * @param {string} expected
   */
  optional(name, parse, expected) {
    return this.text(name) ? this.required(name, parse, expected) : undefined;
  }
}

/**
 * A form that keeps what was typed when it fails, and shows the fault beside the field that caused it.
 * @param {object} options
 * @param {Child[]} options.fields
 * @param {string} options.action the label of the submit button
 * @param {(entries: Entries) => unknown} options.submit
 * @param {Child} [options.cancel]
 */
export function form({ fields, action, submit, cancel }) {
  const send = h("button", { class: "primary" }, action);
  const general = h("p", { class: "fault", role: "alert" });
  const element = h("form", { novalidate: true, autocomplete: "off", onsubmit },
    h("div", { class: "fields" }, ...fields), general, h("div", { class: "actions" }, cancel, send));

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    element.querySelectorAll(".fault").forEach((fault) => fault.replaceChildren());
    element.querySelectorAll("[aria-invalid]").forEach((control) => control.removeAttribute("aria-invalid"));
    void whileBusy(send, async () => submit(new Entries(element)), report);
  }

  /** @param {Failure} failure */
  function report(failure) {
    const control = element.elements.namedItem(failure.field ?? "");
    let place = general;
    if (control instanceof HTMLElement) {
      control.setAttribute("aria-invalid", "true");
      control.focus();
      place = control.parentElement?.querySelector(".fault") ?? general;
    }
    place.textContent = explain(failure);
  }

  return element;
}

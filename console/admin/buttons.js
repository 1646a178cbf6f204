// Buttons that take no second press while they work, and tell of their failure.
import { h } from "./dom.js";
import { asFailure } from "./http.js";
import { isOccupied, occupy } from "./presses.js";
import { concerning, toastFailure } from "./toasts.js";

/**
 * Runs the work unless the control is occupied.
 * @param {Element} control
 * @param {() => unknown} work
 * @param {(failure: import("./http.js").Failure) => void} report
 */
export async function whileBusy(control, work, report = toastFailure) {
  if (isOccupied(control)) return;
  const release = occupy(control);
  try {
    await work();
  } catch (error) {
    report(asFailure(error));
  } finally {
    release();
  }
}

/**
 * @param {string} label
 * @param {(control: HTMLButtonElement) => unknown} work
 * @param {import("./dom.js").Attributes} attributes with a `name`, by which `update` tells buttons apart
 */
export function button(label, work, attributes = {}) {
  const control = h("button", { type: "button", ...attributes }, label);
  control.addEventListener("click", () => whileBusy(control, () => work(control)));
  return control;
}

/**
 * A button whose dialog starts from a fresh reading. It opens none once its page is left.
 * @template Value
 * @param {{label: string, about: string, load: () => Promise<Value>, open: (value: Value) => unknown}} step
 * @param {import("./dom.js").Attributes} attributes
 */
export function readingButton({ label, about, load, open }, attributes) {
  return button(label, async (control) => {
    const value = await concerning(about, load());
    if (control.isConnected) await open(value);
  }, attributes);
}

/**
 * The attributes of a button that is offered only to a token with that scope.
 * @param {Scope} scope
 * @param {string} name
 */
export const needing = (scope, name) => ({ name, "data-scope": scope });

// Buttons that take no second press while they work, and none that was meant for something else.
import { h } from "./dom.js";
import { asFailure } from "./http.js";
import { concerning, toastFailure } from "./toasts.js";

const REST_MS = 800;

/** @type {WeakMap<Element, number>} */
const occupations = new WeakMap();

/**
 * Makes a control ignore presses until the result is called. `disabled` would lose the keyboard's focus.
 * @param {Element} control
 */
function occupy(control) {
  /** @param {number} change */
  function add(change) {
    occupations.set(control, (occupations.get(control) ?? 0) + change);
    control.ariaBusy = occupations.get(control) ? "true" : null;
  }
  add(1);
  return () => add(-1);
}

/**
 * For a button that costs money or cannot be undone, when it appears or gets a new meaning. It takes a press only
 * once it has been left alone for a moment, so that a finger which is still tapping does nothing.
 * @template {Element} Control
 * @param {Control} control
 */
export function rest(control) {
  const release = occupy(control);
  let timer = 0;
  function startAgain() {
    clearTimeout(timer);
    timer = setTimeout(() => {
      control.removeEventListener("click", startAgain);
      release();
    }, REST_MS);
  }
  control.addEventListener("click", startAgain);
  startAgain();
  return control;
}

/**
 * Runs the work unless the control is occupied.
 * @param {Element} control
 * @param {() => unknown} work
 * @param {(failure: import("./http.js").Failure) => void} report
 */
export async function whileBusy(control, work, report = toastFailure) {
  if (occupations.get(control)) return;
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

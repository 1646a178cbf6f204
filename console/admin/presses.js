// When a control takes no press: while it works, and while a finger may still be meant for something else.

const REST_MS = 800;

/** @type {WeakMap<Element, number>} */
const occupations = new WeakMap();

/** @param {Element} control */
export const isOccupied = (control) => Boolean(occupations.get(control));

/**
 * Makes a control ignore presses until the result is called. `disabled` would lose the keyboard's focus.
 * @param {Element} control
 */
export function occupy(control) {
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

// The two buttons of the buyer's page. They never move, keep the focus, and do one action for one intent.
import { h } from "./dom.js";

// Longer than the gap of a double tap, and shorter than the time it takes to read a new label.
const SETTLE_MS = 600;

/** @typedef {{label: string, name?: string, press?: () => unknown, busy?: boolean}} Button `name` is its meaning */

export class Buttons {
  #main = h("button", { class: "primary" });
  #second = h("button", { hidden: true });
  element = h("div", { class: "buttons" }, this.#main, this.#second);
  /** @type {Map<HTMLButtonElement, Button | undefined>} */
  #shown = new Map();
  #meaning = "";
  #settledAt = 0;

  constructor() {
    for (const element of [this.#main, this.#second]) {
      element.addEventListener("click", () => this.#press(element));
      // A key that is held down is one press.
      element.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
    }
  }

  /**
   * @param {Button} main
   * @param {Button} [second]
   */
  show(main, second) {
    const meaning = [main.name, second?.name].filter(Boolean).join();
    if (meaning && meaning !== this.#meaning) {
      // A finger may be on its way to what was here before. The first button of a sale works at once.
      if (this.#meaning) this.#settledAt = performance.now() + SETTLE_MS;
      this.#meaning = meaning;
    }
    if (!second && document.activeElement === this.#second) this.#main.focus();
    this.#second.hidden = !second;
    this.#dress(this.#main, main);
    this.#dress(this.#second, second);
  }

  /**
   * `aria-disabled`, because a `disabled` button loses the focus.
   * @param {HTMLButtonElement} element
   * @param {Button} [button]
   */
  #dress(element, button) {
    this.#shown.set(element, button);
    const settling = Boolean(button?.press) && performance.now() < this.#settledAt;
    if (element.textContent !== (button?.label ?? "")) element.textContent = button?.label ?? "";
    element.classList.toggle("settling", settling);
    element.ariaDisabled = button?.press && !settling ? null : "true";
    element.ariaBusy = button?.busy ? "true" : null;
  }

  /** @param {HTMLButtonElement} element */
  #press(element) {
    // Someone who drums on Buy is still drumming when it has become Pay.
    if (performance.now() < this.#settledAt) this.#settledAt = performance.now() + SETTLE_MS;
    else this.#shown.get(element)?.press?.();
  }
}

// The buttons of the buyer's page. Each kind of step has a place of its own, so a finger that drums on one step never
// lands on the next. They keep the focus, and do one action for one intent.
import { h } from "./dom.js";

// Longer than the gap of a double tap, and shorter than the time it takes to read a new label.
const SETTLE_MS = 600;
// Longer than the gap between the taps of somebody who waits for a slow reply.
const DRUMMING_MS = 2000;

/** @typedef {{label: string, name?: string, press?: () => unknown, busy?: boolean}} Button `name` is its meaning */

let lastTap = { x: 0, y: 0, time: -Infinity };
addEventListener("pointerdown", ({ x, y }) => (lastTap = { x, y, time: performance.now() }), { capture: true });

/** One place, and whichever button has it. */
class Slot {
  /** @type {Button | undefined} */
  #button;
  #meaning = "";
  #calm = SETTLE_MS;
  #readyAt = 0;
  #isGrave;

  /**
   * @param {string} classes
   * @param {{isGrave: boolean}} options whether its buttons cost money or cannot be undone
   */
  constructor(classes, { isGrave }) {
    this.#isGrave = isGrave;
    this.element = h("button", { class: classes, hidden: true, onclick: () => this.#press() });
    // A key that is held down is one press.
    this.element.addEventListener("keydown", (event) => {
      if (event.repeat && event.key === "Enter") event.preventDefault();
    });
  }

  /** @param {Button} [button] */
  show(button) {
    const { element } = this;
    const appears = element.hidden;
    this.#button = button;
    element.hidden = !button;
    element.ariaBusy = button?.busy ? "true" : null;
    if (!button) return;
    if (element.textContent !== button.label) element.textContent = button.label;

    // A finger may be on its way to what was here before. The first button of a sale works at once.
    const changes = button.name && this.#meaning && button.name !== this.#meaning;
    if (changes || (appears && this.#isGrave)) {
      this.#calm = this.#isGrave && this.#isUnderFinger() ? DRUMMING_MS : SETTLE_MS;
      this.#readyAt = performance.now() + this.#calm;
    }
    this.#meaning = button.name ?? this.#meaning;
    const settling = Boolean(button.press) && performance.now() < this.#readyAt;
    element.classList.toggle("settling", settling);
    // `aria-disabled`, because a `disabled` button loses the focus.
    element.ariaDisabled = button.press && !settling ? null : "true";
  }

  /** The places stay apart, but all of them move when another size has a longer title. */
  #isUnderFinger() {
    const { x, y, time } = lastTap;
    return performance.now() - time < DRUMMING_MS && document.elementFromPoint(x, y) === this.element;
  }

  #press() {
    // Whoever is drumming has to stop before a press counts.
    if (performance.now() < this.#readyAt) this.#readyAt = performance.now() + this.#calm;
    else this.#button?.press?.();
  }
}

export class Buttons {
  #main = new Slot("main primary", { isGrave: false });
  #pay = new Slot("pay primary", { isGrave: true });
  #back = new Slot("back", { isGrave: false });
  #confirm = new Slot("confirm", { isGrave: true });
  #question = h("p", { class: "callout", "data-tone": "bad", role: "alert", hidden: true });
  element = h("div", { class: "buttons" },
    this.#main.element, this.#pay.element, this.#back.element, this.#question, this.#confirm.element);

  /** @param {{main: Button, pay?: Button, back?: Button, question?: string, confirm?: Button}} buttons */
  show({ main, pay, back, question = "", confirm }) {
    const focused = document.activeElement;
    this.#question.hidden = !question;
    if (this.#question.textContent !== question) this.#question.textContent = question;
    this.#main.show(main);
    this.#pay.show(pay);
    this.#back.show(back);
    this.#confirm.show(confirm);
    if (focused instanceof HTMLElement && focused.hidden && this.element.contains(focused)) this.#main.element.focus();
  }
}

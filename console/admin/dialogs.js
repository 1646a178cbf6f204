import { h } from "./dom.js";
import { form } from "./form.js";
import { t } from "./words.js";

/**
 * Opens a modal dialog. Escape closes it, and so does any button with `data-close`.
 * @param {string} title
 * @param {import("./dom.js").Child[]} content
 */
export function openDialog(title, ...content) {
  const dialog = h("dialog", { "aria-label": title }, h("h2", {}, title), ...content);
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.hasAttribute("data-close")) dialog.close();
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {string} label */
export const closeButton = (label) => h("button", { type: "button", "data-close": true }, label);

/**
 * Asks before a step, and shows its failure: in the dialog, or on the page if the dialog was closed meanwhile.
 * The focus starts on the first field or on Back, and the button rests at first, so a repeated press confirms nothing.
 * @param {object} question
 * @param {string} question.about names the sale or order
 * @param {string | ((entries: import("./form.js").Entries) => string)} question.action
 * @param {(string | false)[]} question.effects
 * @param {import("./dom.js").Child[]} [question.fields]
 * @param {(entries: import("./form.js").Entries) => unknown} step returns false if the dialog is still needed
 * @returns {Promise<boolean>} once the dialog is closed: whether the step was taken by then
 */
export function confirmStep({ about, action, effects, fields = [] }, step = () => {}) {
  const dialog = openDialog(about, form({
    fields: [...effects.map((effect) => effect && h("p", { class: "wide" }, effect)), ...fields],
    action,
    about,
    deliberate: true,
    cancel: closeButton(t("back")),
    async submit(entries) {
      if (await step(entries) !== false) dialog.close("taken");
    },
  }));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "taken")));
}

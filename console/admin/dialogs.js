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
 * The focus starts on Back, so that a repeated key confirms nothing.
 * @param {{action: string, effects: string[], about?: string}} question
 * @param {() => unknown} step
 * @returns {Promise<boolean>} once the dialog is closed: whether the step was taken by then
 */
export function confirmStep({ action, effects, about = action }, step = () => {}) {
  const dialog = openDialog(about, form({
    fields: effects.map((effect) => h("p", { class: "wide" }, effect)),
    action,
    about,
    cancel: closeButton(t("back")),
    async submit() {
      await step();
      dialog.close("taken");
    },
  }));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "taken")));
}

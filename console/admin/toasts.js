// Messages that stand apart from any form. Each names what it is about, and goes when there is later news of that.
import { h } from "./dom.js";
import { explain } from "./failures.js";
import { asFailure } from "./http.js";
import { t } from "./words.js";

const GOOD_NEWS_MS = 6000;

/** Read out by screen readers, so it must be on the page before anything is put in it. */
export const toasts = h("div", { class: "toasts", role: "status" });

/**
 * Good news goes by itself, and what is pending when it is retracted. Anything else stays until it is dismissed.
 * @param {string} text
 * @param {"good" | "warn" | "bad" | "pending"} tone
 * @param {string} [topic] it replaces the earlier message on this topic
 */
export function toast(text, tone = "good", topic) {
  const note = h("p", { "data-tone": tone, "data-topic": topic }, h("span", {}, text));
  const dismiss = h("button", { type: "button", onclick: () => note.remove() }, t("dismiss"));
  if (tone === "warn" || tone === "bad") note.append(dismiss);
  const shown = [...toasts.querySelectorAll("p")];
  if (tone === "pending" && shown.some((old) => old.isEqualNode(note))) return;
  shown.filter((old) => old.dataset.tone === "good").forEach((old) => old.remove());
  if (topic) retract(topic);
  toasts.append(note);
  if (tone === "good") setTimeout(() => note.remove(), GOOD_NEWS_MS);
}

/** @param {string} topic */
const onTopic = (topic) => `[data-topic="${CSS.escape(topic)}"]`;

/** @param {string} topic */
export const retract = (topic) => toasts.querySelectorAll(onTopic(topic)).forEach((note) => note.remove());

/**
 * Corrects what a form last said on a topic.
 * @param {string} topic
 * @param {string} text
 */
export function retell(topic, text) {
  document.querySelectorAll(`.fault${onTopic(topic)}`).forEach((fault) => fault.replaceChildren(text));
}

/**
 * @param {import("./http.js").Failure} failure
 * @param {string} [otherwise] what it is about, unless it knows
 */
export function toastFailure(failure, otherwise) {
  const [about, reason] = [failure.about ?? otherwise, explain(failure)];
  const text = about ? t("about.failure", { about, reason }) : reason;
  // The first is shown for as long as it lasts, and the second stands beside the news of what was made.
  if (failure.code === "unsettled") return;
  toast(text, "bad", failure.code === "made_before" ? text : failure.topic ?? about ?? text);
}

/**
 * Says what a piece of work is about, should it fail. If it succeeds, the word of its last failure goes.
 * @template Result
 * @param {string} about
 * @param {Promise<Result>} work
 */
export async function concerning(about, work) {
  const result = await work.catch((error) => Promise.reject(Object.assign(asFailure(error), { about })));
  retract(about);
  return result;
}

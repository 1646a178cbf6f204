// Messages that stand apart from any form. Each names what it is about, and goes when there is later news of that.
import { h } from "./dom.js";
import { explain } from "./failures.js";
import { asFailure } from "./http.js";
import { isOccupied, rest } from "./presses.js";
import { t } from "./words.js";

const GOOD_NEWS_MS = 6000;

/** Read out by screen readers, so it must be on the page before anything is put in it. */
export const toasts = h("div", { class: "toasts", role: "status" });

// The page can be scrolled until they cover nothing.
new ResizeObserver(() => (document.body.style.paddingBottom = `${toasts.offsetHeight}px`)).observe(toasts);

/** @type {WeakMap<Element, () => void>} */
const wordings = new WeakMap();

/**
 * Good news goes by itself, and what is pending when it is retracted. Anything else stays until it is dismissed.
 * @param {() => string} words asked again after a change of language
 * @param {"good" | "warn" | "bad" | "pending"} tone
 * @param {string} [topic] it replaces the earlier message on this topic
 * @param {() => void} [finish] makes it a task, whose button says that it is done
 */
export function toast(words, tone = "good", topic, finish) {
  const text = h("span");
  const dismiss = h("button", { type: "button", onclick });
  const note = h("p", { "data-tone": tone, "data-topic": topic }, text, (tone === "warn" || tone === "bad") && dismiss);
  function onclick() {
    if (isOccupied(dismiss)) return;
    note.remove();
    toasts.querySelectorAll("button").forEach(rest); // One of them may have moved under the finger.
    finish?.();
  }
  function word() {
    text.textContent = words();
    dismiss.textContent = t(finish ? "done" : "dismiss");
  }
  word();
  wordings.set(note, word);

  const shown = [...toasts.querySelectorAll("p")];
  const isShown = shown.some((old) => old.dataset.topic === topic && old.textContent === note.textContent);
  if (isShown && (tone === "pending" || finish)) return;
  shown.filter((old) => old.dataset.tone === "good").forEach((old) => old.remove());
  if (topic) retract(topic);
  toasts.append(note);
  toasts.scrollTop = toasts.scrollHeight;
  if (tone === "good") setTimeout(() => note.remove(), GOOD_NEWS_MS);
}

export const rewordToasts = () => [...toasts.children].forEach((note) => wordings.get(note)?.());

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
  const about = () => failure.about?.() ?? otherwise ?? "";
  const words = () => (about() ? t("about.failure", { about: about(), reason: explain(failure) }) : explain(failure));
  // The first is shown for as long as it lasts, and the second stands beside the news of what was made.
  if (failure.code === "unsettled") return;
  toast(words, "bad", failure.code === "made_before" ? words() : failure.topic ?? (about() || words()));
}

/**
 * Says what a piece of work is about, should it fail. If it succeeds, the word of its last failure goes.
 * @template Result
 * @param {string} about
 * @param {Promise<Result>} work
 */
export async function concerning(about, work) {
  const result = await work.catch((error) => Promise.reject(Object.assign(asFailure(error), { about: () => about })));
  retract(about);
  return result;
}

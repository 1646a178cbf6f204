// News that asks the operator for something, such as to return money. It is kept in the browser, so that it outlives
// a reload and a sign-out, and is one task however many tabs have learnt of it.
import { knowsCurrency, moment } from "./format.js";
import { may, signInId } from "./session.js";
import { retract, toast } from "./toasts.js";
import { t } from "./words.js";

const PREFIX = "seckill.task:";
const REMEMBER_DONE_MS = 7 * 86_400_000; // A copy of a tab that learns of it later must not bring it back.

/**
 * @typedef {object} Task
 * @property {string} name of the change that it follows from
 * @property {unknown} args
 * @property {unknown} result
 */

/**
 * @param {string} key of the attempt
 * @param {Task} task
 */
export function addTask(key, task) {
  const kept = JSON.stringify({ ...task, owner: signInId(), time: Date.now() });
  if (!localStorage.getItem(PREFIX + key)) localStorage.setItem(PREFIX + key, kept);
}

/** @param {(task: Task) => string} words */
export function showTasks(words) {
  for (const key of Object.keys(localStorage).filter((each) => each.startsWith(PREFIX))) {
    /** @type {Task & {owner: string, time: number, doneAt?: number}} */
    const task = JSON.parse(localStorage.getItem(key) ?? "{}");
    const finish = () => localStorage.setItem(key, JSON.stringify({ doneAt: Date.now() }));
    // After another sign-in it may be a colleague's, who has done it already.
    const text = () =>
      (task.owner === signInId() ? words(task) : t("task.earlier", { time: moment(task.time), text: words(task) }));
    if (!task.doneAt && may("orders") && knowsCurrency()) toast(text, "warn", key, finish);
    else retract(key);
    if (Date.now() - (task.doneAt ?? Infinity) > REMEMBER_DONE_MS) localStorage.removeItem(key);
  }
}

// News that asks the operator for something, such as to return money. It is kept in the browser, so that it outlives
// a reload and a sign-out, and is one task however many tabs have learnt of it.
import { knowsCurrency } from "./format.js";
import { may } from "./session.js";
import { retract, toast } from "./toasts.js";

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
  if (!localStorage.getItem(PREFIX + key)) localStorage.setItem(PREFIX + key, JSON.stringify(task));
}

/** @param {(task: Task) => string} words */
export function showTasks(words) {
  for (const key of Object.keys(localStorage).filter((each) => each.startsWith(PREFIX))) {
    /** @type {Task & {doneAt?: number}} */
    const task = JSON.parse(localStorage.getItem(key) ?? "{}");
    const finish = () => localStorage.setItem(key, JSON.stringify({ doneAt: Date.now() }));
    if (!task.doneAt && may("orders") && knowsCurrency()) toast(() => words(task), "warn", key, finish);
    else retract(key);
    if (Date.now() - (task.doneAt ?? Infinity) > REMEMBER_DONE_MS) localStorage.removeItem(key);
  }
}

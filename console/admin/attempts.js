// What becomes of a change whose reply is lost. The console asks the service until it knows, and says so; it never
// sends the change again by itself. Until then nothing else can be done to that sale or order, except a pause.
import { forgetDraft } from "./drafts.js";
import { Failure, asFailure, ifThere, randomId } from "./http.js";
import { may, signedIn } from "./session.js";
import { addTask, showTasks } from "./tasks.js";
import { retell, retract, toast } from "./toasts.js";
import { stepOf, t } from "./words.js";

const STORAGE = "seckill.attempts";
const ASK_EVERY_MS = 1000;
const STRAGGLER_MS = 120_000; // How long a call that has not arrived may still do so.

/**
 * @template Args, Result
 * @typedef {object} Change
 * @property {Subject} of what `id` names
 * @property {(args: Args) => string} action
 * @property {(args: Args, key: string) => Promise<Result>} send
 * @property {(args: Args, key: string) => Promise<Result | false | undefined>} ask nothing if it is not made
 * @property {(args: Args, result: Result) => string} done
 * @property {(args: Args, result: Result) => boolean} [isTask] whether that message asks for something
 * @property {boolean} [addsUp] made twice, it would count twice
 * @property {boolean} [inSteps] it can break off halfway, and is finished by making it again
 * @property {boolean} [urgent] it waits for no earlier attempt
 */

/**
 * It is kept in the tab, so it outlives a reload and a sign-out.
 * @typedef {object} Attempt
 * @property {string} name of its change
 * @property {{id: Id}} args
 * @property {string} key
 * @property {string} page the address at which it was made
 * @property {number} [absentSince] when the service first said that it is not made
 */

/** @type {Map<string, Change<any, any>>} */
const changes = new Map();

/**
 * The attempts for which a form is waiting.
 * @type {Set<string>}
 */
const underWay = new Set();

/**
 * Sends `made`, with the attempt and its result as `detail`. Sends `spent` when the forms on the page hold something
 * that has been made meanwhile.
 */
export const attemptNews = new EventTarget();

/**
 * @template {{id: Id}} Args
 * @template Result
 * @param {string} name the draft of its form is called `name:id`
 * @param {Change<Args, Result>} change
 * @returns {(args: Args) => Promise<Result>} makes the change and tells of it, or throws a Failure
 */
export function defineChange(name, change) {
  changes.set(name, change);
  return async (args) => {
    const attempt = { name, args, key: randomId(), page: location.hash };
    try {
      return await make(attempt);
    } catch (error) {
      throw Object.assign(asFailure(error), { about: () => about(attempt), topic: topicOf(attempt) });
    }
  };
}

/** @param {Attempt} attempt */
const changeOf = ({ name }) => /** @type {Change<any, any>} */ (changes.get(name));

/** @param {Attempt} attempt */
const idOf = ({ name, args }) => `${name}:${args.id}`;

/** @param {Attempt} attempt */
const topicOf = (attempt) => `${changeOf(attempt).of}:${attempt.args.id}`;

/** @param {Attempt} attempt */
function about(attempt) {
  const { of, action } = changeOf(attempt);
  return stepOf(of, attempt.args.id, action(attempt.args));
}

/** @param {Attempt} attempt */
const absence = (attempt) => (changeOf(attempt).inSteps ? "not_finished" : "not_made");

/** @type {(attempt: Attempt, code: "unsettled" | ReturnType<typeof absence>) => () => string} */
const saying = (attempt, code) => () => t("about.failure", { about: about(attempt), reason: t(`failure.${code}`) });

const showOwnTasks = () => showTasks(({ name, args, result }) => changes.get(name)?.done(args, result) ?? "");

/** @returns {Record<string, Attempt>} */
const kept = () => JSON.parse(sessionStorage.getItem(STORAGE) ?? "{}");

/**
 * @param {string} id
 * @param {Attempt | undefined} attempt
 */
function keep(id, attempt) {
  sessionStorage.setItem(STORAGE, JSON.stringify({ ...kept(), [id]: attempt }));
  retract(`asking:${id}`);
}

/** @param {"unsettled" | "made_before" | ReturnType<typeof absence>} code */
const failure = (code) => new Failure(0, { code });

/** @param {Attempt} attempt */
async function make(attempt) {
  const [id, { urgent }] = [idOf(attempt), changeOf(attempt)];
  const earlier = urgent ? [] : Object.values(kept()).filter((each) => topicOf(each) === topicOf(attempt));
  if (earlier.some((each) => underWay.has(idOf(each)))) throw failure("unsettled");
  underWay.add(id);
  try {
    for (const each of earlier) {
      const verdict = await settle(each);
      if (verdict === "unknown" && !each.absentSince) throw failure("unsettled");
      if (verdict === "made" && changeOf(each).addsUp) throw failure("made_before");
    }
    const straggler = kept()[id];
    const result = await sendAndLearn(attempt, straggler);
    if (straggler) void watchIfItCanStillAct(straggler);
    return result;
  } finally {
    underWay.delete(id);
  }
}

/**
 * Where the service takes no key, an earlier call can arrive after the one that was meant to replace it.
 * @param {Attempt} straggler
 */
async function watchIfItCanStillAct(straggler) {
  const answer = await ask(straggler);
  const id = idOf(straggler);
  if (answer && !answer.result && !kept()[id]) keep(id, { absentSince: Date.now(), ...straggler });
}

/**
 * @param {Attempt} attempt
 * @param {Attempt | undefined} straggler an earlier one of the same form, which may still be on its way
 */
async function sendAndLearn(attempt, straggler) {
  const [id, change] = [idOf(attempt), changeOf(attempt)];
  attempt.key = straggler?.key ?? attempt.key; // Under one key, only one of the two can act.
  keep(id, attempt);
  try {
    return tellMade(attempt, await change.send(attempt.args, attempt.key));
  } catch (error) {
    const { code, leavesDoubt } = asFailure(error);
    if (!leavesDoubt) {
      keep(id, straggler);
      throw code === "key_reused" && straggler && await settle(straggler) === "made" ? failure("made_before") : error;
    }
  }
  const answer = await ask(attempt);
  if (answer?.result) return tellMade(attempt, answer.result);
  if (answer) keep(id, { ...attempt, absentSince: Date.now() });
  throw failure(answer ? absence(attempt) : "unsettled");
}

/**
 * @param {Attempt} attempt
 * @returns {Promise<{result?: unknown} | undefined>} nothing if the service cannot say
 */
function ask(attempt) {
  return ifThere(changeOf(attempt).ask(attempt.args, attempt.key))
    .then((result) => ({ result }), (error) => void asFailure(error));
}

/**
 * @template Result
 * @param {Attempt} attempt
 * @param {Result} result
 * @param {boolean} late its form has stopped waiting
 */
function tellMade(attempt, result, late = false) {
  const [{ name, args, key }, { done, isTask, addsUp }] = [attempt, changeOf(attempt)];
  const [topic, words] = [topicOf(attempt), () => done(args, result)];
  keep(idOf(attempt), undefined);
  retract(topic);
  attemptNews.dispatchEvent(new CustomEvent("made", { detail: { name, args, result } }));
  if (late) retell(topic, words());
  if (isTask?.(args, result)) addTask(key, { name, args, result });
  // What was added stays true, while a state may change again.
  else if (late) toast(() => t("attempt.late", { text: words() }), addsUp ? "warn" : "good", topic);
  else if (signedIn()) toast(words, "good", topic);
  showOwnTasks();
  return result;
}

/**
 * Asks about an attempt whose form has stopped waiting, and tells what is new.
 * @param {Attempt} attempt
 * @returns {Promise<"made" | "absent" | "unknown">}
 */
async function settle(attempt) {
  const id = idOf(attempt);
  const answer = await ask(attempt);
  const verdict = !answer ? "unknown" : answer.result ? "made" : "absent";
  if (JSON.stringify(kept()[id]) !== JSON.stringify(attempt)) return verdict; // Settled or replaced meanwhile.
  if (verdict === "made") {
    tellMade(attempt, answer?.result, true);
    if (changeOf(attempt).addsUp) forgetDraft(id);
    if (changeOf(attempt).addsUp && attempt.page === location.hash) attemptNews.dispatchEvent(new Event("spent"));
  } else if (verdict === "absent" && !attempt.absentSince) {
    keep(id, { ...attempt, absentSince: Date.now() });
    retell(topicOf(attempt), t(`failure.${absence(attempt)}`));
    toast(saying(attempt, absence(attempt)), "bad", topicOf(attempt));
  }
  return verdict;
}

/** Goes on asking for as long as the tab is open. */
export async function watchAttempts() {
  showOwnTasks();
  /** @param {Attempt} each */
  const mayAsk = (each) => may("read") || (may("redeem") && changeOf(each).of === "order");
  const open = Object.values(kept()).filter((each) => mayAsk(each) && !underWay.has(idOf(each)));
  for (const attempt of open.filter(({ absentSince }) => !absentSince)) {
    toast(saying(attempt, "unsettled"), "pending", `asking:${idOf(attempt)}`);
  }
  await Promise.all(open.map((attempt) => {
    const cannotArrive = Date.now() - (attempt.absentSince ?? Infinity) > STRAGGLER_MS;
    return cannotArrive ? keep(idOf(attempt), undefined) : settle(attempt);
  }));
  setTimeout(watchAttempts, ASK_EVERY_MS);
}

const TIMEOUT_MS = 10_000;

/** A refusal, or no answer at all (`unreachable`). */
export class Failure extends Error {
  /**
   * @param {number} status
   * @param {Partial<Envelope<unknown>>} reply
   */
  constructor(status, reply) {
    super(reply.errorMsg ?? `HTTP ${status}`);
    this.status = status;
    this.code = reply.code ?? (status === 401 ? "unauthorized" : "unreachable");
    this.field = reply.field;
    this.problems = reply.problems;
    this.onHold = reply.onHold;
    /** A reading that fails says nothing of the change before it. */
    this.ofChange = false;
    /** @type {(() => string) | undefined} what failed, for a message outside its form: "Sale #3 · Pause" */
    this.about = undefined;
    /** @type {string | undefined} later news on this topic replaces the message */
    this.topic = undefined;
  }

  /** Whether the change may have been made all the same. */
  get leavesDoubt() {
    return this.code === "reply_lost" || this.code === "unconfirmed" || this.status === 500;
  }
}

/**
 * Narrows what was caught. Anything else is a bug, and travels on.
 * @param {unknown} error
 */
export function asFailure(error) {
  if (error instanceof Failure) return error;
  throw error;
}

/**
 * @template Value
 * @param {Promise<Value>} reading
 * @returns {Promise<Value | undefined>} nothing if the service has no such thing
 */
export const ifThere = (reading) =>
  reading.catch((error) => (asFailure(error).code.startsWith("no_such_") ? undefined : Promise.reject(error)));

/** `crypto.randomUUID` exists only over https. */
export const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * @typedef {object} Options
 * @property {string} [method]
 * @property {object} [body] sent as JSON, unless it is a Blob
 * @property {Record<string, string>} [headers]
 * @property {number} [timeout]
 * @property {AbortSignal} [signal]
 */

/**
 * @param {string} path
 * @param {Options} options
 * @returns {Promise<Blob>} the body of a 2xx reply
 */
export async function download(path, { method = "GET", body, headers = {}, timeout = TIMEOUT_MS, signal } = {}) {
  const json = body && !(body instanceof Blob);
  let response, content;
  try {
    // Relative to the page, so that a proxy may serve everything under a prefix.
    response = await fetch(`..${path}`, {
      method,
      headers: json ? { ...headers, "Content-Type": "application/json" } : headers,
      body: json ? JSON.stringify(body) : body,
      cache: "no-store",
      signal: AbortSignal.any([AbortSignal.timeout(timeout), ...(signal ? [signal] : [])]),
    });
    content = await response.blob();
  } catch {
    throw new Failure(0, {});
  }
  if (!response.ok) throw new Failure(response.status, await parse(content));
  return content;
}

/**
 * @template Data
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<Envelope<Data>>} a successful reply; any other is thrown as a Failure
 */
export async function request(path, options) {
  const reply = await parse(await download(path, options));
  if (!reply.success) throw new Failure(200, reply);
  return reply;
}

/** @param {Blob} content */
async function parse(content) {
  try {
    return JSON.parse(await content.text(), keepLargeIds);
  } catch {
    return {}; // Empty, or a proxy's error page.
  }
}

/**
 * A shop's user ids may pass 2^53 too.
 * @param {string} _key
 * @param {unknown} value
 * @param {{source?: string}} [context]
 */
function keepLargeIds(_key, value, context) {
  return Number.isInteger(value) && !Number.isSafeInteger(value) ? (context?.source ?? value) : value;
}

// One call to the service. A refusal and a lost reply are values, so nothing here throws.

const TIMEOUT_MS = 10_000;

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Relative to the page, so that a proxy may serve everything under a prefix.
 * @param {string} path
 */
export const addressOf = (path) => new URL(`..${path}`, location.href);

/**
 * Nothing was changed, and the same call may succeed later.
 * @param {Shop.Reply} reply
 */
export const isBusy = ({ code }) => code === "busy" || code === "order_queued";

/**
 * The call may or may not have taken effect.
 * @param {Shop.Reply} reply
 */
export const isUnknown = ({ code }) => code === "unconfirmed" || code === "unreachable";

/**
 * Beside the service's own codes, a reply may have `unauthorized`, or `unreachable` if no answer of the service came.
 * @template Data
 * @param {string} method
 * @param {string} path
 * @param {object} [options]
 * @param {string} [options.token]
 * @param {object} [options.body]
 * @param {Shop.Wait} [options.wait] makes it a long poll
 * @param {RequestCache} [options.cache]
 * @returns {Promise<Shop.Reply<Data>>}
 */
export async function call(method, path, { token, body, wait, cache = "no-store" } = {}) {
  const query = wait ? `?wait=${wait.seconds}&state=${wait.state}` : "";
  const timeout = AbortSignal.timeout(TIMEOUT_MS + 1000 * (wait?.seconds ?? 0));
  try {
    return await readReply(await fetch(addressOf(path + query), {
      method,
      headers: { ...(token && { Authorization: token }), ...(body && { "Content-Type": "application/json" }) },
      body: body && JSON.stringify(body),
      cache,
      signal: wait ? AbortSignal.any([timeout, wait.signal]) : timeout,
    }));
  } catch {
    return { code: "unreachable", retryAfter: 0 };
  }
}

/**
 * @template Data
 * @param {Response} response
 * @returns {Promise<Shop.Reply<Data>>}
 */
export async function readReply(response) {
  const retryAfter = retryAfterOf(response.headers);
  const envelope = await response.json().catch(() => undefined);
  if (response.status === 401) return { code: "unauthorized", retryAfter };
  if (envelope?.success === true || typeof envelope?.code === "string") return { ...envelope, retryAfter };
  // A proxy answered. Only its rate limit is known to have passed nothing on.
  return { code: response.status === 429 ? "busy" : "unreachable", retryAfter };
}

/**
 * The header holds seconds, or a date by the sender's clock.
 * @param {Headers} headers
 */
function retryAfterOf(headers) {
  const header = headers.get("Retry-After") ?? "";
  const wait = /^\d+$/.test(header)
    ? Number(header) * 1000
    : Date.parse(header) - Date.parse(headers.get("Date") ?? "");
  return Math.min(Math.max(wait || 0, 0), 3_600_000);
}

// Who is signed in, and what their token may do. The token lives as long as the tab.
import { asFailure, randomId, request } from "./http.js";
import { noteStatus, serviceStatus, statusNews } from "./status.js";

const TOKEN = "seckill.token";
const SCOPES = "seckill.scopes";
const SIGN_IN = "seckill.signIn";
const SIGN_IN_TIMEOUT_MS = 30_000; // The status waits for each silent store in turn.

/** Sends `change` on signing in and out, and when the token's scopes change. */
export const session = new EventTarget();

let refused = false;

export const signedIn = () => sessionStorage.getItem(TOKEN) !== null;

/** Whether the last sign-out was the service's doing. */
export const tokenWasRefused = () => refused;

/** Differs for each sign-in. */
export const signInId = () => sessionStorage.getItem(SIGN_IN) ?? "";

export const scopes = () => sessionStorage.getItem(SCOPES) ?? "";

/** @param {Scope} scope */
export const may = (scope) => scopes().split(" ").includes(scope);

export function authorization(token = sessionStorage.getItem(TOKEN) ?? "") {
  const bytes = String.fromCharCode(...new TextEncoder().encode(token)); // fetch takes a header as bytes.
  return { Authorization: `Bearer ${bytes}` };
}

/**
 * @param {string} token
 * @returns {Promise<boolean>} false for a token that may only read the metrics
 */
export async function signIn(token) {
  const options = { headers: authorization(token), timeout: SIGN_IN_TIMEOUT_MS };
  /** @type {Envelope<Status> | void} */
  const status = await request("/admin/status", options).catch((error) => {
    if (asFailure(error).status !== 403) throw error;
  });
  if (!status && !await mayLookOrdersUp(options)) return false;
  sessionStorage.setItem(TOKEN, token);
  sessionStorage.setItem(SIGN_IN, randomId());
  sessionStorage.setItem(SCOPES, status ? status.data.scopes.join(" ") : "redeem");
  refused = false;
  noteStatus(status ? status.data : {});
  session.dispatchEvent(new Event("change"));
  return true;
}

/**
 * A till's token may not read its scopes. An id that cannot be one is refused without any store being asked.
 * @param {import("./http.js").Options} options
 */
const mayLookOrdersUp = (options) => request("/admin/orders/none", options).then(() => true, (error) => {
  const { status } = asFailure(error);
  return status === 400 || (status === 403 ? false : Promise.reject(error));
});

/** @param {{byService: boolean}} cause */
export function signOut({ byService }) {
  if (!signedIn()) return;
  refused = byService;
  // Whoever was signed out by the service comes back to their drafts and searches. The next person gets none.
  const own = byService ? [] : Object.keys(sessionStorage).filter((key) => /^seckill\.(draft|place):/.test(key));
  [TOKEN, SCOPES, ...own].forEach((key) => sessionStorage.removeItem(key));
  session.dispatchEvent(new Event("change"));
}

statusNews.addEventListener("change", () => {
  const latest = serviceStatus().scopes?.join(" ");
  if (!signedIn() || latest === undefined || latest === scopes()) return;
  sessionStorage.setItem(SCOPES, latest);
  session.dispatchEvent(new Event("change"));
});

// Who the buyer is. A real shop replaces this file with its own login.
import { Buyer } from "./buyer.js";
import { call } from "./client.js";

// In localStorage, so that every tab is the same buyer.
const TOKEN = "seckill.buyer";

/** @type {(count: number) => Promise<Shop.Reply<string[]>>} */
export const makeTestLogins = (count) => call("POST", "/demo/sessions", { body: { count } });

export function currentBuyer() {
  const token = localStorage.getItem(TOKEN);
  return token ? new Buyer(token) : undefined;
}

/** @returns {Promise<Shop.Reply<Buyer>>} */
export async function signIn() {
  const reply = currentBuyer() ? { retryAfter: 0 } : await makeTestLogins(1);
  // Another tab may have signed in meanwhile.
  if (reply.data?.[0] && !currentBuyer()) localStorage.setItem(TOKEN, reply.data[0]);
  return { ...reply, data: currentBuyer() };
}

export function signOut() {
  localStorage.removeItem(TOKEN);
}

/** @param {() => void} listener called when another tab signs out, or signs in as somebody else */
export function onBuyerChange(listener) {
  addEventListener("storage", ({ key, oldValue }) => (key === null || (key === TOKEN && oldValue)) && listener());
}

// Who the buyer is. A real shop replaces this file with its own login.
import { Buyer } from "./buyer.js";
import { call } from "./client.js";

const NAME = "seckill.login";
const otherTabs = new BroadcastChannel(NAME);

/** @type {(count: number) => Promise<Shop.Reply<string[]>>} */
export const makeTestLogins = (count) => call("POST", "/demo/sessions", { body: { count } });

/**
 * Reads the token that all tabs share, and changes it in the same transaction. That takes IndexedDB: with
 * localStorage, two tabs can each find no token and each store their own.
 * @param {(token: string | undefined) => string | undefined} change
 * @returns {Promise<string | undefined>} the token after the change
 */
function withToken(change = (token) => token) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(NAME);
    opening.onupgradeneeded = () => opening.result.createObjectStore(NAME);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(NAME, "readwrite");
      const store = transaction.objectStore(NAME);
      const reading = store.get("token");
      reading.onsuccess = () => {
        const token = change(reading.result);
        if (token !== reading.result) store.put(token, "token");
        transaction.oncomplete = () => resolve(token);
      };
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

export async function currentBuyer() {
  const token = await withToken();
  return token ? new Buyer(token) : undefined;
}

/** @returns {Promise<Shop.Reply<Buyer>>} */
export async function signIn() {
  const buyer = await currentBuyer();
  if (buyer) return { retryAfter: 0, data: buyer };
  const reply = await makeTestLogins(1);
  // Another tab may have signed in meanwhile, and the first login stands.
  const token = await withToken((first) => first ?? reply.data?.[0]);
  return { ...reply, data: token ? new Buyer(token) : undefined };
}

export async function signOut() {
  await withToken(() => undefined);
  otherTabs.postMessage("signed out");
}

/** @param {() => void} listener called when another tab signs out */
export function onBuyerChange(listener) {
  otherTabs.addEventListener("message", listener);
}

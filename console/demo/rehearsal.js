// What the demo's test buyers need. A shop's own page has no use for this file.
import { Buyer } from "./buyer.js";
import { call, isBusy, isUnknown, sleep } from "./client.js";
import { makeTestLogins } from "./login.js";

const TRIES = 5;

/** The shop kept failing, or refused what the demo cannot do without. */
export class RehearsalFailed extends Error {}

/**
 * A test buyer never cancels behind its own back, so unlike a person's page it may repeat a call whose reply was lost.
 * @template Data
 * @param {() => Promise<Shop.Reply<Data>>} send
 */
export async function insist(send) {
  for (let tries = 1; ; tries++) {
    const reply = await send();
    if (reply.code !== "unauthorized" && !isBusy(reply) && !isUnknown(reply)) return reply;
    if (tries === TRIES) throw new RehearsalFailed(reply.code);
    await sleep(Math.max(reply.retryAfter, 1000));
  }
}

/**
 * @template Data
 * @param {() => Promise<Shop.Reply<Data>>} send
 */
export async function required(send) {
  const { data, code } = await insist(send);
  if (data === undefined) throw new RehearsalFailed(code);
  return data;
}

/** @param {number} count */
export const testBuyers = async (count) =>
  (await required(() => makeTestLogins(count))).map((token) => new Buyer(token));

/** @typedef {"race" | "wait_list" | "draw" | "sizes"} Kind */

/** @param {{kind: Kind, stock: number, payWithin?: number, drawsIn?: number}} body times are in seconds */
export const openSale = async (body) => String(await required(() => call("POST", "/demo/sales", { body })));

/**
 * Runs a rehearsal, and gives what stopped it, if anything did.
 * @param {() => Promise<unknown>} rehearse
 */
export async function failureOf(rehearse) {
  try {
    await rehearse();
    return undefined;
  } catch (error) {
    if (error instanceof RehearsalFailed) return error;
    throw error;
  }
}

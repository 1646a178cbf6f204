// What the buyer holds in the other sales of a campaign.
import { awaitsPayment, isInLine, isLive } from "./standing.js";

/** @typedef {Map<string, "waiting" | "due" | "yours">} Holdings by sale: a place in line, an order to pay, or another */

/**
 * @param {import("./buyer.js").Buyer} buyer
 * @param {Shop.Offer[]} sizes
 * @param {Holdings} before
 * @returns {Promise<Shop.Reply<Holdings>>}
 */
export async function findHeld(buyer, sizes, before) {
  const { data: orders, ...reply } = await buyer.readOrders();
  if (!orders) return reply;
  /** @type {Holdings} */
  const held = new Map();
  for (const { id, waiting } of sizes) {
    const order = orders.find((each) => each.voucherId === id && isLive(each));
    if (order) held.set(String(id), awaitsPayment(order) ? "due" : "yours");
    // No route lists a buyer's entries, so each line that has anybody in it is asked.
    if (order || !(waiting || before.get(String(id)) === "waiting")) continue;
    const { data: entry, ...entryReply } = await buyer.readEntry(String(id));
    if (entryReply.code && entryReply.code !== "no_entry") return entryReply;
    if (isInLine(entry)) held.set(String(id), "waiting");
    // Its turn came between the two readings.
    if (entry?.orderId && !orders.some(({ orderId }) => orderId === entry.orderId)) held.set(String(id), "due");
  }
  return { ...reply, data: held };
}

// What the buyer holds in the other sales of a campaign.
import { isInLine, isLive } from "./standing.js";

/**
 * @param {import("./buyer.js").Buyer} buyer
 * @param {Shop.Offer[]} sizes
 * @returns {Promise<Shop.Reply<string[]>>} the ids of those in which the buyer has a live order or a place in line
 */
export async function findHeld(buyer, sizes) {
  const orders = await buyer.readOrders();
  if (!orders.data) return { ...orders, data: undefined };
  const ordered = new Set(orders.data.filter(isLive).map(({ voucherId }) => voucherId));
  const held = [];
  for (const { id, waiting } of sizes) {
    // No route lists a buyer's entries, so each line that has anybody in it is asked.
    const entry = waiting && !ordered.has(id) ? await buyer.readEntry(String(id)) : undefined;
    if (entry?.code && entry.code !== "no_entry") return { ...entry, data: undefined };
    if (ordered.has(id) || isInLine(entry?.data)) held.push(String(id));
  }
  return { ...orders, data: held };
}

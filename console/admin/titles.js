// The titles of sales that a reply names only by their ids.
import { getVoucher } from "./api.js";
import { asFailure } from "./http.js";

/** Makes a function that asks for each title once, and gives nothing for one that cannot be had. */
export function titleFinder() {
  /** @type {Map<Id, string>} */
  const titles = new Map();
  /** @param {Id} id */
  return async (id) => {
    if (!titles.has(id)) await getVoucher(id).then(({ title }) => titles.set(id, title), asFailure);
    return titles.get(id);
  };
}

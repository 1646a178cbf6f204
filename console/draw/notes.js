// What this browser saw of a draw before it was made, so that it can hold the shop to that afterwards.
//
// A sale's id does not name one draw for good: a shop that is set up anew at the same address counts from 1 again.
// So each id has a list of notes, one for each draw that was seen under it.
import { timeOfRound } from "./quicknet.js";

/**
 * @typedef {object} Note
 * @property {string} [drawTime]
 * @property {string} commitment
 * @property {string} [manifestHash]
 * @property {string} [beaconRound] "0" if the entries closed without one
 * @property {import("./repeat.js").Noted[]} late those that were noted too late to prove what they are there for
 */

/** @param {string} sale */
const keyOf = (sale) => `seckill.draws.${sale}`;

/** @type {(sale: string) => Note[]} */
const readNotes = (sale) => JSON.parse(localStorage.getItem(keyOf(sale)) ?? "[]");

/**
 * A draw's time may be moved, and a dishonest shop may swap its secret. With both changed, it looks like any other draw.
 * @type {(notes: Note[], draw: Shop.Draw) => Note | undefined}
 */
const noteOf = (notes, { commitment, drawTime }) =>
  notes.find((note) => note.commitment === commitment) ?? notes.find((note) => note.drawTime === drawTime);

/**
 * Notes what is new in a draw that is not made yet. A hash or a round that was noted is never replaced.
 * @param {string} sale
 * @param {Shop.Draw} draw
 * @returns {{own?: Note, others: Note[]}} the note of this draw, and those of other draws at this address
 */
export function takeNotes(sale, draw) {
  const notes = readNotes(sale);
  let own = noteOf(notes, draw);
  if (!draw.seed) {
    const { drawTime, commitment, manifestHash, beaconRound = 0 } = draw;
    if (!own) notes.push(own = { commitment, late: manifestHash ? ["commitment"] : [] });
    own.drawTime = drawTime;
    if (manifestHash && !own.manifestHash) {
      // That there is no round is noted too, or else the shop could pick one afterwards.
      Object.assign(own, { manifestHash, beaconRound: String(beaconRound) });
      if (beaconRound && timeOfRound(beaconRound) * 1000 <= Date.now()) own.late.push("manifestHash", "beaconRound");
    }
    localStorage.setItem(keyOf(sale), JSON.stringify(notes));
  }
  return { own, others: notes.filter((note) => note !== own) };
}

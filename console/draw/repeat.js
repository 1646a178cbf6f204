// Repeats a draw, as docs/fair.md describes it and `seckill draw verify` does it.
import { QUICKNET, timeOfRound } from "./quicknet.js";
import { couldBeSignature } from "./signature.js";
import { readManifest, readSignature } from "./sources.js";

const HASHES_AT_ONCE = 1000;
const WORDS_PER_KEY = 8;

/** @typedef {"commitment" | "manifestHash" | "beaconRound"} Noted what a reader can note before the draw */
/**
 * @typedef {Record<"ticket" | Noted | "relay", string> & {late: Noted[]}} Evidence each may be empty; round "0" means no
 *   beacon; a note that is `late` is still compared, but proves less
 */
/** @typedef {"ticket" | "signature" | Noted | `${Noted}.late`} Gap something that was not checked */
/** @typedef {import("./draw-words.js").Finding} Finding */
/** @typedef {"ok" | "mismatch" | "unchecked" | "none"} Result "none" is for a part that the draw does not claim */
/** @typedef {{finding: Finding, result: Result, blanks: Record<string, string | number>}} Check */
/** @typedef {{checks: Check[], entries: number, units: number, gaps: Gap[], winners?: number}} Report */
/** @typedef {{step: "download" | "rank", done: number, total: number}} Progress */
/** @typedef {{tickets: string[], quantities: number[]}} Entries */

/** @type {(result: Result) => (finding: Finding, blanks?: Check["blanks"]) => Check} */
const finds = (result) => (finding, blanks = {}) => ({ finding, result, blanks });
const ok = finds("ok");
const mismatch = finds("mismatch");
const unchecked = finds("unchecked");
const none = finds("none");

const encoder = new TextEncoder();

/** @param {string | Uint8Array<ArrayBuffer>} content */
const digest = (content) =>
  crypto.subtle.digest("SHA-256", typeof content === "string" ? encoder.encode(content) : content);

/** @param {string | Uint8Array<ArrayBuffer>} content */
async function sha256(content) {
  return Array.from(new Uint8Array(await digest(content)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {string} sale
 * @param {Shop.Draw} draw one that has been made
 * @param {Evidence} evidence
 * @param {(progress: Progress) => void} progress
 * @returns {Promise<Report>}
 */
export async function repeatDraw(sale, draw, evidence, progress) {
  const { entries: total = 0, units = 0, seed = "" } = draw;
  const beacon = await checkBeacon(draw, evidence);
  const manifest = await readManifest(sale, (done) => progress({ step: "download", done, total }));
  /** @type {Entries} */
  const entries = { tickets: [], quantities: [] };
  const checks = [await checkSecret(draw, evidence), await checkManifest(draw, evidence, manifest, entries), beacon];
  const matches = () => checks.every(({ result }) => result !== "mismatch");
  // A wrong part spoils the seed too, and only the cause is to be named.
  checks.push(matches() ? await checkSeed(draw, evidence) : unchecked("seed.spoiled"));
  const report = { checks, entries: total, units, gaps: gapsOf(draw, evidence, beacon, matches()) };
  if (!matches()) return report;

  const { ticket } = evidence;
  // A ticket that was read out or retyped may have changed its case.
  const own = [ticket, ticket.toLowerCase()].map((each) => entries.tickets.indexOf(each)).find((index) => index >= 0);
  if (ticket && own === undefined) return { ...report, checks: [...checks, mismatch("ticket.absent", { ticket })] };

  const ranking = await rank(seed, entries.tickets, (done) => progress({ step: "rank", done, total }));
  let [left, winners] = [units, 0];
  ranking.forEach((index, place) => {
    const quantity = entries.quantities[index] ?? 0;
    const wins = quantity <= left;
    if (wins) [left, winners] = [left - quantity, winners + 1];
    if (index !== own) return;
    checks.push(ok(wins ? "ticket.wins" : "ticket.waits", { ticket, rank: place + 1, total, quantity }));
  });
  return { ...report, winners };
}

/** @type {(draw: Shop.Draw, evidence: Evidence, beacon: Check, ranked: boolean) => Gap[]} */
function gapsOf(draw, evidence, beacon, ranked) {
  /** @type {Gap[]} */
  const gaps = [];
  if (!evidence.ticket || !ranked) gaps.push("ticket");
  if (beacon.result === "unchecked") gaps.push("signature");
  for (const name of /** @type {const} */ (["commitment", "manifestHash", "beaconRound"])) {
    if (draw[name] && !evidence[name]) gaps.push(name);
    else if (evidence.late.includes(name)) gaps.push(`${name}.late`);
  }
  return gaps;
}

/** @type {(draw: Shop.Draw, evidence: Evidence) => Promise<Check>} */
async function checkSecret({ secret = "", commitment }, evidence) {
  if (evidence.commitment && evidence.commitment !== commitment) return mismatch("secret.changed", { commitment });
  const hash = await sha256(secret);
  return hash === commitment ? ok("secret.ok") : mismatch("secret.wrong", { hash, commitment });
}

/**
 * @param {Shop.Draw} draw
 * @param {Evidence} evidence
 * @param {Uint8Array<ArrayBuffer>} manifest
 * @param {Entries} entries filled in
 */
async function checkManifest({ manifestHash = "", entries: total = 0 }, evidence, manifest, { tickets, quantities }) {
  if (evidence.manifestHash && evidence.manifestHash !== manifestHash) {
    return mismatch("manifest.changed", { manifestHash });
  }
  const hash = await sha256(manifest);
  if (hash !== manifestHash) return mismatch("manifest.wrong", { hash, manifestHash });

  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(manifest);
  for (const pattern = /([0-9A-Za-z]+) ([1-9]\d{0,8})\n/y; pattern.lastIndex < text.length;) {
    const [, ticket, quantity] = pattern.exec(text) ?? [];
    if (!ticket) return mismatch("manifest.line", { line: tickets.length + 1 });
    if (ticket <= (tickets.at(-1) ?? "")) return mismatch("manifest.order", { line: tickets.length + 1 });
    tickets.push(ticket);
    quantities.push(Number(quantity));
  }
  if (tickets.length !== total) return mismatch("manifest.count", { found: tickets.length, total });
  return ok("manifest.ok", { total });
}

/** @type {(draw: Shop.Draw, evidence: Evidence) => Promise<Check>} */
async function checkBeacon({ beaconRound = 0, beaconChain, beaconSignature = "", closedTime = "" }, evidence) {
  const { relay, beaconRound: noted } = evidence;
  const round = String(beaconRound);
  if (noted && Number(noted) !== beaconRound) {
    if (!beaconRound) return mismatch("beacon.dropped", { noted });
    return mismatch(Number(noted) ? "beacon.changed" : "beacon.added", { round, noted });
  }
  if (!beaconRound) {
    if (beaconSignature) return mismatch("beacon.noRound");
    return relay ? mismatch("beacon.expected") : none("beacon.none");
  }
  if (beaconChain !== QUICKNET) return mismatch("beacon.chain");
  const seconds = timeOfRound(beaconRound) - Math.floor(Date.parse(closedTime) / 1000);
  if (Number.isNaN(seconds) || seconds <= 0) return mismatch("beacon.early", { round });
  if (!couldBeSignature(beaconSignature)) return mismatch("beacon.damaged");
  if (!relay) return unchecked("beacon.unchecked", { round, seconds });

  const signature = await readSignature(relay, QUICKNET, beaconRound);
  return signature === beaconSignature ? ok("beacon.ok", { round, seconds }) : mismatch("beacon.other", { round });
}

/** @type {(draw: Shop.Draw, evidence: Evidence) => Promise<Check>} */
async function checkSeed({ secret = "", manifestHash = "", beaconSignature = "", seed = "" }, { relay }) {
  const hash = await sha256(`${secret}:${manifestHash}:${beaconSignature}`);
  if (hash === seed) return ok("seed.ok");
  return mismatch(beaconSignature && !relay ? "seed.wrongOrBeacon" : "seed.wrong", { hash, seed });
}

/**
 * The keys lie in one array, because a million objects would be too much for a phone.
 * @param {string} seed
 * @param {string[]} tickets
 * @param {(done: number) => void} progress
 * @returns {Promise<Uint32Array>} the indexes of the tickets, from rank 1 on
 */
async function rank(seed, tickets, progress) {
  const keys = new Uint8Array(tickets.length * WORDS_PER_KEY * 4);
  for (let first = 0; first < tickets.length; first += HASHES_AT_ONCE) {
    progress(first);
    const some = tickets.slice(first, first + HASHES_AT_ONCE).map((ticket) => digest(`${seed}:${ticket}`));
    (await Promise.all(some)).forEach((key, index) => keys.set(new Uint8Array(key), (first + index) * key.byteLength));
  }
  progress(tickets.length);

  const view = new DataView(keys.buffer);
  /** @type {(index: number, word: number) => number} */
  const wordOf = (index, word) => view.getUint32((index * WORDS_PER_KEY + word) * 4);
  return Uint32Array.from(tickets.keys()).sort((left, right) => {
    let difference = 0;
    for (let word = 0; word < WORDS_PER_KEY && difference === 0; word++) {
      difference = wordOf(left, word) - wordOf(right, word);
    }
    return difference;
  });
}

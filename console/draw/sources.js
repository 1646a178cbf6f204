// Reads the two public routes of a draw, and a drand relay. None of them is trusted to be well formed.
import { addressOf, call, isBusy, readReply, sleep } from "./client.js";

const TRIES_WHILE_BUSY = 4;
const LONGEST_RETRY_MS = 10_000;
const SILENCE_MS = 30_000;
const MOST_MANIFEST_BYTES = 256 * 2 ** 20;

/** The draw could not be checked. That says nothing about whether it was fair. */
export class CannotCheck extends Error {
  /**
   * @param {"unreachable" | "no_such_sale" | "no_draw" | "malformed" | "download" | "tooLarge" | "relay"} why
   * @param {string} [detail]
   */
  constructor(why, detail = "") {
    super(why);
    this.why = why;
    this.detail = detail;
  }
}

/**
 * @template {Shop.Reply} Reply
 * @param {() => Promise<Reply>} send
 */
async function whileBusy(send) {
  for (let tries = 1; ; tries++) {
    const reply = await send();
    if (!isBusy(reply) || tries === TRIES_WHILE_BUSY || reply.retryAfter > LONGEST_RETRY_MS) return reply;
    await sleep(Math.max(reply.retryAfter, 1000));
  }
}

/**
 * @param {string} sale
 * @returns {Promise<Shop.Draw>}
 */
export async function readDraw(sale) {
  const { data, code } = await whileBusy(() => call("GET", `/voucher/seckill/${sale}/draw`));
  if (code === "no_draw") throw new CannotCheck(code);
  if (code) throw new CannotCheck(code === "no_such_sale" || code === "invalid" ? "no_such_sale" : "unreachable");

  const draw = Object.fromEntries(Object.entries(data ?? {}).filter(([, value]) => value !== null));
  const texts = ["drawTime", "manifestHash", "closedTime", "beaconChain", "secret", "beaconSignature", "seed"];
  const counts = ["entries", "beaconRound", "units"];
  const wrong = (typeof draw.commitment !== "string" && "commitment") ||
    texts.find((name) => name in draw && typeof draw[name] !== "string") ||
    counts.find((name) => name in draw && !(Number.isSafeInteger(draw[name]) && draw[name] >= 0));
  if (wrong) throw new CannotCheck("malformed", wrong);
  return /** @type {Shop.Draw} */ (draw);
}

/**
 * A download that breaks off is an error, never a shorter manifest.
 * @param {string} sale
 * @param {(lines: number) => void} progress
 */
export async function readManifest(sale, progress) {
  const stalled = new AbortController();
  let timer = 0;
  const expectMore = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stalled.abort(), SILENCE_MS);
  };
  try {
    const { data: body } = await whileBusy(async () => {
      expectMore();
      const response = await fetch(addressOf(`/voucher/seckill/${sale}/draw/manifest`), { cache: "no-store", signal: stalled.signal });
      const isText = response.ok && response.headers.get("Content-Type")?.startsWith("text/plain");
      return isText ? { data: response.body, retryAfter: 0 } : { ...(await readReply(response)), data: null };
    });
    if (!body) throw new CannotCheck("download");

    const parts = [];
    let [bytes, lines] = [0, 0];
    for (const reader = body.getReader(); ; expectMore()) {
      const { value } = await reader.read();
      if (!value) return new Uint8Array(await new Blob(parts).arrayBuffer());
      parts.push(value);
      bytes += value.length;
      if (bytes > MOST_MANIFEST_BYTES) throw new CannotCheck("tooLarge");
      for (let end = value.indexOf(10); end >= 0; end = value.indexOf(10, end + 1)) lines++;
      progress(lines);
    }
  } catch (error) {
    throw error instanceof CannotCheck ? error : new CannotCheck("download");
  } finally {
    clearTimeout(timer);
    stalled.abort();
  }
}

/**
 * @param {string} relay
 * @param {string} chain
 * @param {number} round
 * @returns {Promise<string>} that round's signature
 */
export async function readSignature(relay, chain, round) {
  const options = { referrerPolicy: /** @type {const} */ ("no-referrer"), signal: AbortSignal.timeout(SILENCE_MS) };
  const response = await fetch(`${relay}/${chain}/public/${round}`, options).catch(() => undefined);
  const published = (response?.ok && (await response.json().catch(() => undefined))) || {};
  if (typeof published.signature !== "string" || published.round !== round) throw new CannotCheck("relay", String(round));
  return published.signature;
}

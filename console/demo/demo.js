// The demo page: what it knows, and what its buttons do.
import { h, update } from "/console/dom.js";
import { follow, freshness, staleFeed } from "/console/feed.js";
import { parseId } from "/console/format.js";
import { Failure, asFailure, request } from "/console/http.js";
import { languageButton } from "/console/language.js";
import { Buyer, newBuyers } from "./buyer.js";
import { sendCrowd } from "./crowd.js";
import { bar, chooser, shopFront } from "./demo-view.js";

const TOKEN = "seckill.buyer";
const sale = parseId(new URLSearchParams(location.search).get("sale") ?? "") ?? "";
const header = h("header", { class: "bar" });
const main = h("main");

/** @type {import("./demo-view.js").State} */
const state = { sale, now: 0, missing: !sale, stale: false, crowdSize: 1000, sending: false };
let serverAhead = 0; // The server's clock minus performance.now(), which the user's clock cannot move.
let acting = false;

function savedBuyer() {
  const token = sessionStorage.getItem(TOKEN);
  return token ? new Buyer(token) : undefined;
}

async function signedInBuyer() {
  const buyer = savedBuyer() ?? (await newBuyers(1))[0];
  if (!buyer) throw new Failure(0, {});
  sessionStorage.setItem(TOKEN, buyer.token);
  return buyer;
}

async function load() {
  const sent = performance.now();
  const offer = /** @type {Offer} */ ((await request(`/voucher/seckill/${sale}`)).data);
  const ahead = Date.parse(offer.serverTime) - (sent + performance.now()) / 2;
  const order = await savedBuyer()?.latestOrder(sale).catch((error) => {
    if (asFailure(error).code !== "unauthorized") throw error;
    sessionStorage.removeItem(TOKEN); // Test logins last an hour.
    return undefined;
  });
  return { offer, ahead, order };
}

function followSale() {
  return follow({
    load,
    show({ offer, ahead, order }) {
      Object.assign(state, { offer, order, missing: false });
      // Smaller corrections are the network's jitter, and would make the countdown stutter.
      if (Math.abs(ahead - serverAhead) > 250) serverAhead = ahead;
      document.title = `${offer.title} · seckill`;
    },
    signal: new AbortController().signal,
  });
}

const refresh = sale ? followSale() : async () => {};

/** @param {(buyer: Buyer) => Promise<unknown>} step */
async function act(step) {
  if (acting) return;
  acting = true;
  state.refusal = undefined;
  try {
    await step(await signedInBuyer());
  } catch (error) {
    state.refusal = asFailure(error).code;
  }
  acting = false;
  await refresh();
}

/** @type {import("./demo-view.js").Actions} */
const actions = {
  buy: () => act(async (buyer) => {
    const { outcome, orderId } = await buyer.buy(sale);
    if (!orderId) state.refusal = outcome;
  }),
  pay: () => act(async (buyer) => state.order && buyer.pay(state.order.orderId)),
  cancel: () => act(async (buyer) => state.order && buyer.cancel(state.order.orderId)),
  switchBuyer: () => act(async () => sessionStorage.removeItem(TOKEN)),
  resize(size) {
    state.crowdSize = size;
  },
  async sendCrowd() {
    if (state.sending) return;
    const crowd = { size: state.crowdSize, done: 0, outcomes: {} };
    Object.assign(state, { crowd, sending: true, crowdFault: undefined });
    try {
      await sendCrowd(sale, crowd);
    } catch (error) {
      state.crowdFault = asFailure(error).code;
    }
    state.sending = false;
  },
};

function draw() {
  const stale = staleFeed();
  state.stale = Boolean(stale);
  state.missing ||= ["no_such_sale", "invalid"].includes(stale?.failure?.code ?? "");
  state.now = performance.now() + serverAhead;
  update(header, bar(sale, languageButton(draw)));
  update(main, state.missing ? chooser(sale) : shopFront(state, actions));
}

document.body.append(header, main);
freshness.addEventListener("change", draw);
setInterval(draw, 200);
draw();

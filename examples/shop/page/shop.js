// The buyer's page. It signs in and checks out at the shop, and buys from seckill, which is another origin.

/** @typedef {{success: boolean, code?: string, errorMsg?: string, data?: any}} Envelope */
/** @typedef {{orderId: string, state: string, payBy?: string}} Order */
/** @typedef {{amount: number, currency: string, paid: number, refunded: number, code: string | null}} Receipt */

const PURCHASE_TRIES = 5;
const REFRESH_MILLISECONDS = 1000;

/** @type {{seckill: string, sale: number} | undefined} */
let offer;
/** @type {Order | undefined} The buyer's latest in this sale. */
let order;

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const sleep = (/** @type {number} */ milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** Amounts are in the minor unit: cents of a euro, but whole yen. @param {number} amount @param {string} currency */
function money(amount, currency) {
  const format = new Intl.NumberFormat("en", { style: "currency", currency });
  return format.format(amount / 10 ** (format.resolvedOptions().maximumFractionDigits ?? 0));
}

/** Leaves the same text alone, so that it can be selected. @param {string} id @param {string} text */
function show(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** The shop and seckill take the same token. @param {string} url @param {RequestInit} options */
async function send(url, options) {
  const token = sessionStorage.getItem("token");
  const reply = await fetch(url, { ...options, headers: token ? { Authorization: `Bearer ${token}` } : {} });
  if (reply.status === 401 && token) {
    sessionStorage.removeItem("token");
    throw new Error("Please sign in again.");
  }
  return reply;
}

/** @param {string} path @param {RequestInit} options */
async function askShop(path, options = {}) {
  const reply = await send(path, options);
  const body = await reply.json();
  if (!reply.ok) throw new Error(body.error);
  return body;
}

/** @param {string} route What precedes the sale's id. @returns {Promise<Envelope>} */
async function askSeckill(route, method = "GET") {
  offer ??= await askShop("/offer");
  return (await send(`${offer?.seckill}${route}/${offer?.sale}`, { method })).json();
}

async function buy() {
  for (let tries = 0; tries < PURCHASE_TRIES; tries++) {
    // Asking again is safe: a buyer who has won already hears `duplicate`.
    const reply = await askSeckill("/voucher-order/seckill", "POST").catch((error) => {
      if (error instanceof TypeError) return undefined; // No reply came.
      throw error;
    });
    if (reply?.success || reply?.code === "duplicate") return;
    if (reply && reply.code !== "busy" && reply.code !== "unconfirmed") throw new Error(reply.errorMsg);
    await sleep(1000 + 1000 * Math.random());
  }
  throw new Error("The sale is very busy. Please try again.");
}

async function pay() {
  const { payAt } = await askShop(`/orders/${order?.orderId}/checkout`, { method: "POST" });
  await askShop(payAt, { method: "POST" }); // A real shop sends the buyer to the provider's page here.
}

/** @param {Receipt} receipt */
function describe({ amount, currency, paid, refunded, code }) {
  const price = money(amount, currency);
  if (refunded === amount) return `${price} refunded`;
  if (!paid) return `${price}, waiting for the provider`;
  const back = refunded ? `${money(refunded, currency)} refunded, ` : "";
  return `${price} paid, ${back}${code ? `code ${code}` : "no code yet"}`;
}

async function refresh() {
  const signedIn = sessionStorage.getItem("token") !== null;
  element("login").hidden = signedIn;
  element("customer").hidden = !signedIn;

  const { data: sale } = await askSeckill("/voucher/seckill");
  if (sale) {
    show("title", sale.title);
    const [price, worth] = [sale.payValue, sale.actualValue].map((amount) => money(amount, sale.currency));
    show("offer", `${price}, worth ${worth}. ${sale.state === "called_off" ? "Called off" : `${sale.stock} left`}.`);
  }
  if (!signedIn) return;

  order = (await askSeckill("/voucher-order/seckill")).data;
  const unpaid = order?.state === "unpaid";
  const deadline = unpaid && order?.payBy ? ` Pay by ${new Date(order.payBy).toLocaleTimeString()}.` : "";
  show("greeting", `Hello, ${sessionStorage.getItem("name")}.`);
  show("order", order ? `Order ${order.orderId} is ${order.state}.${deadline}` : "");
  element("buy").hidden = ["queued", "unpaid", "paid", "refunding", "redeemed"].includes(order?.state ?? "");
  element("pay").hidden = !unpaid;
  element("refund").hidden = order?.state !== "paid";

  const lines = /** @type {Receipt[]} */ (await askShop("/receipts")).map(describe);
  if (element("receipts").textContent !== lines.join("")) {
    const items = lines.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
    element("receipts").replaceChildren(...items);
  }
}

/** @param {unknown} error */
function complain(error) {
  show("problem", error instanceof Error ? error.message : String(error));
}

/** Runs an action, and shows what came of it. @param {string} id @param {string} type @param {() => unknown} action */
function on(id, type, action) {
  element(id).addEventListener(type, async (event) => {
    event.preventDefault();
    show("problem", "");
    try {
      await action();
      await refresh();
    } catch (error) {
      complain(error);
    }
  });
}

on("login", "submit", async () => {
  const form = /** @type {HTMLFormElement} */ (element("login"));
  const fields = new FormData(form);
  sessionStorage.setItem("token", (await askShop("/login", { method: "POST", body: fields })).token);
  sessionStorage.setItem("name", String(fields.get("name")));
  form.reset();
});
on("sign-out", "click", () => {
  sessionStorage.clear();
  location.reload();
});
on("buy", "click", buy);
on("pay", "click", pay);
on("refund", "click", () => askShop(`/orders/${order?.orderId}/refund`, { method: "POST" }));

for (;;) {
  await refresh().catch(complain);
  await sleep(REFRESH_MILLISECONDS);
}

// Runs a sale through a generated client, and prints what it reads: `node story.mjs URL ADMIN_TOKEN`.
import createClient from "openapi-fetch";
import type { paths } from "./seckill.js";

const [baseUrl, adminToken] = process.argv.slice(2);
const clientOf = (token?: string) => createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });
const shop = clientOf(adminToken);

/** An `unknown` is no such value, so a field that lost its type does not compile. */
function say(what: string, ...values: (string | number | boolean | undefined)[]) {
  console.log([what, ...values].join(" "));
}

async function dataOf<Data>(call: Promise<{ data?: { data?: Data } }>): Promise<Data> {
  const reply = await call;
  if (reply.data?.data === undefined) throw new Error(JSON.stringify(reply));
  return reply.data.data;
}

function createSale() {
  const voucher = { title: "Tea", payValue: 3_000_000_000, actualValue: 3_000_000_000 };
  const terms = { stock: 3, maxQuantity: 3, mayRebuy: false, beginTime: "2020-01-01 00:00", endTime: "2037-01-01 00:00" };
  return dataOf(shop.POST("/voucher/seckill", { body: { ...voucher, ...terms } }));
}

async function buy(voucherId: number) {
  const ann = clientOf(await dataOf(shop.POST("/admin/sessions", { body: { subject: "auth0|ann" } })));
  const params = { path: { voucherId } };
  const offer = await dataOf(ann.GET("/voucher/seckill/{voucherId}", { params }));
  say("offer", offer.title, offer.stock, offer.mayRebuy);

  const { data: won } = await ann.POST("/voucher-order/seckill/{voucherId}", { params, body: { quantity: 3 } });
  const orderId = won?.orderId;
  if (!orderId) throw new Error(JSON.stringify(won));
  say("won", orderId);
  const { data: again } = await ann.POST("/voucher-order/seckill/{voucherId}", { params });
  say("again", again?.success, again?.code, again?.orderId);

  const poll = { path: { orderId }, query: { wait: 5, state: "queued" } };
  let stored;
  do {
    stored = (await ann.GET("/voucher-order/{orderId}", { params: poll })).data?.data;
  } while (!stored || stored.state === "queued");
  say("stored", stored.state, stored.subject);
  return orderId;
}

async function payAndRefund(orderId: string) {
  const pay = (paymentId: string) =>
    shop.POST("/admin/orders/{orderId}/pay", {
      params: { path: { orderId }, header: { "X-Request-Id": "pay-7" } },
      body: { paymentId },
    });
  const paid = await dataOf(pay(`first-${orderId}`));
  say("payment", paid.state, paid.payValue);
  const refused = await pay(`second-${orderId}`);
  say("refused", refused.response.status, refused.error?.code);

  const refund = () =>
    shop.POST("/admin/orders/{orderId}/refund", {
      params: { path: { orderId }, header: { "Idempotency-Key": `refund-${orderId}` } },
      body: { quantity: 1 },
    });
  const refunded = await dataOf(refund());
  say("refunded", refunded.state, refunded.refundedQuantity, refunded.refundedValue);
  say("repeated", (await refund()).data?.repeated);
}

async function readTheBooks(voucherId: number, orderId: string) {
  for (const event of await dataOf(shop.GET("/admin/events", { params: { query: { limit: 1000 } } }))) {
    if (event.voucherId === voucherId) say("event", event.cause, event.units);
  }
  const order = await dataOf(shop.GET("/admin/orders/{orderId}", { params: { path: { orderId } } }));
  say("request", order.history?.[1]?.requestId);
  const params = { path: { id: voucherId } };
  const { data: page } = await shop.GET("/admin/sales/{id}/orders", { params });
  say("listed", typeof page === "string" ? "as CSV" : page?.data[0]?.orderId);

  const netValue = async (by?: "sale") => {
    const report = await dataOf(shop.GET("/admin/takings", { params: { query: { voucherId, by } } }));
    return (Array.isArray(report) ? report[0] : report)?.netValue;
  };
  say("takings", await netValue(), await netValue("sale"));
  const sale = await dataOf(shop.POST("/admin/sales/{id}/pause", { params }));
  say("pause", sale.paused === true);
}

const sale = await createSale();
const order = await buy(sale);
await payAndRefund(order);
await readTheBooks(sale, order);

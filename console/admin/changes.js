// Every change that the console makes: how it is sent, how the service is asked whether it was made, and what is said.
import * as api from "./api.js";
import { defineChange } from "./attempts.js";
import { count, currencyKnown, money } from "./format.js";
import { ifThere } from "./http.js";
import { canBeSteered, isOver } from "./standing.js";
import { t } from "./words.js";

/**
 * The key is also the request's id, by which an order's history shows whose change it was.
 * @type {<Data>(method: string, path: string, body?: object, key?: string) => Promise<Envelope<Data>>}
 */
const send = (method, path, body, key) =>
  api.envelope(path, { method, body, headers: key ? { "Idempotency-Key": key, "X-Request-Id": key } : {} });

/** @type {(method: string, path: string, body?: object, key?: string) => Promise<true>} */
const set = (method, path, body, key) => send(method, path, body, key).then(() => true);

/** @type {<Data>(method: string, path: string, key: string) => Promise<Data>} */
const sendSlow = (method, path, key) => api.data(path, { method, headers: { "Idempotency-Key": key }, ...api.SLOW });

/** @param {string} key */
const resultUnder = async (key) => (await api.getCall(key)).result;

/**
 * What has been committed for a sale, newest first. A change reaches Redis before its commit, so the sale itself may
 * for a moment show one that failed.
 * @param {Id} id
 */
async function actionsOf(id) {
  return (await api.listActions(new URLSearchParams({ voucherId: String(id), limit: "1000" }))).data;
}

/** @param {Id} id */
const wasCalledOff = async (id) => (await actionsOf(id)).some(({ action }) => action === "call_off");

/** @type {(args: {id: Id, sale: object}) => Promise<string>} `id` is that of the sale which is copied, if any */
export const createSale = defineChange("create", {
  of: "newSale",
  addsUp: true,
  action: () => t("sale.create"),
  send: async ({ sale }, key) => String((await send("POST", "/voucher/seckill", sale, key)).data),
  ask: (_args, key) => resultUnder(key),
  done: (_args, id) => t("sale.created", { id }),
});

/** @param {string} file empty for pasted cells */
export const nameOfSheet = (file) => (file ? t("import.named", { file }) : t("import.pastedCells"));

/**
 * An import creates all its new sales or none, so the `sku` of one tells whether it was made.
 * @type {(args: {id: "", file: string, sales: number, sku: string, content: Blob, query: URLSearchParams})
 *   => Promise<{report?: Import}>}
 */
export const importSheet = defineChange("import", {
  of: "sheet",
  addsUp: true,
  action: ({ file }) => nameOfSheet(file),
  /** @returns {Promise<{report?: Import}>} */
  send: async ({ content, query }) => ({ report: (await api.importSales(content, query)).data }),
  ask: async ({ sku }) => (await api.listSales(new URLSearchParams({ sku }))).data.length > 0 && { report: undefined },
  done: ({ file, sales }, { report }) =>
    t("import.done", { sheet: nameOfSheet(file), count: count(report?.new ?? sales) }),
});

/** @type {(args: {id: Id, edits: Partial<Sale>}) => Promise<true>} */
export const editSale = defineChange("edit", {
  of: "sale",
  action: () => t("sale.edit"),
  send: ({ id, edits }, key) => set("PATCH", `/admin/sales/${id}`, edits, key),
  ask: async (_args, key) => await resultUnder(key) !== undefined,
  done: ({ id }) => t("sale.saved", { id }),
});

/** @type {(args: {id: Id, step: "pause" | "resume"}) => Promise<true>} */
export const switchSale = defineChange("switch", {
  of: "sale",
  urgent: true,
  action: ({ step }) => t(`sale.${step}`),
  send: ({ id, step }) => set("POST", `/admin/sales/${id}/${step}`),
  async ask({ id, step }) {
    // The activity needs no MySQL, but the state of a sale that is over hides its pause.
    const { state } = await api.getActivity(id, 1);
    const paused = state && !isOver({ state }) ? state === "paused" : Boolean((await api.getSale(id)).paused);
    if (step === "pause" || paused) return paused === (step === "pause");
    return (await actionsOf(id)).find(({ changes }) => "paused" in changes)?.changes.paused?.to !== true;
  },
  done: ({ id, step }) => t(`sale.${step}Done`, { id }),
});

/** @type {(args: {id: Id, delta: number}) => Promise<string>} */
export const restockSale = defineChange("restock", {
  of: "sale",
  addsUp: true,
  action: () => t("restock"),
  async send({ id, delta }, key) {
    /** @type {Envelope<{total: number}>} */
    const { data } = await send("POST", `/admin/sales/${id}/restock`, { delta }, key);
    return String(data.total);
  },
  ask: (_args, key) => resultUnder(key),
  done: ({ id }, total) => t("restock.done", { id, total: count(Number(total)) }),
});

/** @type {(args: {id: Id}) => Promise<true>} */
export const deleteSale = defineChange("delete", {
  of: "sale",
  action: () => t("sale.delete"),
  send: ({ id }) => set("DELETE", `/admin/sales/${id}`),
  ask: async ({ id }) => !await ifThere(api.getSale(id)),
  done: ({ id }) => t("sale.deleted", { id }),
});

/** @type {(args: {id: Id, reason?: string}) => Promise<true>} */
export const callOffSale = defineChange("call-off", {
  of: "sale",
  action: () => t("callOff"),
  send: ({ id, reason }) => set("POST", `/admin/sales/${id}/call-off`, { reason }),
  ask: ({ id }) => wasCalledOff(id),
  done: ({ id }) => t("callOff.done", { subject: t("of.sale", { id }) }),
});

/** @type {(args: {id: Id, ticket: string}) => Promise<true>} */
export const removeEntry = defineChange("remove-entry", {
  of: "sale",
  action: () => t("line.remove"),
  send: ({ id, ticket }) => set("DELETE", `/admin/sales/${id}/line/${ticket}`),
  ask: async ({ id, ticket }) => (await actionsOf(id)).some(({ changes }) => changes.ticket?.from === ticket),
  done: ({ id, ticket }) => t("line.removed", { id, ticket }),
});

/** @type {(args: {id: string, terms: CampaignTerms}) => Promise<true>} */
export const setCampaignTerms = defineChange("terms", {
  of: "campaign",
  action: () => t("campaign.terms"),
  send: ({ id, terms }) => set("PUT", api.campaignPath(id), terms),
  async ask({ id, terms }) {
    // A campaign without terms or sales does not exist.
    const now = new Map(Object.entries(await ifThere(api.getCampaign(id)) ?? {}));
    return Object.entries(terms).every(([name, value]) => (now.get(name) ?? null) === value);
  },
  done: ({ id }) => t("campaign.saved", { id }),
});

/** @type {(args: {id: string, step: "pause" | "resume"}) => Promise<true>} */
export const switchCampaign = defineChange("switch-campaign", {
  of: "campaign",
  urgent: true,
  action: ({ step }) => t(`campaign.${step}`),
  send: ({ id, step }) => set("POST", `${api.campaignPath(id)}/${step}`),
  async ask({ id, step }) {
    const steered = (await api.getCampaign(id)).sales.filter(canBeSteered);
    const unloaded = steered.find(({ loaded }) => !loaded);
    if (unloaded) await api.getActivity(unloaded.id, 1); // It fails without Redis, which alone can say.
    return steered.every(({ paused }) => Boolean(paused) === (step === "pause"));
  },
  done: ({ id, step }) => t(`campaign.${step}Done`, { id }),
});

/** @type {(args: {id: string, reason?: string}) => Promise<true>} */
export const callOffCampaign = defineChange("call-off-campaign", {
  of: "campaign",
  action: () => t("callOff"),
  send: ({ id, reason }) => set("POST", `${api.campaignPath(id)}/call-off`, { reason }),
  async ask({ id }) {
    const { sales } = await api.getCampaign(id);
    const isShown = sales.every(({ state }) => state === "called_off");
    return isShown && wasCalledOff(sales.at(-1)?.id ?? 0);
  },
  done: ({ id }) => t("callOff.done", { subject: t("of.campaign", { id }) }),
});

/** @type {(args: {id: string}) => Promise<true>} */
export const cancelOrder = defineChange("cancel", {
  of: "order",
  action: () => t("change.cancel"),
  send: ({ id }) => set("POST", `/admin/orders/${id}/cancel`),
  ask: async ({ id }) => (await api.getOrder(id)).state === "cancelled",
  done: ({ id }) => t("change.cancelled", { id }),
});

/** @typedef {{units?: number, amount?: number}} Part */

/**
 * @typedef {object} Scan
 * @property {string} id
 * @property {number} quantity
 * @property {number} seen the length of the history that the operator has looked at
 * @property {boolean} [checked] the operator's word during a hold
 */

/** @typedef {Scan & {amount?: number, restock?: boolean, reason?: string, begun: boolean}} Refund */

/** @type {(id: string, key: string) => Promise<Part | undefined>} */
const partUnder = async (id, key) => (await api.getOrder(id)).history?.find(({ requestId }) => requestId === key);

/**
 * @param {"redeem" | "unredeem"} step
 * @returns {(args: Scan) => Promise<Part>}
 */
const defineScan = (step) => defineChange(step, {
  of: "order",
  addsUp: true,
  action: () => t(`change.${step}`),
  async send({ id, quantity, checked, seen }, key) {
    // Two doors may each let in a part of a group, but two people must not both undo one mistake.
    const historyLength = step === "unredeem" ? seen : undefined;
    await send("POST", `/admin/orders/${id}/${step}`, { quantity, checked, historyLength }, key);
    return /** @type {Part} */ ({ units: quantity });
  },
  ask: ({ id }, key) => partUnder(id, key),
  done: ({ id }, { units }) => t(`change.${step}Done`, { id, units: count(units) }),
});

export const scans = { redeem: defineScan("redeem"), unredeem: defineScan("unredeem") };

/** @type {(args: Refund) => Promise<Part>} */
export const refundOrder = defineChange("refund", {
  of: "order",
  addsUp: true,
  action: () => t("change.refund"),
  async send({ id, seen, quantity, amount, restock, reason, checked }, key) {
    const refund = { quantity, amount, restock, reason, checked, historyLength: seen };
    await send("POST", `/admin/orders/${id}/refund`, refund, key);
    return /** @type {Part} */ ({ units: quantity, amount });
  },
  ask: ({ id }, key) => currencyKnown.then(() => partUnder(id, key)),
  done({ id, checked, begun }, { units, amount }) {
    if (amount === 0) return t(units ? "refund.noMoney" : "refund.givenUp", { id });
    const advice = checked ? "refund.inHold" : begun ? "refund.completed" : "refund.now";
    return t(advice, { id, amount: amount === undefined ? t("refund.itsPrice") : money(amount) });
  },
  isTask: (_args, { amount }) => amount !== 0,
});

/** @type {(args: {id: string}) => Promise<"by_us" | "before" | "by_anyone">} */
export const returnPayment = defineChange("return", {
  of: "payment",
  action: () => t("stray.return"),
  /** @returns {Promise<"by_us" | "before" | "by_anyone">} */
  send: async ({ id }) =>
    ((await send("POST", "/admin/stray-payments/returned", { paymentId: id })).repeated ? "before" : "by_us"),
  async ask({ id }) {
    for (let /** @type {string | undefined} */ after = ""; after !== undefined;) {
      const { data, next } = await api.listStrayPayments(new URLSearchParams({ limit: "1000", after }));
      if (data.some(({ paymentId }) => paymentId === id)) return undefined;
      after = next;
    }
    return "by_anyone";
  },
  done: ({ id }, marked) => t(`stray.marked.${marked}`, { id }),
  isTask: (_args, marked) => marked !== "by_us",
});

/** @type {(args: {id: string, banned: boolean, reason?: string}) => Promise<true>} */
export const setBan = defineChange("ban", {
  of: "buyer",
  action: ({ banned }) => t(banned ? "buyer.ban" : "buyer.unban"),
  send: ({ id, banned, reason }) => set(banned ? "PUT" : "DELETE", `${api.buyerPath(id)}/ban`, { reason }),
  ask: async ({ id, banned }) => Boolean((await api.getBuyer(id)).ban) === banned,
  done: ({ id, banned }) => t(banned ? "buyer.banDone" : "buyer.unbanDone", { id }),
});

/** @typedef {{orders?: number, entries?: number, logins?: number}} Erasure only its reply has the counts */

/** @type {(args: {id: string}) => Promise<Erasure>} */
export const eraseBuyer = defineChange("erase", {
  of: "buyer",
  inSteps: true,
  action: () => t("buyer.erase"),
  /** @returns {Promise<Erasure>} */
  send: ({ id }, key) => sendSlow("DELETE", api.buyerPath(id), key),
  ask: async (_args, key) => await resultUnder(key) !== undefined && /** @type {Erasure} */ ({}),
  done({ id }, { orders, entries, logins }) {
    if (orders === undefined) return t("buyer.eraseFinished", { id });
    // A mistyped subject gets zeros, but so does a try that only finishes what an earlier one began.
    if (!orders && !entries && !logins) return t("buyer.nothingLeft", { id });
    return t("buyer.eraseDone", { id, orders: count(orders), entries: count(entries), logins: count(logins) });
  },
});

/**
 * @param {"replay" | "discard"} step
 * @returns {(args: {id: ""}) => Promise<string>}
 */
const defineSifting = (step) => defineChange(step, {
  of: "parked",
  inSteps: true,
  action: () => t(`parked.${step}`),
  async send(_args, key) {
    /** @type {{taken: number}} */
    const { taken } = await sendSlow("POST", `/admin/parked/${step}`, key);
    return String(taken);
  },
  ask: (_args, key) => resultUnder(key),
  done: (_args, taken) => t(`parked.${step}Done`, { taken: count(Number(taken)) }),
});

export const siftParked = { replay: defineSifting("replay"), discard: defineSifting("discard") };

/** @type {(args: {id: ""}) => Promise<true>} */
export const acceptLoss = defineChange("accept", {
  of: "service",
  action: () => t("recovery.accept"),
  send: () => set("POST", "/admin/recovery/accept"),
  ask: async () => (await api.getRecovery()).settled,
  done: () => t("recovery.accepted"),
});

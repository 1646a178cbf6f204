// One buyer: their orders and entries, a ban, and their erasure.
import { getBuyer } from "./api.js";
import { button, needing } from "./buttons.js";
import { eraseBuyer, setBan } from "./changes.js";
import { confirmStep } from "./dialogs.js";
import { h } from "./dom.js";
import { field } from "./form.js";
import { moment } from "./format.js";
import { entryColumns } from "./line.js";
import { actorName, backTo, liveRegion, openByName, saleLink } from "./lists.js";
import { ordersTable } from "./orders.js";
import { callout, heading, hint, section, table } from "./widgets.js";
import { stepOf, t } from "./words.js";

const EVERY_MS = 5000; // The look-up reads the line of every sale.

/** @param {Visit} visit */
export function buyerPage({ query, signal }) {
  const subject = query.get("subject");
  if (!subject) {
    return h("div", { class: "narrow" }, heading({ title: t("buyer.find"), back: backTo("orders") }),
      openByName("/buyer", "subject", { label: t("buyer"), hint: t("buyer.findHint") }));
  }
  const records = liveRegion({
    load: () => getBuyer(subject),
    /** @returns {import("./dom.js").Child[]} */
    view: (buyer) => view(buyer, () => void records.refresh()),
    every: EVERY_MS,
    signal,
  });
  return h("div", {},
    heading({ title: t("of.buyer", { id: subject }), back: backTo("orders") }), records.element);
}

/**
 * @param {Dossier} buyer
 * @param {() => void} refresh
 */
function view({ subject, userId, ban, orders, entries }, refresh) {
  const states = new Map(orders.map(({ orderId, state }) => [orderId, state]));
  const rows = entries.map((entry) => ({ ...entry, subject, userId, orderState: states.get(entry.orderId ?? "") }));
  return [
    h("div", { class: "actions" },
      button(t(ban ? "buyer.unban" : "buyer.ban"), () => confirmBan(subject, !ban, refresh),
        needing("sessions", ban ? "unban" : "ban")),
      button(t("buyer.erase"), () => confirmErasure(subject, refresh), needing("sessions", "erase"))),
    ban && callout("bad", t("buyer.banned", { time: moment(ban.time), by: actorName(ban.by) }), " ",
      ban.reason && t("labelled", { label: t("reason") }), ban.reason && h("bdi", {}, ban.reason)),
    section(t("orders"), orders.length ? ordersTable(orders, { withBuyer: false }) : hint(t("none"))),
    section(t("buyer.entries"), rows.length
      ? table(rows, [{ label: t("sale"), cell: ({ voucherId }) => saleLink(voucherId) }, ...entryColumns(refresh)])
      : hint(t("none"))),
  ];
}

/**
 * @param {string} id
 * @param {boolean} banned
 * @param {() => void} refresh
 */
function confirmBan(id, banned, refresh) {
  const action = t(banned ? "buyer.ban" : "buyer.unban");
  void confirmStep({
    about: stepOf("buyer", id, action),
    action,
    effects: [t(banned ? "buyer.banEffect" : "buyer.unbanEffect")],
    fields: [banned && field(t("reason"), h("input", { name: "reason" }), { hint: t("buyer.reasonHint"), wide: true })],
  }, (entries) => setBan({ id, banned, reason: entries.text("reason") || undefined }).then(refresh));
}

/**
 * @param {string} id
 * @param {() => void} refresh
 */
function confirmErasure(id, refresh) {
  const about = stepOf("buyer", id, t("buyer.erase"));
  void confirmStep({ about, action: t("buyer.eraseForGood"), effects: [t("buyer.eraseEffect")] },
    () => eraseBuyer({ id }).finally(refresh));
}

// A sale's line, and its draw.
import { getDraw, getSale, listEntries } from "./api.js";
import { button, needing } from "./buttons.js";
import { removeEntry } from "./changes.js";
import { confirmStep } from "./dialogs.js";
import { h } from "./dom.js";
import { NOTHING, count, moment } from "./format.js";
import { address, buyerLink, liveRegion, loadPage, orderLink, pick, sheet } from "./lists.js";
import { statesOf, waitingOf } from "./standing.js";
import { badge, card, details, empty, heading, hint, table } from "./widgets.js";
import { stepOf, t } from "./words.js";

const VIEWS = /** @type {const} */ (["", "won", "left", "lost", "all"]);

/** @param {Visit} visit */
export function linePage({ id, query, signal }) {
  const path = `/sales/${id}/line`;
  const filters = pick(query, ["state"]);
  const top = liveRegion({
    async load() {
      const sale = await getSale(id);
      return { sale, draw: sale.drawTime ? await getDraw(id) : undefined };
    },
    view: ({ sale, draw }) => [
      heading({
        title: t(draw ? "line.withDraw" : "line"),
        back: [`#/sales/${id}`, sale.title],
        states: statesOf(sale),
        facts: [t("line.length", { count: count(waitingOf(sale)) })],
      }),
      draw && drawCard(id, draw),
    ],
    signal,
  });
  const entries = liveRegion({
    load: () => loadPage({ load: (wanted) => listEntries(id, wanted), path, filters, query, size: 50 }),
    /** @returns {import("./dom.js").Child[]} */
    view: ({ rows, links }) => [
      rows.length ? sheet(table(rows.map((entry) => ({ ...entry, voucherId: id })), [
        { label: t("buyer"), cell: (entry) => h("span", { class: "loose needs-label" }, buyerLink(entry)) },
        ...entryColumns(entries.refresh),
      ])) : empty(h("h2", {}, t("line.none"))),
      links,
    ],
    signal,
  });
  const views = VIEWS.map((state) => h("a",
    { href: address(path, { state }), "aria-current": state === filters.state && "true" },
    state === "" ? t("line.waiting") : state === "all" ? t("line.all") : t(`state.${state}`)));
  return h("div", { class: "stack" }, top.element, h("p", { class: "related" }, ...views), entries.element);
}

/**
 * @param {Id} id
 * @param {Draw} draw
 */
function drawCard(id, draw) {
  /** @param {string | undefined} hex */
  const code = (hex) => hex && h("code", {}, hex);
  const stage = draw.seed ? "drawn" : draw.manifestHash ? "closed" : "open";
  return card(t("draw"),
    hint(t(`draw.${stage}`), " ", h("a", { href: `../draw/?sale=${id}` }, t("draw.public"))),
    details([
      [t("field.drawTime"), moment(draw.drawTime)],
      [t("draw.commitment"), code(draw.commitment)],
      [t("draw.entries"), draw.entries !== undefined && count(draw.entries)],
      [t("draw.manifestHash"), code(draw.manifestHash)],
      [t("draw.beaconRound"), draw.beaconRound !== undefined && String(draw.beaconRound)],
      [t("draw.secret"), code(draw.secret)],
      [t("draw.seed"), code(draw.seed)],
      [t("draw.units"), draw.units !== undefined && count(draw.units)],
    ]));
}

/**
 * @param {() => unknown} refresh
 * @returns {{label: string, cell: (entry: Entry & {voucherId: Id}) => import("./dom.js").Child, numeric?: boolean}[]}
 */
export function entryColumns(refresh) {
  /** @param {Entry & {voucherId: Id}} entry */
  function ticketCell({ voucherId: id, ticket, subject, state }) {
    const action = t("line.remove");
    const about = stepOf("sale", id, action);
    const confirm = () => void confirmStep({ about, action, effects: [t("line.removeEffect", { subject, ticket })] },
      () => removeEntry({ id, ticket }).then(() => void refresh()));
    return h("span", { class: "badges" }, h("code", {}, ticket),
      (state === "entered" || state === "waiting") && button(action, confirm, needing("sales", ticket)));
  }
  return [
    { label: t("state"), cell: ({ state }) => badge(state) },
    { label: t("line.place"), cell: ({ place }) => count(place), numeric: true },
    { label: t("line.rank"), cell: ({ rank }) => count(rank), numeric: true },
    { label: t("order.quantity"), cell: ({ quantity }) => count(quantity), numeric: true },
    { label: t("line.ticket"), cell: ticketCell },
    {
      label: t("order"),
      cell: ({ orderId, userId, orderState }) => h("span", { class: "badges" },
        orderId ? orderLink(orderId, userId) : NOTHING, " ", orderState && badge(orderState)),
    },
  ];
}

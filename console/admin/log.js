// Who did what to which sale.
import { listActions } from "./api.js";
import { h } from "./dom.js";
import { field } from "./form.js";
import { moment, parseId } from "./format.js";
import { actorName, liveRegion, loadPage, pick, saleLink, searchCard, sheet } from "./lists.js";
import { SALE_FIELDS, labelOf, showValue } from "./sale-fields.js";
import { empty, heading, table } from "./widgets.js";
import { t } from "./words.js";

/** Left out where a sale is created or deleted, as are the fields that have their usual values. */
const UNREMARKABLE = { type: 1, status: 1, ...Object.fromEntries(SALE_FIELDS.map(({ name, usual }) => [name, usual])) };

/** @param {Visit} visit */
export function logPage({ query, signal }) {
  const filters = pick(query, ["voucherId"]);
  const list = liveRegion({
    load: () => loadPage({ load: listActions, path: "/log", filters, query, size: 50 }),
    view: ({ rows, links }) => [rows.length ? sheet(actionTable(rows)) : empty(h("h2", {}, t("log.none"))), links],
    signal,
  });
  const input = h("input", { name: "voucherId", inputmode: "numeric", value: filters.voucherId });
  const search = searchCard({
    path: "/log",
    fields: [field(t("field.voucherId"), input)],
    read: (entries) => ({ voucherId: entries.optional("voucherId", parseId, t("form.expectId")) }),
    filtered: Boolean(filters.voucherId),
  });
  return h("div", {}, heading({ title: t("log.title") }), search, list.element);
}

/** @param {Action[]} actions */
function actionTable(actions) {
  return table(actions, [
    {
      label: t("log.action"),
      cell: ({ action, by }) => h("div", { class: "actor" },
        h("strong", {}, t(`action.${action}`)), h("small", { class: "loose" }, actorName(by))),
    },
    { label: t("sale"), cell: ({ voucherId }) => saleLink(voucherId) },
    { label: t("log.time"), cell: ({ time }) => moment(time) },
    { label: t("log.changes"), cell: changeList },
  ]);
}

/** @param {Action} action */
function changeList({ action, changes }) {
  const whole = action === "create" || action === "delete";
  const usual = new Map(Object.entries(UNREMARKABLE));
  const shown = Object.entries(changes).filter(([name, { from, to }]) => !whole || (to ?? from) !== usual.get(name));
  return h("ul", { class: "tags changes" }, ...shown.map(([name, { from, to }]) => h("li", {},
    h("small", {}, t("labelled", { label: labelOf(name) })),
    !whole && h("bdi", {}, showValue(name, from)), !whole && " → ",
    h("bdi", {}, showValue(name, whole ? (to ?? from) : to)))));
}

// A till or a door, on a phone: type or scan an order, let some in, undo. It needs only the scope `redeem`.
import { getOrder } from "./api.js";
import { attemptNews } from "./attempts.js";
import { button } from "./buttons.js";
import { scans } from "./changes.js";
import { h, update } from "./dom.js";
import { explain } from "./failures.js";
import { follow } from "./feed.js";
import { field, form } from "./form.js";
import { count, moment, parseId } from "./format.js";
import { actorName, address } from "./lists.js";
import { confirmScan, lastRedemption, makeEvenInHold, openUnits } from "./order-actions.js";
import { rest } from "./presses.js";
import { canScan, orderIdIn, scanWithCamera } from "./scanner.js";
import { session } from "./session.js";
import { titleFinder } from "./titles.js";
import { retract } from "./toasts.js";
import { heading, hint, loading } from "./widgets.js";
import { t } from "./words.js";

/**
 * The guests who stand at the till. It lasts until the next scan, through a change of language and a failed reading.
 * @typedef {object} Guests
 * @property {string} [id] of their order
 * @property {number} [chosen] how many the usher means to let in, if not all
 * @property {{units: number, seen: number}} [admitted] how many were, when the history was how long
 */

/** @type {Guests} */
let guests = {};

addEventListener("hashchange", () => (guests = {}));
session.addEventListener("change", () => (guests = {}));
attemptNews.addEventListener("made", (event) => {
  const { name, args: { id, seen }, result } = /** @type {CustomEvent} */ (event).detail;
  if (name === "redeem" && id === guests.id) guests = { id, admitted: { units: result.units, seen } };
});

/** @param {Visit} visit */
export function tillPage({ query, signal }) {
  const place = h("div");
  const input = h("input", { name: "orderId", inputmode: "numeric", enterkeyhint: "search", autofocus: true });
  const findTitle = titleFinder();
  let shown = new AbortController();

  /** @param {string} id */
  function open(id) {
    shown.abort();
    shown = new AbortController();
    guests.id = id;
    // A ticket that is scanned again is looked at anew, although the address stays the same.
    history.replaceState(null, "", address("/till", { order: id }));
    place.replaceChildren(ticket(id, findTitle, AbortSignal.any([signal, shown.signal])));
  }

  const finder = form({
    fields: [field(t("field.orderId"), input, { hint: t("till.hint"), wide: true })],
    action: t("till.find"),
    cancel: canScan() && button(t("till.scan"), async () => {
      const text = await scanWithCamera();
      if (text === undefined) return;
      input.value = text;
      finder.requestSubmit();
    }),
    submit(entries) {
      if (!entries.text("orderId") && guests.id) return; // Some scanners end a code with two Enters.
      // The last ticket must not be taken for this one, even if this one cannot be read.
      retract(`order:${guests.id}`);
      guests = {};
      shown.abort();
      place.replaceChildren();
      history.replaceState(null, "", address("/till"));
      input.select();
      open(entries.required("orderId", orderIdIn, t("till.expect")));
      input.value = "";
      if (matchMedia("(pointer: coarse)").matches) input.blur(); // The keyboard would cover the answer.
    },
  });

  // A hand scanner types its code and Enter, which must not press the button that was used last.
  addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
    if (!/^\S$/.test(key) || ctrlKey || metaKey || target instanceof HTMLInputElement) return;
    document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
    input.focus();
  }, { signal });

  const first = parseId(query.get("order") ?? "");
  if (first) open(first);
  return h("div", { class: "narrow till stack" },
    heading({ title: t("till") }), h("div", { class: "card" }, finder), place);
}

/**
 * @param {string} id
 * @param {ReturnType<typeof titleFinder>} findTitle
 * @param {AbortSignal} signal
 */
function ticket(id, findTitle, signal) {
  const [answer, controls] = [h("div", { role: "alert" }, loading()), h("div", { class: "stack" })];
  /** @type {number | undefined} the length of the history for which the controls were made */
  let changes;

  /** @type {(tone: string, title: string, ...notes: (string | false | undefined)[]) => void} */
  const say = (tone, title, ...notes) => update(answer, h("div", { class: "verdict callout", "data-tone": tone },
    h("h2", {}, title), ...[...notes, t("of.order", { id })].map((note) => note && h("p", { dir: "auto" }, note))));

  /** @type {(tone: string, title: string, note?: string) => void} */
  function refuse(tone, title, note) {
    changes = undefined;
    controls.replaceChildren();
    say(tone, title, note);
  }

  /** @param {{order: Order, title?: string}} reading */
  function show({ order, title }) {
    const { state, quantity, redeemedQuantity, voucherId, sku, onHold, history = [] } = order;
    const goods = [title ?? t("of.sale", { id: voucherId }), sku].filter(Boolean).join(" · ");
    const last = lastRedemption(order);
    const before = redeemedQuantity > 0 && last &&
      t("till.before", { units: count(redeemedQuantity), time: moment(last.time), by: actorName(last.by) });
    const left = { units: count(openUnits(order)), quantity: count(quantity) };
    const { admitted } = guests;
    const doubt = onHold && t("till.onHold");
    if (admitted && !history.slice(admitted.seen).some(({ cause }) => cause === "unredeem")) {
      say("good", t("till.admitted", { units: count(admitted.units) }), goods, t("till.left", left));
    } else if (state === "paid") {
      say(before || doubt ? "warn" : "good", t(doubt ? "till.perhapsValid" : "till.valid", left), goods, doubt, before);
    } else {
      say("bad", t(`till.${state}`), goods, doubt, before);
    }
    if (changes === history.length) return;
    changes = history.length;
    const hadFocus = controls.contains(document.activeElement);
    controls.replaceChildren(...controlsFor(order));
    if (hadFocus) controls.focus({ preventScroll: true });
  }

  /** @param {Order} order */
  function controlsFor(order) {
    /** @type {(quantity: number) => Promise<unknown>} */
    const admit = (quantity) => makeEvenInHold(scans.redeem, { id, quantity, seen: order.history?.length ?? 0 },
      t("till.admit", { units: count(quantity) })).finally(refresh);
    return [
      ...(order.state === "paid" ? admission(openUnits(order), admit) : []),
      ...(order.redeemedQuantity > 0 ? [button(t("till.undo"), () => confirmScan(order, "unredeem", refresh))] : []),
    ];
  }

  const refresh = follow({
    async load() {
      const order = await getOrder(id);
      return { order, title: await findTitle(order.voucherId) };
    },
    show,
    blank: (failure) => refuse("warn", t("till.unknown"), explain(failure)),
    gone: ({ onHold }) =>
      (onHold ? refuse("warn", t("till.unknown"), t("failure.perhaps_lost")) : refuse("bad", t("failure.no_such_order"))),
    every: 2000,
    signal,
  });
  controls.tabIndex = -1;
  return h("div", { class: "stack" }, answer, controls);
}

/**
 * @param {number} most
 * @param {(units: number) => Promise<unknown>} admit
 */
function admission(most, admit) {
  let units = guests.chosen ?? most;
  const go = rest(button("", () => admit(units), { class: "primary" }));
  const amount = h("strong", { "aria-live": "polite" });
  /** @param {number} change */
  function step(change) {
    units = Math.min(Math.max(units + change, 1), most);
    if (change) guests.chosen = units;
    amount.textContent = count(units);
    go.textContent = t("till.admit", { units: count(units) });
  }
  step(0);
  if (most === 1) return [go];
  /** @type {(sign: string, label: string, change: number) => HTMLElement} */
  const stepButton = (sign, label, change) =>
    h("button", { type: "button", "aria-label": label, "data-repeats": true, onclick: () => step(change) }, sign);
  return [
    h("div", { class: "stepper" }, stepButton("−", t("till.fewer"), -1), amount, stepButton("+", t("till.more"), 1)),
    go,
    hint(t("till.othersLater")),
  ];
}

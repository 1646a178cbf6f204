// The page of one sale. Its frame is built once, so that no control loses the focus or moves under a finger.
import { Buttons } from "./buttons.js";
import { serverNow } from "./clock.js";
import { h, update } from "./dom.js";
import { count, money } from "./format.js";
import { alerts, face, knowsStock, ownStanding, sizeNames, smallPrint, stockLine, timeToPay } from "./sale-parts.js";
import { awaitsPayment, hasForfeited, isInLine, isLive, isOver, phaseOf, stepsOf } from "./standing.js";
import { t } from "./wording.js";

/** @typedef {import("./buttons.js").Button} Button */

export class SalePage {
  #visit;
  /** @type {Shop.Action | undefined} a step that cannot be taken back, and waits for a yes */
  #question;
  #face = h("div", { class: "face" });
  #stock = h("div", { class: "row stock" });
  #sizes = h("fieldset", { class: "sizes" });
  #quantity = h("select", { id: "quantity" });
  #quantityLabel = h("label", { for: "quantity" });
  #quantityRow = h("div", { class: "row quantity" }, this.#quantityLabel, this.#quantity);
  #buttons = new Buttons();
  #due = h("p", { class: "hint due" });
  #alerts = h("div", { role: "alert", class: "stack" });
  #standing = h("div", { role: "status", class: "stack" });
  #smallPrint = h("div", { class: "hint stack small-print" });
  #controls = h("div", {}, this.#stock, this.#sizes, this.#quantityRow, this.#buttons.element, this.#due);
  // Whatever comes and goes lies below the buttons.
  element = h("section", { class: "card ticket" },
    this.#face, h("div", { class: "counter" }, this.#controls, this.#alerts, this.#standing, this.#smallPrint));

  /** @param {import("./visit.js").Visit} visit */
  constructor(visit) {
    this.#visit = visit;
    this.#quantity.addEventListener("change", () => visit.chooseQuantity(Number(this.#quantity.value)));
    this.#sizes.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLInputElement) visit.chooseSize(target.value);
    });
  }

  draw() {
    const visit = this.#visit;
    const { offer } = visit;
    const now = serverNow();
    const { back } = stepsOf(visit, now);
    if (this.#question !== back) this.#question = undefined;
    this.#controls.hidden = !offer;
    update(this.#alerts,
      this.#question &&
        h("p", { class: "callout", "data-tone": "bad" }, t(back === "leave" ? "ask.leave" : "ask.cancel")),
      ...alerts(visit, now));
    if (!offer) {
      update(this.#face, h("h1", {}, t("loading")));
      return;
    }
    update(this.#face, ...face(offer, now));
    update(this.#stock, ...stockLine(visit, offer, now));
    this.#drawChoices(offer, now);
    this.#drawButtons(offer, now);
    update(this.#due, ...timeToPay(visit, now));
    update(this.#standing, ...ownStanding(visit, offer, now));
    update(this.#smallPrint, ...smallPrint(visit, offer));
    document.title = `${awaitsPayment(visit.order) ? `${t("title.pay")} · ` : ""}${offer.title} · seckill`;
  }

  /**
   * @param {Shop.Offer} offer
   * @param {number} now
   */
  #drawChoices(offer, now) {
    const visit = this.#visit;
    const { offers, order, entry } = visit;
    const held = isLive(order) ? order : isInLine(entry) && entry;
    this.#sizes.disabled = this.#quantity.disabled = Boolean(held || visit.pending);

    this.#sizes.hidden = offers.length < 2;
    const names = this.#sizes.hidden ? [] : sizeNames(offers);
    update(this.#sizes, h("legend", {}, t("size")), ...offers.map((size, index) => {
      const phase = phaseOf(size, now);
      const note = phase === "open" ? t("stock.left", { stock: count(size.stock) }) : t(`phase.${phase}`);
      return h("label", {}, h("input", { type: "radio", name: "size", value: size.id }),
        h("span", {}, h("strong", { dir: "auto" }, names[index]), " ",
          h("small", {}, knowsStock(visit) ? note : "–")));
    }));
    for (const radio of this.#sizes.querySelectorAll("input")) radio.checked = radio.value === visit.sale;

    const quantity = (held && held.quantity) || visit.quantity;
    const most = Math.max(offer.maxQuantity, quantity);
    this.#quantityRow.hidden = most < 2;
    update(this.#quantityLabel, t("quantity"));
    update(this.#quantity, ...Array.from({ length: most }, (_, index) =>
      h("option", { value: index + 1 }, `${index + 1} · ${money((index + 1) * offer.payValue)}`)));
    if (this.#quantity.value !== String(quantity)) this.#quantity.value = String(quantity);
  }

  /**
   * @param {Shop.Offer} offer
   * @param {number} now
   */
  #drawButtons(offer, now) {
    const visit = this.#visit;
    const { forward, back } = stepsOf(visit, now);
    /** @param {Shop.Action} [question] */
    const ask = (question) => {
      this.#question = question;
      this.draw();
    };

    if (visit.loginEnded) {
      this.#buttons.show({ name: "signIn", label: t("signIn"), press: () => visit.becomeAnotherBuyer() });
    } else if (back && this.#question) {
      const confirm = () => {
        this.#question = undefined;
        return visit.act(back);
      };
      this.#buttons.show(
        { name: "keep", label: t(back === "leave" ? "keep.place" : "keep.order"), press: () => ask() },
        { name: "confirm", label: t(back === "leave" ? "confirm.leave" : "confirm.cancel"), press: confirm });
    } else {
      // A place in a line is lost for good, and so is an order that the line or the sale's rule keeps from coming back.
      // A free order is already the buyer's own, so giving it back is asked about too.
      const isFinal = back === "leave" || !awaitsPayment(visit.order) || !offer.mayRebuy || offer.waitList;
      this.#buttons.show(
        forward ? this.#button(forward, offer, now) : { label: this.#whyNoStep(offer, now) },
        back && this.#button(back, offer, now, isFinal ? () => ask(back) : undefined));
    }
  }

  /**
   * @param {Shop.Action} action
   * @param {Shop.Offer} offer
   * @param {number} now
   * @param {() => unknown} press
   * @returns {Button}
   */
  #button(action, offer, now, press = () => this.#visit.act(action)) {
    const { pending, notBefore, order, entry } = this.#visit;
    if (pending?.action === action) return { name: action, label: t(`doing.${action}`), busy: true };
    const seconds = Math.ceil((notBefore - performance.now()) / 1000);
    if (seconds > 0) return { name: action, label: t("waitSeconds", { seconds }) };

    let label = t(`do.${action}`);
    if (action === "pay" && order?.payValue) label = t("do.payPrice", { price: money(order.payValue) });
    if (action === "enter" && phaseOf(offer, now) === "taking_entries") label = t("do.enterDraw");
    if (action === "leave" && entry?.state === "entered") label = t("do.leaveDraw");
    return { name: action, label, press: pending ? undefined : press };
  }

  /**
   * @param {Shop.Offer} offer
   * @param {number} now
   */
  #whyNoStep(offer, now) {
    const { order, entry } = this.#visit;
    const phase = phaseOf(offer, now);
    if (order && isLive(order)) return t(`state.${order.state}`);
    if (hasForfeited(this.#visit)) return t("forfeited");
    if (!isInLine(entry) || isOver(phase)) return t(`phase.${phase}`);
    return entry?.place ? t("place", { place: count(entry.place) }) : t("inDraw");
  }
}

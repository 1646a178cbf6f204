// The page of one sale. Its frame is built once, so that no control loses the focus or moves under a finger.
import { Buttons } from "./buttons.js";
import { serverNow } from "./clock.js";
import { h, update } from "./dom.js";
import { NOTHING, count, money } from "./format.js";
import { alerts, face, knowsStock, sizeNames, smallPrint, stockLine, timeToPay } from "./sale-parts.js";
import { ownStanding, placeOf } from "./slips.js";
import { hasForfeited, isInLine, isLive, isOver, mustPay, phaseOf, stepsOf } from "./standing.js";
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
    if (this.#question !== back || visit.underWay) this.#question = undefined;
    this.#controls.hidden = !offer;
    update(this.#alerts, ...alerts(visit, now));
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
    update(this.#smallPrint, ...smallPrint(visit, offer, now));
    document.title = `${mustPay(visit) ? `${t("title.pay")} · ` : ""}${offer.title} · seckill`;
  }

  /**
   * @param {Shop.Offer} offer
   * @param {number} now
   */
  #drawChoices(offer, now) {
    const visit = this.#visit;
    const { offers, order, entry } = visit;
    const held = isLive(order) ? order : isInLine(entry) && entry;
    this.#quantity.disabled = Boolean(held || visit.underWay);
    // With `maxUnits` a buyer may have an order of each size.
    this.#sizes.disabled = Boolean((held && !offer.maxUnits) || visit.underWay);

    this.#sizes.hidden = offers.length < 2;
    const names = this.#sizes.hidden ? [] : sizeNames(offers);
    update(this.#sizes, h("legend", {}, t("size")), ...offers.map((size, index) => {
      const phase = phaseOf(size, now);
      let note = phase === "open" ? t("stock.left", { stock: count(size.stock) }) : t(`phase.${phase}`);
      if (!knowsStock(visit)) note = NOTHING;
      const here = held && (isLive(order) ? "yours" : "waiting");
      const holding = size === offer ? here : visit.heldElsewhere.get(String(size.id));
      if (holding) note = t(`size.${holding}`);
      return h("label", {}, h("input", { type: "radio", name: "size", value: size.id }),
        h("span", {}, h("strong", { dir: "auto" }, names[index]), " ", h("small", {}, note)));
    }));
    for (const radio of this.#sizes.querySelectorAll("input")) radio.checked = radio.value === visit.sale;

    const quantity = (held && held.quantity) || visit.quantity;
    const most = Math.max(offer.maxQuantity, quantity);
    this.#quantityRow.hidden = most < 2;
    update(this.#quantityLabel, t("quantity"));
    // An order keeps the price at which it was won.
    const total = (/** @type {number} */ units) => (isLive(order) ? order?.payValue : units * offer.payValue);
    update(this.#quantity, ...(held ? [quantity] : Array.from({ length: most }, (_, index) => index + 1))
      .map((units) => h("option", { value: units }, `${units} · ${money(total(units))}`)));
    if (this.#quantity.value !== String(quantity)) this.#quantity.value = String(quantity);
  }

  /**
   * @param {Shop.Offer} offer
   * @param {number} now
   */
  #drawButtons(offer, now) {
    const visit = this.#visit;
    const { forward, back } = stepsOf(visit, now);
    /** @type {Button} */
    let main = { name: back || isLive(visit.order) ? "held" : undefined, label: this.#whyNoStep(offer, now) };
    if (forward && forward !== "pay") main = this.#button(forward, offer, now);
    if (visit.loginEnded) main = { name: "signIn", label: t("signIn"), press: () => visit.becomeAnotherBuyer() };
    const pay = forward === "pay" ? this.#button(forward, offer, now) : undefined;
    this.#buttons.show({ main, pay, ...(back && this.#wayBack(back, offer, now)) });
  }

  /**
   * An order or a place that is given up may go to somebody else at once, so the page asks first.
   * @param {"cancel" | "leave"} action
   * @param {Shop.Offer} offer
   * @param {number} now
   */
  #wayBack(action, offer, now) {
    /** @param {Shop.Action} [question] */
    const ask = (question) => {
      this.#question = question;
      this.draw();
    };
    const confirm = () => {
      this.#question = undefined;
      return this.#visit.act(action);
    };
    if (!this.#question) return { back: this.#button(action, offer, now, () => ask(action)) };
    return {
      back: { name: "keep", label: t(`keep.${action}`), press: () => ask() },
      question: t(`ask.${action}`, { order: this.#visit.order?.orderId ?? "" }),
      confirm: { name: action, label: t(`confirm.${action}`), press: confirm },
    };
  }

  /**
   * @param {Shop.Action} action
   * @param {Shop.Offer} offer
   * @param {number} now
   * @param {() => unknown} press
   * @returns {Button}
   */
  #button(action, offer, now, press = () => this.#visit.act(action)) {
    const { pending, underWay, notBefore, order, entry } = this.#visit;
    if (underWay?.action === action) {
      return { name: action, label: t(pending ? `doing.${action}` : "doing.check"), busy: true };
    }
    const seconds = Math.ceil((notBefore - performance.now()) / 1000);
    if (seconds > 0) return { name: action, label: t("waitSeconds", { seconds }) };

    let label = t(`do.${action}`, { price: money(order?.payValue) });
    if (action === "enter" && phaseOf(offer, now) === "taking_entries") label = t("do.enterDraw");
    if (action === "leave" && entry?.state === "entered") label = t("do.leaveDraw");
    return { name: action, label, press: underWay ? undefined : press };
  }

  /**
   * @param {Shop.Offer} offer
   * @param {number} now
   */
  #whyNoStep(offer, now) {
    const { order, entry } = this.#visit;
    const phase = phaseOf(offer, now);
    if (order && isLive(order)) return t(`state.${order.state}`);
    if (isOver(phase)) return t(`phase.${phase}`);
    if (hasForfeited(this.#visit)) return t("forfeited");
    if (!isInLine(entry)) return t(`phase.${phase}`);
    return entry?.place ? t("place", { place: placeOf(this.#visit) }) : t("inDraw");
  }
}

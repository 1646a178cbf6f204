// Calling a sale or a whole campaign off.
import { getCampaign, getSale } from "./api.js";
import { callOffCampaign, callOffSale } from "./changes.js";
import { confirmStep } from "./dialogs.js";
import { h } from "./dom.js";
import { follow } from "./feed.js";
import { field } from "./form.js";
import { currencyKnown, money } from "./format.js";
import { rest } from "./presses.js";
import { stepOf, t } from "./words.js";

/**
 * The amount is live, since selling goes on while the operator thinks.
 * @param {"sale" | "campaign"} subject
 * @param {Id} id
 * @param {Takings} takings as just read
 * @param {() => unknown} refresh
 */
export async function confirmCallOff(subject, id, takings, refresh) {
  await currencyKnown;
  /** @type {number | undefined} */
  let taken;
  const consequence = h("p", { class: "wide" });
  /** @param {number} [value] */
  function show(value) {
    // Resting at each new amount would block the button for as long as a busy sale lasts.
    const send = consequence.closest("form")?.querySelector(".primary");
    if (send && Boolean(value) !== Boolean(taken)) rest(send);
    taken = value;
    consequence.textContent =
      t(taken === undefined ? "callOff.moneyUnknown" : "callOff.money", { amount: money(taken) });
    consequence.dispatchEvent(new Event("input", { bubbles: true })); // The form words its button anew.
  }
  show(takings.netValue);
  const open = new AbortController();
  follow({
    load: async () => (await (subject === "sale" ? getSale(id) : getCampaign(String(id)))).takings.netValue,
    show,
    blank: () => show(),
    needs: "mysql",
    signal: open.signal,
  });

  const callOff = subject === "sale" ? callOffSale : callOffCampaign;
  void confirmStep({
    about: stepOf(subject, id, t("callOff")),
    action: () => (taken ? t("callOff.withMoney", { amount: money(taken) }) : t("callOff.forGood")),
    effects: [t("callOff.effect")],
    fields: [consequence, field(t("reason"), h("input", { name: "reason" }), { hint: t("optional"), wide: true })],
  }, async (entries) => {
    await callOff({ id: String(id), reason: entries.text("reason") || undefined });
    void refresh();
  }).then(() => open.abort());
}

// Calling a sale or a whole campaign off.
import { getCampaign, getSale } from "./api.js";
import { callOffCampaign, callOffSale } from "./changes.js";
import { confirmStep } from "./dialogs.js";
import { h } from "./dom.js";
import { follow } from "./feed.js";
import { field } from "./form.js";
import { currencyKnown, money } from "./format.js";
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
    taken = value;
    consequence.textContent = t("callOff.money", { amount: money(taken) });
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
    action: () => (taken === 0 ? t("callOff.forGood") : t("callOff.withMoney", { amount: money(taken) })),
    effects: [t("callOff.effect")],
    fields: [consequence, field(t("reason"), h("input", { name: "reason" }), { hint: t("optional"), wide: true })],
  }, async (entries) => {
    await callOff({ id: String(id), reason: entries.text("reason") || undefined });
    void refresh();
  }).then(() => open.abort());
}

// Calling a sale or a whole campaign off.
import { callOffCampaign, callOffSale } from "./changes.js";
import { confirmStep } from "./dialogs.js";
import { h } from "./dom.js";
import { field } from "./form.js";
import { currencyKnown, money } from "./format.js";
import { stepOf, t } from "./words.js";

/**
 * @param {"sale" | "campaign"} subject
 * @param {Id} id
 * @param {Takings} takings as just read
 * @param {() => unknown} refresh
 */
export async function confirmCallOff(subject, id, { netValue }, refresh) {
  await currencyKnown;
  const amount = money(netValue);
  const callOff = subject === "sale" ? callOffSale : callOffCampaign;
  void confirmStep({
    about: stepOf(subject, id, t("callOff")),
    action: netValue > 0 ? t("callOff.withMoney", { amount }) : t("callOff.forGood"),
    effects: [t("callOff.effect"), t("callOff.money", { amount })],
    fields: [field(t("reason"), h("input", { name: "reason" }), { hint: t("optional"), wide: true })],
  }, async (entries) => {
    await callOff({ id: String(id), reason: entries.text("reason") || undefined });
    void refresh();
  });
}

// The demo's tools below a sale: a crowd, and a new buyer.
import { sendCrowd } from "./crowd.js";
import { h, update } from "./dom.js";
import { count } from "./format.js";
import { failureOf } from "./rehearsal.js";
import { outcomeText, t } from "./rehearsal-words.js";

const SIZES = [100, 1000, 2000];

/**
 * @param {import("./visit.js").Visit} visit
 * @returns {{element: HTMLElement, draw: () => void}}
 */
export function crowdCard(visit) {
  /** @type {import("./crowd.js").Progress | undefined} */
  let crowd;
  let crowdsSale = "";
  let sending = false;
  let failed = false;

  const heading = h("div");
  const size = h("select", {}, ...SIZES.map((value) => h("option", { value, selected: value === 1000 })));
  const send = h("button", { onclick: start });
  const results = h("div", { class: "stack" });
  const newBuyer = h("button", { onclick: () => visit.becomeAnotherBuyer() });
  const element = h("section", { class: "card panel" },
    heading, h("div", { class: "row fill" }, size, send), results, newBuyer);

  async function start() {
    const { offer } = visit;
    if (sending || !offer) return;
    const progress = { size: Number(size.value), done: 0, outcomes: {} };
    [crowd, crowdsSale, sending, failed] = [progress, visit.sale, true, false];
    failed = Boolean(await failureOf(() => sendCrowd(offer, progress)));
    sending = false;
    visit.refresh();
  }

  function draw() {
    element.hidden = !visit.offer;
    results.hidden = crowdsSale !== visit.sale;
    update(heading, h("h2", {}, t("crowd")), h("p", { class: "hint" }, t("crowd.hint"), " ", t("onlyDemoSales")));
    size.ariaLabel = t("crowd.size");
    for (const option of size.options) update(option, t("crowd.buyers", { size: count(Number(option.value)) }));
    update(send, t(sending ? "crowd.sending" : "crowd.send"));
    send.ariaDisabled = sending ? "true" : null;
    update(results,
      crowd && h("progress", { max: crowd.size, value: crowd.done, "aria-label": t("crowd.progress") }),
      crowd && h("ul", { class: "legend" }, ...Object.entries(crowd.outcomes).map(([outcome, times]) =>
        h("li", { class: "dot", "data-tone": outcome }, outcomeText(outcome), " ", h("strong", {}, count(times))))),
      failed && h("p", { class: "callout", "data-tone": "warn", role: "alert" }, t("failed")));
    update(newBuyer, t("switchBuyer"));
  }

  return { element, draw };
}

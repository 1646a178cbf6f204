// What every screen says about the service: a store that is down, a hold, and figures that are stale.
import { getStatus } from "./api.js";
import { h, update } from "./dom.js";
import { explain } from "./failures.js";
import { follow, following, freshness, staleFeed } from "./feed.js";
import { count, moment } from "./format.js";
import { may } from "./session.js";
import { STORES, isDown, noteStatus, serviceStatus } from "./status.js";
import { t } from "./words.js";

export const pulse = h("span", { class: "pulse" });
export const notices = h("div", { class: "notices", role: "alert" });

/** @param {AbortSignal} signal */
export function watchService(signal) {
  follow({
    load: getStatus,
    show: noteStatus,
    blank: () => noteStatus({}),
    patience: 8000, // It waits for each silent store in turn.
    signal,
  });
}

function storeNotices() {
  const down = STORES.filter(isDown);
  // Without Redis nothing sells, so what the other two would say of selling is not true.
  return down.map((store) => h("p", { "data-tone": store === "redis" ? "bad" : "warn" },
    h("strong", {}, t(`down.${store}`)), " ", (store === "redis" || !isDown("redis")) && t(`down.${store}Effect`)));
}

function lossNotice() {
  const { loss } = serviceStatus();
  return loss && h("p", { "data-tone": "bad" }, h("strong", {}, t(`notice.${loss}`)), " ",
    t(`notice.${loss}Effect`), " ", h("a", { href: "#/recovery" }, t("notice.recovery")));
}

function stuckNotice() {
  const { setAside } = serviceStatus();
  return Boolean(setAside) && h("p", { "data-tone": "warn" }, t("notice.setAside", { count: count(setAside) }), " ",
    h("a", { href: "#/service" }, t("notice.see")));
}

function strayNotice() {
  const { strayPayments } = serviceStatus();
  return Boolean(strayPayments) && h("p", { "data-tone": "warn" }, t("notice.strays", { count: count(strayPayments) }),
    " ", h("a", { href: "#/strays" }, t("notice.seeStrays")));
}

/** @param {import("./feed.js").Feed} feed */
function staleNotice({ updated, failure }) {
  const { loss } = serviceStatus();
  if (!failure || isDown("mysql") || isDown("redis") || (loss && failure.code === "busy")) return undefined;
  return h("p", { "data-tone": "warn" },
    h("strong", {}, updated ? t("feed.since", { time: moment(updated) }) : t("feed.never")), " ",
    explain(failure), " ", t("feed.retrying"));
}

function draw() {
  if (!following() || !may("read")) return [pulse, notices].forEach((element) => update(element));
  const [stale, { redis, loss }] = [staleFeed(), serviceStatus()];
  const state = STORES.some(isDown) ? "outage" : loss ? "loss" : stale ? "stale" : redis ? "live" : "connecting";
  pulse.dataset.tone = { outage: "bad", loss: "bad", stale: "warn", live: "good", connecting: "plain" }[state];
  update(pulse, h("span", {}, t(`feed.${state}`)));
  update(notices, lossNotice(), ...storeNotices(), stuckNotice(), strayNotice(), stale && staleNotice(stale));
}

freshness.addEventListener("change", draw);

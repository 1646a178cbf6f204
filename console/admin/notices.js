// What every screen says about the service: a store that is down, a hold, and figures that are stale.
import { getStatus } from "./api.js";
import { h, update } from "./dom.js";
import { explain } from "./failures.js";
import { follow, following, freshness, staleFeed } from "./feed.js";
import { clock, count } from "./format.js";
import { STORES, isDown, noteStatus, serviceStatus } from "./status.js";
import { t } from "./words.js";

export const pulse = h("span", { class: "pulse" });
export const notices = h("div", { class: "notices", role: "alert" });

/** @param {AbortSignal} signal */
export function watchService(signal) {
  follow({
    load: getStatus,
    show(status) {
      const scopes = status.scopes.includes("orders") ? [...status.scopes, "redeem"] : status.scopes;
      document.body.dataset.lacks = ["redeem", "orders", "sales"].filter((scope) => !scopes.includes(scope)).join(" ");
      noteStatus(status);
    },
    failed: () => noteStatus({}),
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

/** @param {import("./feed.js").Feed} feed */
function staleNotice({ updated, failure }) {
  const explained = isDown("mysql") || isDown("redis");
  if (explained && !updated) return undefined;
  return h("p", { "data-tone": "warn" },
    h("strong", {}, updated ? t("feed.since", { time: clock(updated) }) : t("feed.never")), " ",
    !explained && `${failure ? explain(failure) : t("feed.slow")} `, t("feed.retrying"));
}

function draw() {
  if (!following()) return [pulse, notices].forEach((element) => update(element));
  const stale = staleFeed();
  const known = serviceStatus().redis !== undefined;
  const state = STORES.some(isDown) ? "outage" : stale ? "stale" : known ? "live" : "connecting";
  pulse.dataset.tone = { outage: "bad", stale: "warn", live: "good", connecting: "plain" }[state];
  update(pulse, h("span", {}, t(`feed.${state}`)));
  update(notices, lossNotice(), ...storeNotices(), stuckNotice(), stale && staleNotice(stale));
}

freshness.addEventListener("change", draw);

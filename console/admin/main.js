// The frame around the pages, and the way from an address to a page.
import { session, signOut, signedIn } from "./api.js";
import { h, update } from "./dom.js";
import { following, freshness, staleFeed } from "./feed.js";
import { clock } from "./format.js";
import { languageButton } from "./language.js";
import { orderPage } from "./order.js";
import { ordersPage } from "./orders.js";
import { newSalePage } from "./sale-form.js";
import { salePage } from "./sale.js";
import { salesPage } from "./sales.js";
import { signInPage } from "./sign-in.js";
import { missing, toasts } from "./widgets.js";
import { explain, t } from "./words.js";

/** @type {[RegExp, (visit: Visit) => HTMLElement][]} */
const ROUTES = [
  [/^(?:\/sales)?\/?$/, salesPage],
  [/^\/sales\/new$/, newSalePage],
  [/^\/sales\/(\d+)$/, salePage],
  [/^\/orders$/, ordersPage],
  [/^\/orders\/(\d+)$/, orderPage],
];

const bar = h("header", { class: "bar" });
const pulse = h("span", { class: "pulse" });
const notice = h("div", { class: "stale-notice", role: "alert" });
const main = h("main", { tabindex: -1 });
let visit = new AbortController();

function draw() {
  visit.abort();
  visit = new AbortController();
  document.querySelector("dialog")?.close();
  document.title = "seckill";
  const [path = "", query] = location.hash.slice(1).split("?");
  drawBar(path.startsWith("/orders"));
  main.replaceChildren(signedIn() ? page(path, new URLSearchParams(query)) : signInPage());
}

/**
 * @param {string} path
 * @param {URLSearchParams} query
 */
function page(path, query) {
  for (const [pattern, open] of ROUTES) {
    const match = pattern.exec(path);
    if (match) return open({ id: match[1] ?? "", query, signal: visit.signal });
  }
  return missing(t("page.missing"));
}

/** @param {boolean} inOrders */
function drawBar(inOrders) {
  bar.replaceChildren(h("div", {},
    h("a", { class: "brand", href: "#/", "aria-label": "seckill" },
      h("img", { src: "logo.svg", alt: "" }), h("span", {}, "seckill")),
    signedIn() && h("nav", {},
      h("a", { href: "#/", "aria-current": !inOrders && "page" }, t("sales")),
      h("a", { href: "#/orders", "aria-current": inOrders && "page" }, t("orders"))),
    pulse,
    languageButton(redrawKeepingInput),
    signedIn() && h("button", { class: "quiet", onclick: signOut }, t("signOut"))));
}

function redrawKeepingInput() {
  const controls = () => [...main.querySelectorAll("form")].flatMap((form) => [...form.elements]);
  const typed = controls().map((control) => ("value" in control ? control.value : undefined));
  draw();
  controls().forEach((control, index) => Object.assign(control, { value: typed[index] }));
}

function navigate() {
  draw();
  scrollTo(0, 0);
  const first = main.querySelector("[autofocus]");
  (first instanceof HTMLElement ? first : main).focus({ preventScroll: true });
}

function showFreshness() {
  const stale = staleFeed();
  document.body.classList.toggle("stale", Boolean(stale));
  pulse.dataset.tone = stale ? "warn" : "good";
  update(pulse, following() && h("span", {}, t(stale ? "feed.stale" : "feed.live")));
  update(notice, stale && h("p", {},
    h("strong", {}, stale.updated ? t("feed.since", { time: clock(stale.updated) }) : t("feed.never")), " ",
    stale.failure ? explain(stale.failure) : t("feed.slow"), " ", t("feed.retrying")));
}

document.body.append(h("div", { class: "top" }, bar, notice), main, toasts);
addEventListener("hashchange", navigate);
session.addEventListener("change", navigate);
freshness.addEventListener("change", showFreshness);
navigate();

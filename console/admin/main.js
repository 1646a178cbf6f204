// The frame around the pages, and the way from an address to a page.
import { abandonReads } from "./api.js";
import { attemptNews, watchAttempts } from "./attempts.js";
import { buyerPage } from "./buyer.js";
import { campaignPage } from "./campaign.js";
import { h } from "./dom.js";
import { useCurrency } from "./format.js";
import { importPage } from "./import.js";
import { languageButton } from "./language.js";
import { linePage } from "./line.js";
import { logPage } from "./log.js";
import { notices, pulse, watchService } from "./notices.js";
import { orderPage } from "./order.js";
import { ordersPage } from "./orders.js";
import { recoveryPage } from "./recovery.js";
import { newSalePage } from "./sale-form.js";
import { salePage } from "./sale.js";
import { salesPage } from "./sales.js";
import { servicePage } from "./service.js";
import { may, scopes, session, signOut, signedIn } from "./session.js";
import { signInPage } from "./sign-in.js";
import { serviceStatus, statusNews } from "./status.js";
import { straysPage } from "./strays.js";
import { takingsPage } from "./takings.js";
import { tillPage } from "./till.js";
import { rewordToasts, toasts } from "./toasts.js";
import { missing } from "./widgets.js";
import { t } from "./words.js";

const SECTIONS = /** @type {const} */ (["sales", "orders", "takings", "till", "log", "service"]);

/** @type {[RegExp, (typeof SECTIONS)[number], Scope, (visit: Visit) => HTMLElement][]} */
const ROUTES = [
  [/^(?:\/sales)?\/?$/, "sales", "read", salesPage],
  [/^\/sales\/new$/, "sales", "sales", newSalePage],
  [/^\/sales\/import$/, "sales", "sales", importPage],
  [/^\/sales\/(\d+)$/, "sales", "read", salePage],
  [/^\/sales\/(\d+)\/line$/, "sales", "read", linePage],
  [/^\/campaign$/, "sales", "read", campaignPage],
  [/^\/orders$/, "orders", "read", ordersPage],
  [/^\/orders\/(\d+)$/, "orders", "read", orderPage],
  [/^\/buyer$/, "orders", "read", buyerPage],
  [/^\/takings$/, "takings", "read", takingsPage],
  [/^\/strays$/, "takings", "read", straysPage],
  [/^\/till$/, "till", "redeem", tillPage],
  [/^\/log$/, "log", "read", logPage],
  [/^\/service$/, "service", "read", servicePage],
  [/^\/recovery$/, "service", "read", recoveryPage],
];

const bar = h("header", { class: "bar" });
const main = h("main", { tabindex: -1 });
let visit = new AbortController();
let watch = new AbortController();

/**
 * How far each address was scrolled when it was left.
 * @type {Map<string, number>}
 */
const scrolled = new Map();

/** @param {string} hash */
const pathOf = (hash) => hash.slice(1).split("?")[0] ?? "";

function draw() {
  visit.abort();
  visit = new AbortController();
  abandonReads();
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  document.title = "seckill";
  rewordToasts();
  document.body.dataset.may = scopes();
  const query = new URLSearchParams(location.hash.slice(`#${pathOf(location.hash)}`.length));
  const path = may("read") ? pathOf(location.hash) : "/till";
  const route = ROUTES.find(([pattern]) => pattern.test(path));
  drawBar(route?.[1]);
  main.replaceChildren(signedIn() ? openPage(route, path, query) : signInPage());
}

/**
 * @param {(typeof ROUTES)[number] | undefined} route
 * @param {string} path
 * @param {URLSearchParams} query
 */
function openPage(route, path, query) {
  if (!route) return missing(t("page.missing"));
  const [pattern, , scope, open] = route;
  if (!may(scope)) return missing(t("page.forbidden", { scope }));
  return open({ id: pattern.exec(path)?.[1] ?? "", query, signal: visit.signal });
}

/** @param {string} [current] */
function drawBar(current) {
  const offered = SECTIONS.filter((section) => may(section === "till" ? "redeem" : "read"));
  bar.replaceChildren(h("div", {},
    h("a", { class: "brand", href: "#/" }, h("img", { src: "logo.svg", alt: "" }), "seckill"),
    offered.length > 1 && h("nav", {}, ...offered.map((section) =>
      h("a", { href: `#/${section}`, "aria-current": section === current && "page" }, t(section)))),
    pulse,
    languageButton(draw),
    signedIn() && h("button", { class: "quiet", onclick: leave }, t("signOut"))));
}

function leave() {
  signOut({ byService: false });
  toasts.replaceChildren();
}

/** @param {number} top where to scroll to, once the page has grown that far */
function navigate(top = 0) {
  draw();
  scrollTo(0, 0);
  const first = main.querySelector("[autofocus]");
  (first instanceof HTMLElement ? first : main).focus({ preventScroll: true });
  if (!top) return;
  const growth = new ResizeObserver(() => {
    scrollTo(0, top);
    if (scrollY >= top - 1) growth.disconnect();
  });
  growth.observe(main);
  visit.signal.addEventListener("abort", () => growth.disconnect());
}

function start() {
  watch.abort();
  watch = new AbortController();
  if (may("read")) watchService(watch.signal);
  navigate();
}

function followCurrency() {
  const { currency, currencyDigits } = serviceStatus();
  if (currency && useCurrency(currency, currencyDigits)) draw();
}

/** @param {HashChangeEvent} event */
function onHashChange({ oldURL }) {
  const left = new URL(oldURL).hash;
  scrolled.set(left, scrollY);
  navigate(pathOf(left) === pathOf(location.hash) ? 0 : scrolled.get(location.hash));
}

/**
 * The second half of a double click was meant for the button that took the first, which may be gone by now.
 * @param {MouseEvent} event
 */
function ignoreSecondClick(event) {
  const control = event.target instanceof Element && event.target.closest("button:not([data-repeats])");
  if (event.detail < 2 || !control) return;
  event.preventDefault();
  event.stopPropagation();
}

history.scrollRestoration = "manual";
document.body.append(h("div", { class: "top" }, bar, notices), main, toasts);
addEventListener("click", ignoreSecondClick, { capture: true });
addEventListener("hashchange", onHashChange);
session.addEventListener("change", start);
statusNews.addEventListener("change", followCurrency);
attemptNews.addEventListener("spent", () => navigate(scrollY));
start();
void watchAttempts();

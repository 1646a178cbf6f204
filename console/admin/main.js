// The frame around the pages, and the way from an address to a page.
import { abandonReads, session, signOut, signedIn } from "./api.js";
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
import { signInPage } from "./sign-in.js";
import { serviceStatus, statusNews } from "./status.js";
import { missing, toasts } from "./widgets.js";
import { t } from "./words.js";

const SECTIONS = /** @type {const} */ (["sales", "orders", "log", "service"]);

/** @type {[RegExp, (typeof SECTIONS)[number], (visit: Visit) => HTMLElement][]} */
const ROUTES = [
  [/^(?:\/sales)?\/?$/, "sales", salesPage],
  [/^\/sales\/new$/, "sales", newSalePage],
  [/^\/sales\/import$/, "sales", importPage],
  [/^\/sales\/(\d+)$/, "sales", salePage],
  [/^\/sales\/(\d+)\/line$/, "sales", linePage],
  [/^\/campaign$/, "sales", campaignPage],
  [/^\/orders$/, "orders", ordersPage],
  [/^\/orders\/(\d+)$/, "orders", orderPage],
  [/^\/log$/, "log", logPage],
  [/^\/service$/, "service", servicePage],
  [/^\/recovery$/, "service", recoveryPage],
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
  const path = pathOf(location.hash);
  const query = new URLSearchParams(location.hash.slice(`#${path}`.length));
  const [pattern, section, open = () => missing(t("page.missing"))] = ROUTES.find(([each]) => each.test(path)) ?? [];
  drawBar(section);
  const id = pattern?.exec(path)?.[1] ?? "";
  main.replaceChildren(signedIn() ? open({ id, query, signal: visit.signal }) : signInPage());
}

/** @param {string} [current] */
function drawBar(current) {
  bar.replaceChildren(h("div", {},
    h("a", { class: "brand", href: "#/" }, h("img", { src: "logo.svg", alt: "" }), "seckill"),
    signedIn() && h("nav", {}, ...SECTIONS.map((section) =>
      h("a", { href: `#/${section}`, "aria-current": section === current && "page" }, t(section)))),
    pulse,
    languageButton(draw),
    signedIn() && h("button", { class: "quiet", onclick: leave }, t("signOut"))));
}

/** The next person at this tab gets none of the drafts. */
function leave() {
  signOut();
  sessionStorage.clear();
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
  if (signedIn()) watchService(watch.signal);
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
  if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}

history.scrollRestoration = "manual";
document.body.append(h("div", { class: "top" }, bar, notices), main, toasts);
addEventListener("click", ignoreSecondClick, { capture: true });
addEventListener("hashchange", onHashChange);
session.addEventListener("change", start);
statusNews.addEventListener("change", followCurrency);
start();

// Puts the demo together: the page of the sale that the address names, or else the first page.
//
// To build a shop's page from this one, keep visit.js and sale-page.js with what they import, and replace login.js
// and `pay` in buyer.js. The crowd, the contest and the first page are only for the demo.
import { crowdCard } from "./crowd-card.js";
import { h, update } from "./dom.js";
import { parseId } from "./format.js";
import { languageButton } from "./language.js";
import { t } from "./rehearsal-words.js";
import { SalePage } from "./sale-page.js";
import { startPage } from "./start-page.js";
import { Visit } from "./visit.js";

const asked = new URLSearchParams(location.search).get("sale") ?? "";
const sale = parseId(asked);
const visit = sale ? new Visit(sale, draw) : undefined;
const salePage = visit ? [new SalePage(visit), crowdCard(visit)] : [];
const firstPage = [startPage(asked.slice(0, 40))];
const tagline = h("small");
const links = h("div", { class: "links" });
// The logo is made once, because each new image may ask the service for its file again.
const header = h("header", { class: "bar" }, h("div", {},
  h("a", { class: "brand", href: "./" }, h("img", { src: "logo.svg", alt: "" }), "seckill", tagline), links));
const main = h("main");
let shownSale = sale;

function draw() {
  const showsSale = visit && !visit.missing;
  if (showsSale && visit.sale !== shownSale) {
    shownSale = visit.sale;
    history.replaceState(null, "", `?sale=${visit.sale}`);
  }
  update(tagline, t("demo"));
  update(links,
    h("a", { href: showsSale ? `../console/#/sales/${visit.sale}` : "../console/", target: "_blank" }, t("console")),
    languageButton(draw));

  const parts = showsSale ? salePage : firstPage;
  document.body.classList.toggle("wide", !showsSale);
  if (main.firstChild !== parts[0]?.element) main.replaceChildren(...parts.map(({ element }) => element));
  for (const part of parts) part.draw();
}

document.body.append(header, main);
setInterval(draw, 200);
draw();
visit?.start();

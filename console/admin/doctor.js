// What `doctor` finds.
import { runDoctor } from "./api.js";
import { h, update } from "./dom.js";
import { count } from "./format.js";
import { badge, button, callout, hint, loose, section, table } from "./widgets.js";
import { t } from "./words.js";

export function doctorSection() {
  const content = h("div", { class: "stack" }, hint(t("doctor.hint")));
  const run = async () => update(content, ...findingsView(await runDoctor()));
  return section(t("doctor"), content, button(t("doctor.run"), run, { "data-scope": "sales" }));
}

/** @param {Finding[]} findings */
function findingsView(findings) {
  const [problems = [], unknown = [], fine = []] = ["problem", "unknown", "ok"].map((wanted) =>
    findings.filter(({ level }) => level === wanted));
  return [
    problems.length
      ? callout("bad", t("doctor.problems", { count: count(problems.length) }))
      : callout("good", t("doctor.fine")),
    problems.length + unknown.length > 0 && findingTable([...problems, ...unknown]),
    h("details", {}, h("summary", {}, t("doctor.passed", { count: count(fine.length) })), findingTable(fine)),
  ];
}

/** @param {Finding[]} findings */
function findingTable(findings) {
  return table(findings, [
    { label: t("doctor.check"), cell: ({ server, check }) => h("span", {}, check, " ", h("small", {}, server)) },
    { label: t("state"), cell: ({ level }) => badge(level) },
    {
      label: t("doctor.found"),
      cell: ({ found, promise = "", change, faster }) => h("div", {}, loose(found),
        change && h("strong", { class: "loose" }, t("doctor.advice", { promise, change })),
        faster && h("small", { class: "loose" }, t("doctor.faster", { faster }))),
    },
  ]);
}

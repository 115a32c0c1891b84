// What `doctor` checked and what is left to do, and how two machines differ.
import { byId, element, pill } from "./dom.js";
import { fixView, toneOf } from "./findings.js";

const titled = (title, body) => [element("div.heading", null, element("h2", null, title)), body];

function checkView(check) {
  return element(
    "li",
    null,
    pill(toneOf(check.status), check.status),
    element("span", null, check.title),
    element("span.faint", null, check.detail),
  );
}

export function showChecks(checks, steps) {
  const sections = [...new Set(checks.map((check) => check.section))];
  for (const section of sections) {
    const list = element(
      "ul.card.checks",
      null,
      checks.filter((check) => check.section === section).map(checkView),
    );
    byId("before").append(...(sections.length > 1 ? titled(section, list) : [list]));
  }
  if (steps.length === 0) return;
  const items = steps.map((step) => element("li", null, fixView(step)));
  byId("after").append(...titled("What is left, in order", element("ol.card.todo", null, items)));
}

export function showDifferences({ good, bad, rows }) {
  const cell = (text) => element("td", null, element("code", null, text));
  const head = ["", good, bad].map((text) => element("th", { scope: "col" }, text));
  const body = rows.map((row) =>
    element(
      `tr.${row.at_fault ? "bad" : ""}`,
      null,
      element("th", { scope: "row" }, row.name),
      cell(row.good),
      cell(row.bad),
    ),
  );
  const table = element("table", null, element("tr", null, head), body);
  if (rows.length > 0) byId("after").append(...titled("What differs", element("div.card", null, table)));
}

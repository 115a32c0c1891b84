// The verdict and the findings.
import { appendInLots, byId, copyable, count, element, fact, link, pill } from "./dom.js";

const TONES = { bad: "fails error problem", warn: "unknown warning", good: "loads ok" };
export const toneOf = (word) =>
  Object.keys(TONES).find((tone) => TONES[tone].split(" ").includes(word)) ?? "";
const SIGNS = { loads: "\u2713", fails: "!", unknown: "?" };
const looksLikePath = (text) => /^([A-Za-z]:\\|\\\\|\/)/.test(text);

export function showVerdict(report) {
  byId("command").textContent = report.command;
  byId("verdict").textContent = SIGNS[report.verdict] ?? "";
  byId("verdict").className = `pill ${toneOf(report.verdict)}`;
  for (const [label, text] of report.context) byId("context").append(element("div", null, fact(label, text)));
}

export function fixView(fix) {
  return element(
    "div.fix",
    null,
    element(
      "p",
      null,
      fix.summary,
      fix.verified === "model" && pill("good", "checked by simulation"),
      fix.verified === "run" && pill("good", "checked by a run"),
    ),
    fix.command && copyable(fix.command, fix.powershell && "cmd"),
    fix.powershell && copyable(fix.powershell, "PowerShell"),
    fix.offer && fixView(fix.offer),
  );
}

// Names that stand for a module of the graph lead to it.
function chainView(finding, reveal) {
  const names = [...finding.needed_by, finding.subject];
  const ids = finding.chain;
  const step = (name, index) =>
    ids.length === names.length ? link(name, () => reveal(ids[index])) : element("span", null, name);
  return element("span.chain", null, names.map(step));
}

export function evidenceView([label, text], index, all) {
  const repeats = index > 0 && all[index - 1][0] === label;
  return fact(repeats ? "" : label, looksLikePath(text) ? element("code", null, text) : text);
}

function findingView(finding, explanation, reveal) {
  const tone = toneOf(finding.severity);
  return element(
    `article.card.finding.${tone}`,
    null,
    element(
      "header",
      null,
      pill(tone, finding.severity),
      element("h3", null, finding.message),
      element("code", null, finding.code),
    ),
    element(
      "dl.facts",
      null,
      fact("needed by", finding.needed_by.length > 0 && chainView(finding, reveal)),
      finding.evidence.map(evidenceView),
      fact("fix", finding.fixes.length > 0 && finding.fixes.map(fixView), "cure"),
    ),
    explanation &&
      element("details", null, element("summary", null, "What this means"), element("p", null, explanation)),
  );
}

export function showFindings(report, reveal) {
  const view = (finding) => findingView(finding, report.explanations[finding.code], reveal);
  const notes = report.findings.filter((finding) => finding.severity === "note");
  const faults = report.findings.filter((finding) => finding.severity !== "note");
  appendInLots(byId("findings"), faults, 10, view);
  if (notes.length === 0) return;
  const summary = element("summary.faint", null, count(notes.length, "note"));
  byId("findings").append(
    appendInLots(element("details.notes", { open: faults.length === 0 }, summary), notes, 10, view),
  );
}

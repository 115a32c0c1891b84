// All about the selected module.
import { appendInLots, byId, count, element, fact, link, pill } from "./dom.js";
import { evidenceView } from "./findings.js";
import { linesOf } from "./model.js";

/** A section whose contents are made when it is first opened. */
function section(selector, title, isOpen, fill) {
  const view = element(selector, null, element("summary", null, title));
  const fillOnce = () => view.open && view.children.length === 1 && view.append(fill());
  view.addEventListener("toggle", fillOnce);
  view.open = isOpen;
  fillOnce();
  return view;
}

function part(title, size, isOpen, fill) {
  const heading = [title, element("span.faint", null, size.toLocaleString("en"))];
  return size > 0 && section("details", heading, isOpen, fill);
}

const holds = (text, query) => Boolean(query) && (text ?? "").toLowerCase().includes(query);

// Those that are missing or searched for come first. A page has room for only so many names.
function symbolsView(text, total, missingText, query) {
  const missing = new Set(linesOf(missingText));
  const names = [...new Set([...missing, ...linesOf(text)])];
  const stands = (name) => missing.has(name) || holds(name, query);
  const line = (name) =>
    missing.has(name)
      ? element("div.bad", null, element("code", null, name), " is missing")
      : element("div", null, element("code", null, holds(name, query) ? element("mark", null, name) : name));
  const ordered = [...names.filter(stands), ...names.filter((name) => !stands(name))];
  const view = appendInLots(element("div.symbols"), ordered, 200, line);
  if (total > linesOf(text).length)
    view.append(
      element("p.faint", null, `Not all ${total.toLocaleString("en")} fit on this page: see dllwhy info -v.`),
    );
  return view;
}

function stepView([path, place, outcome, tone], index) {
  return element(
    "li",
    null,
    element("span.faint", null, index + 1),
    element("span", null, element("code", null, path), element("small", null, place)),
    pill(tone, outcome),
  );
}

function importView(edge, select, query) {
  const notes = [edge.wanted > 0 && count(edge.wanted, "function"), edge.late && "delayed", edge.to.fault];
  const title = [
    link(edge.name, () => select(edge.to)),
    edge.name.toLowerCase() !== edge.to.name.toLowerCase() && ` → ${edge.to.name}`,
    element("span.faint", null, notes.filter(Boolean).join(" · ")),
  ];
  const isOpen = Boolean(edge.missing) || holds(edge.symbols, query);
  return section("details", title, isOpen, () => symbolsView(edge.symbols, edge.wanted, edge.missing, query));
}

export function showDetails(module, select, query) {
  const user = (edge) =>
    element(
      "div",
      null,
      link(edge.from.name, () => select(edge.from)),
    );
  const imports = module.needs;
  const view = byId("details");
  const hadFocus = view.contains(document.activeElement);
  const title = element("h3", { tabindex: -1 }, module.name);
  const parts = [
    element(
      "header",
      null,
      title,
      pill(module.fault ? module.tone : module.found ? "good" : "", module.fault ?? module.status),
    ),
    element(
      "dl.facts",
      null,
      fact("file", module.path && element("code", null, module.path)),
      module.facts.map(evidenceView),
    ),
    part("Where Windows looked", module.steps.length, true, () =>
      element("ol.steps", null, module.steps.map(stepView)),
    ),
    part("Needed by", module.users.length, true, () => appendInLots(element("div"), module.users, 12, user)),
    part("Imports", imports.length, true, () =>
      appendInLots(element("div.imports"), imports, 50, (edge) => importView(edge, select, query)),
    ),
    part("Exports", module.exported ?? 0, holds(module.exports, query), () =>
      symbolsView(module.exports, module.exported, null, query),
    ),
  ];
  view.replaceChildren(...parts.filter(Boolean));
  view.scrollTop = 0;
  if (hadFocus) title.focus();
}

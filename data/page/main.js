// Starts the page. src/report/html.c joins these files into one script, without the lines that import.
import { showDetails } from "./details.js";
import { byId, copyable, count } from "./dom.js";
import { showFindings, showVerdict } from "./findings.js";
import { Graph } from "./graph.js";
import { linkModules } from "./model.js";
import { showChecks, showDifferences } from "./tables.js";
import { Tree } from "./tree.js";

function startTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const button = byId("theme");
  const apply = (isDark) => {
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    button.textContent = isDark ? "Light" : "Dark";
  };
  apply(system.matches);
  system.addEventListener("change", () => apply(system.matches));
  button.addEventListener("click", () => apply(document.documentElement.dataset.theme === "light"));
  button.hidden = false;
}

function startSearch(tree) {
  const search = byId("search");
  search.addEventListener("input", () => tree.search(search.value));
  search.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    byId("tree").focus();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
    search.select();
  });
}

/** Returns the function that brings a module into view. */
function startModules(data) {
  const model = linkModules(data);
  const { modules } = model;
  byId("modules").hidden = false;
  const faults = modules.filter((module) => module.fault);
  const system = modules.filter((module) => module.system).length;
  byId("totals").textContent =
    `${count(modules.length, "module")}, ${system} from Windows, ${faults.length} at fault`;

  const select = (module) => {
    tree.show(module);
    graph.show(module);
    showDetails(module, select, tree.query);
  };
  const tree = new Tree(model, select);
  const graph = new Graph(model, select);
  startSearch(tree);
  byId("show-system").addEventListener("change", (event) => {
    model.showsSystem = event.target.checked;
    tree.reset();
    graph.reset();
    select(graph.selected);
  });
  const blamed = data.findings
    .map((finding) => modules[finding.chain.at(-1)])
    .find((module) => module?.fault);
  select(blamed ?? faults[0] ?? modules[0]);
  return (id) => {
    select(modules[id]);
    byId("tree").focus();
  };
}

const data = JSON.parse(byId("data").textContent);
startTheme();
showVerdict(data);
if (data.checks) showChecks(data.checks, data.steps);
if (data.differences) showDifferences(data.differences);
showFindings(data, data.modules.length > 0 ? startModules(data) : null);
byId("text").replaceWith(copyable(byId("text").textContent));
byId("plain").open = false;
byId("own").textContent = data.own_parts;
byId("own").hidden = !data.own_parts;

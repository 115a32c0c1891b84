// The modules, linked up. src/report/html_data.c writes what is read here.

const RANKS = { bad: 0, warn: 1 };
const rankOf = (item) => RANKS[item.tone] ?? (item.to.system ? 3 : 2);

/**
 * Each module gets `needs` and `users` (lists of edges, the worst first), and `via`: the edge that brought it
 * in. The modules that were asked for hang from `top`.
 */
export function linkModules(data) {
  const modules = data.modules.map((module, id) => ({ ...module, id, needs: [], users: [] }));
  const top = { id: -1, needs: [], users: [] };
  for (const raw of data.edges) {
    const edge = { ...raw, from: modules[raw.from] ?? top, to: modules[raw.to] };
    edge.from.needs.push(edge);
    if (edge.from !== top) edge.to.users.push(edge);
    if (edge.first) edge.to.via = edge;
  }
  for (const module of [top, ...modules]) module.needs.sort((a, b) => rankOf(a) - rankOf(b));
  return { modules, top, showsSystem: false };
}

/** The edges from `top` down to the module. */
export function edgesTo(module) {
  const edges = [];
  for (let edge = module.via; edge; edge = edge.from.via) edges.push(edge);
  return edges.reverse();
}

/** One edge for each module needed: many API sets lead to the same DLL. */
export function distinctNeeds(module) {
  const edges = new Map();
  for (const edge of module.needs) if (edge.first || !edges.has(edge.to)) edges.set(edge.to, edge);
  return [...edges.values()];
}

/** Windows' own modules are folded away unless they lead to a fault or were asked for. */
export const isFolded = (model, edge) =>
  !model.showsSystem && edge.to.system && !edge.tone && edge.from !== model.top;

export const classesOf = (module) =>
  [module.tone, module.fault && "fault", module.system && !module.fault && "system"]
    .filter(Boolean)
    .join(".");

export const linesOf = (text) => (text ? text.split("\n") : []);

// The searchable tree. Only the rows in view exist as elements.
import { byId, count, element, pixels } from "./dom.js";
import { classesOf, distinctNeeds, edgesTo, isFolded } from "./model.js";

const ROW = { height: 26, indent: 16, deepest: 12, spare: 6, openAtFirst: 200 };

export class Tree {
  constructor(model, select) {
    this.model = model;
    this.select = select;
    this.view = byId("tree");
    this.query = "";
    this.view.addEventListener("scroll", () => this.draw());
    this.view.addEventListener("keydown", (event) => this.onKey(event));
    new ResizeObserver(() => this.draw()).observe(this.view);
    this.reset();
  }

  reset() {
    this.top = { module: this.model.top, depth: -1, open: true };
    const queue = [this.top];
    for (const row of queue) {
      const leadsToFault = (child) => child.edge.first && child.module.tone && !child.module.fault;
      const children = this.childrenOf(row);
      for (const child of children.length === 1 && row === this.top
        ? children
        : children.filter(leadsToFault)) {
        child.open = queue.length < ROW.openAtFirst;
        if (child.open) queue.push(child);
      }
    }
    this.list();
  }

  /** Rows are made when first needed, since imports may run in circles. */
  childrenOf(row) {
    row.children ??= distinctNeeds(row.module)
      .filter((edge) => !isFolded(this.model, edge))
      .map((edge) => ({ edge, module: edge.to, parent: row, depth: row.depth + 1 }));
    return row.children;
  }

  /** The first thing about the module that holds the query: "" for its name, null for nothing. */
  matchOf(module) {
    module.haystacks ??= [
      module.name,
      module.path,
      module.exports,
      ...module.needs.map((edge) => edge.symbols),
    ].map((text) => (text ?? "").toLowerCase());
    const index = module.haystacks.findIndex((text) => text.includes(this.query));
    return index < 0 ? null : (["", "folder", "exports it"][index] ?? "imports it");
  }

  list() {
    this.rows = [];
    if (this.query) {
      const found = this.model.modules.map((module) => ({ module, depth: 0, note: this.matchOf(module) }));
      this.rows = [...found.filter((row) => row.note === ""), ...found.filter((row) => row.note)];
    } else {
      const pending = [...this.childrenOf(this.top)].reverse();
      while (pending.length > 0) {
        const row = pending.pop();
        this.rows.push(row);
        if (row.open) pending.push(...[...this.childrenOf(row)].reverse());
      }
    }
    byId("matches").textContent = this.query ? `${count(this.rows.length, "module")} found` : "";
    byId("rows").style.height = pixels(this.rows.length * ROW.height);
  }

  search(query) {
    this.query = query.trim().toLowerCase();
    this.list();
    this.view.scrollTop = 0;
    if (!this.query) this.show(this.current.module);
    else if (this.rows.length > 0) this.choose(this.rows[0]);
    else this.draw();
  }

  canOpen(row) {
    return !this.query && this.childrenOf(row).length > 0;
  }

  rowView(row, index) {
    const { module, edge } = row;
    const lacks = edge?.missing && `lacks ${count(edge.missing.split("\n").length, "function")}`;
    const toggle = () => this.canOpen(row) && this.setOpen(row, !row.open);
    return element(
      `div.row.${classesOf(module)}`,
      {
        id: `row-${index}`,
        role: "treeitem",
        "aria-level": row.depth + 1,
        "aria-selected": String(row === this.current),
        "aria-expanded": this.canOpen(row) && String(Boolean(row.open)),
        style: {
          top: pixels(index * ROW.height),
          height: pixels(ROW.height),
          paddingLeft: pixels(4 + Math.min(row.depth, ROW.deepest) * ROW.indent),
        },
        click: (event) => {
          if (event.detail === 2 || event.target.className === "twisty") toggle();
          this.choose(row);
        },
      },
      element("span.twisty"),
      element("span.dot"),
      element("span.name", null, module.name),
      element(
        "span.faint",
        null,
        row.note || lacks || module.fault || (edge?.late ? "delayed" : module.version),
      ),
    );
  }

  draw() {
    const first = Math.max(0, Math.floor(this.view.scrollTop / ROW.height) - ROW.spare);
    const inView = this.rows.slice(
      first,
      first + Math.ceil(this.view.clientHeight / ROW.height) + 2 * ROW.spare,
    );
    byId("rows").replaceChildren(...inView.map((row, index) => this.rowView(row, first + index)));
    const active = inView.indexOf(this.current);
    if (active < 0) this.view.removeAttribute("aria-activedescendant");
    else this.view.setAttribute("aria-activedescendant", `row-${first + active}`);
  }

  setOpen(row, open) {
    row.open = open;
    this.list();
    this.draw();
  }

  choose(row) {
    this.current = row;
    this.select(row.module);
  }

  /** Opens the way to the module's first place in the tree, and returns its row. */
  openTo(module) {
    let row = this.top;
    for (const edge of edgesTo(module)) {
      row.open = true;
      const parent = row;
      row = this.childrenOf(parent).find((child) => child.edge === edge);
      if (!row) {
        row = { edge, module: edge.to, parent, depth: parent.depth + 1 };
        parent.children.push(row);
      }
    }
    this.list();
    return row;
  }

  show(module) {
    if (this.current?.module !== module || !this.rows.includes(this.current)) {
      this.current = this.query && this.rows.find((row) => row.module === module);
      if (!this.current) {
        this.query = byId("search").value = "";
        this.current = this.openTo(module);
      }
    }
    const top = this.rows.indexOf(this.current) * ROW.height;
    this.view.scrollTop = Math.min(
      Math.max(this.view.scrollTop, top + ROW.height - this.view.clientHeight),
      top,
    );
    this.draw();
  }

  onKey(event) {
    const row = this.current;
    const index = this.rows.indexOf(row);
    const page = Math.floor(this.view.clientHeight / ROW.height);
    const go = (target) => this.choose(this.rows[Math.max(0, Math.min(target, this.rows.length - 1))]);
    const actions = {
      ArrowDown: () => go(index + 1),
      ArrowUp: () => go(index - 1),
      PageDown: () => go(index + page),
      PageUp: () => go(index - page),
      Home: () => go(0),
      End: () => go(this.rows.length),
      ArrowRight: () => this.canOpen(row) && (row.open ? go(index + 1) : this.setOpen(row, true)),
      ArrowLeft: () =>
        row.open && this.canOpen(row) ? this.setOpen(row, false) : row.depth > 0 && this.choose(row.parent),
      Enter: () => this.canOpen(row) && this.setOpen(row, !row.open),
    };
    if (!(event.key in actions) || event.altKey || this.rows.length === 0) return;
    event.preventDefault();
    actions[event.key]();
  }
}

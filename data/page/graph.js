// The drawn graph: a tree by the first need for each module, from left to right. The paths to faults come
// first and the rest fills a budget, so its size does not grow with the number of modules.
import { byId, count, element, pixels } from "./dom.js";
import { classesOf, distinctNeeds, edgesTo, isFolded } from "./model.js";

const BOX = { height: 42, gapX: 40, gapY: 10, margin: 18, narrowest: 110, widest: 290 };
const BUDGET = { faults: 24, healthy: 18, healthyEach: 5, lot: 12, across: 40, small: 14 };

export class Graph {
  constructor(model, select) {
    this.model = model;
    this.select = select;
    this.container = byId("graph");
    this.container.addEventListener("keydown", (event) => this.onKey(event));
    this.ruler = document.createElement("canvas").getContext("2d");
    this.reset();
  }

  /** The modules that hang from this one in the tree, shown or not. */
  childrenOf(module) {
    const hangs = (edge) => edge.to.via === edge && (!isFolded(this.model, edge) || this.shown.has(edge.to));
    return module.needs.filter(hangs).map((edge) => edge.to);
  }

  showPathTo(module) {
    for (const edge of edgesTo(module)) this.shown.add(edge.to);
  }

  reset() {
    this.shown = new Set();
    const faults = this.model.modules.filter((module) => module.fault);
    faults.sort((a, b) => (b.tone === "bad") - (a.tone === "bad"));
    for (const fault of faults) if (this.shown.size < BUDGET.faults) this.showPathTo(fault);
    const limit = faults.length > 0 ? Math.max(this.shown.size + 2, BUDGET.healthy / 2) : BUDGET.healthy;
    const queue = [this.model.top];
    for (const module of queue) {
      const children = this.childrenOf(module);
      const fitting = children.length === BUDGET.healthyEach + 1 ? children.length : BUDGET.healthyEach;
      for (const child of children.slice(0, fitting)) if (this.shown.size < limit) this.shown.add(child);
      queue.push(...children.filter((child) => this.shown.has(child)));
    }
  }

  /** The boxes, each before those below it, with their columns. */
  collectBoxes() {
    const boxes = [];
    const pending = [{ module: this.model.top, column: -1 }];
    while (pending.length > 0) {
      const box = pending.pop();
      if (box.column >= 0) boxes.push(box);
      const children = box.module ? this.childrenOf(box.module) : [];
      const below = { parent: box, column: box.column + 1 };
      const hidden = children.filter((child) => !this.shown.has(child));
      box.children = children
        .filter((child) => this.shown.has(child))
        .map((module) => ({ ...below, module }));
      if (hidden.length > 0) box.children.push({ ...below, hidden });
      pending.push(...[...box.children].reverse());
    }
    return boxes;
  }

  /** A box shares its row with its first child: the highest that is free for that whole line. */
  layOut() {
    const boxes = this.collectBoxes();
    const firstFree = [];
    for (const box of boxes) {
      if (box.row !== undefined) continue;
      const line = [];
      for (let next = box; next; next = next.children[0]) line.push(next);
      const row = Math.max(...line.map((member) => firstFree[member.column] ?? 0));
      for (const member of line) {
        member.row = row;
        firstFree[member.column] = row + 1;
      }
    }
    return { boxes, rows: Math.max(...firstFree) };
  }

  labelsOf(box) {
    if (box.hidden) {
      const faulty = box.hidden.filter((module) => module.tone).length;
      return [`+ ${count(box.hidden.length, "module")}`, faulty > 0 ? `${faulty} with a fault` : "no faults"];
    }
    const { module } = box;
    const folded = distinctNeeds(module).filter((edge) => isFolded(this.model, edge)).length;
    const notes = [module.version, folded > 0 && `+${folded} from Windows`].filter(Boolean).join(" · ");
    return [module.name, module.fault ?? (notes || (module.system ? "part of Windows" : module.status))];
  }

  measure(text, font) {
    this.ruler.font = `${font} ${getComputedStyle(this.container).fontFamily}`;
    return this.ruler.measureText(text).width + 28;
  }

  place(boxes) {
    const widths = [];
    for (const box of boxes) {
      box.labels = this.labelsOf(box);
      const wanted = Math.max(this.measure(box.labels[0], "600 13px"), this.measure(box.labels[1], "11.5px"));
      widths[box.column] = Math.min(BOX.widest, Math.max(widths[box.column] ?? BOX.narrowest, wanted));
    }
    const lefts = [BOX.margin];
    for (const width of widths) lefts.push(lefts.at(-1) + Math.ceil(width) + BOX.gapX);
    for (const box of boxes) {
      box.x = lefts[box.column];
      box.y = BOX.margin + box.row * (BOX.height + BOX.gapY);
      box.width = Math.ceil(widths[box.column]);
    }
    return lefts.at(-1) - BOX.gapX + BOX.margin;
  }

  boxView(box) {
    const style = {
      left: pixels(box.x),
      top: pixels(box.y),
      width: pixels(box.width),
      height: pixels(BOX.height),
    };
    const isCurrent = box.module === this.selected;
    return element(
      `button.node.${box.module ? classesOf(box.module) : `more.${box.hidden[0].tone ?? ""}`}`,
      {
        type: "button",
        style,
        title: box.module?.path,
        tabindex: isCurrent ? 0 : -1,
        "aria-current": isCurrent && "true",
        click: () => this.activate(box),
      },
      element("b", null, box.labels[0]),
      element("small", null, box.labels[1]),
    );
  }

  line(from, to, classes) {
    const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
    const [x1, y1, x2, y2] = [from.x + from.width, from.y + BOX.height / 2, to.x, to.y + BOX.height / 2];
    const bend = BOX.gapX / 2;
    // Along a trunk, so that a long way down stays clear of the boxes.
    const turn = Math.sign(y2 - y1) * 10;
    const trunk = `H${x1 + bend - 10}q10 0 10 ${turn}V${y2 - turn}q0 ${turn} 10 ${turn}H${x2}`;
    const curve = `C${x1 + bend} ${y1} ${x2 - bend} ${y2} ${x2} ${y2}`;
    path.setAttribute("d", `M${x1} ${y1}${classes.includes("across") ? curve : trunk}`);
    path.setAttribute("class", classes.filter(Boolean).join(" "));
    return path;
  }

  // Besides the tree, the further needs that lead to the right: in a large drawing, only those that matter.
  linesView(boxes) {
    const boxOf = new Map(boxes.map((box) => [box.module, box]));
    const classes = (edge) => [edge?.tone, edge?.late && "late"];
    const lines = [];
    for (const box of boxes) {
      for (const edge of box.module?.users ?? []) {
        const from = boxOf.get(edge.from);
        const matters =
          boxes.length <= BUDGET.small ||
          edge.tone ||
          edge.from === this.selected ||
          edge.to === this.selected;
        if (matters && !edge.first && from?.column < box.column && lines.length < BUDGET.across)
          lines.push(this.line(from, box, [...classes(edge), "across"]));
      }
    }
    const branches = boxes.filter((box) => box.column > 0).reverse();
    return [...lines, ...branches.map((box) => this.line(box.parent, box, classes(box.module?.via)))];
  }

  draw() {
    const hadFocus = this.container.contains(document.activeElement);
    const { boxes, rows } = this.layOut();
    const width = this.place(boxes);
    const height = 2 * BOX.margin + rows * (BOX.height + BOX.gapY) - BOX.gapY;
    const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    svg.setAttribute("width", width);
    svg.setAttribute("height", height);
    svg.append(...this.linesView(boxes));
    for (const box of boxes) box.view = this.boxView(box);
    const style = { width: pixels(width), height: pixels(height) };
    const views = boxes.map((box) => box.view);
    this.container.replaceChildren(element("div.canvas", { style }, svg, views));
    this.boxes = boxes;
    const current = boxes.find((box) => box.module === this.selected);
    if (current) this.scrollTo(current);
    if (hadFocus) current?.view.focus({ preventScroll: true });
  }

  // scrollIntoView would move the page as well.
  scrollTo(box) {
    const view = this.container;
    const within = (now, start, end, size) =>
      Math.min(Math.max(now, end + BOX.margin - size), start - BOX.margin);
    view.scrollLeft = within(view.scrollLeft, box.x, box.x + box.width, view.clientWidth);
    view.scrollTop = within(view.scrollTop, box.y, box.y + BOX.height, view.clientHeight);
  }

  /** A module that is drawn only because it is selected goes again with the selection. */
  show(module) {
    for (const visitor of this.visitors ?? []) this.shown.delete(visitor);
    const path = edgesTo(module).map((edge) => edge.to);
    this.visitors = path.filter((step) => !this.shown.has(step));
    this.selected = module;
    this.showPathTo(module);
    this.draw();
  }

  activate(box) {
    this.visitors = [];
    for (const module of box.hidden?.slice(0, BUDGET.lot) ?? []) this.shown.add(module);
    this.select(box.module ?? box.hidden[0]);
  }

  onKey(event) {
    const box = this.boxes.find((candidate) => candidate.view === event.target);
    if (!box) return;
    const column = this.boxes.filter((other) => other.column === box.column);
    const moves = {
      ArrowLeft: box.parent,
      ArrowRight: box.children[0],
      ArrowUp: column[column.indexOf(box) - 1],
      ArrowDown: column[column.indexOf(box) + 1],
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    const next = moves[event.key];
    if (next?.hidden) next.view.focus();
    else if (next?.view) this.activate(next);
  }
}

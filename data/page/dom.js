// Building elements. Text only ever becomes text nodes, so no name can turn into markup.

/** element("p.faint", { title }, child...). Children and attributes that are null or false are left out. */
export function element(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".").filter(Boolean);
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (name === "style") Object.assign(made.style, value);
    else if (value !== null && value !== undefined && value !== false) made.setAttribute(name, value);
  }
  made.append(...children.flat(2).filter((child) => child || child === 0));
  return made;
}

export const byId = (id) => document.getElementById(id);
export const pixels = (number) => `${number}px`;
export const pill = (tone, text) => element(`span.pill.${tone}`, null, text);
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const link = (text, click) => element("button.link", { type: "button", click }, text);

/** A label and its value for a .facts list; nothing when there is no value. */
export function fact(label, value, kind = "") {
  return value ? [element(`dt.${kind}`, null, label), element(`dd.${kind}`, null, value)] : [];
}

/** Shows the first `step` items in `container`, with a button for each further lot. */
export function appendInLots(container, items, step, render) {
  const more = element("button.quiet", { type: "button" });
  let shown = 0;
  const showLot = () => {
    const lot = items.slice(shown, shown + step).map(render);
    shown += lot.length;
    more.before(...lot);
    more.textContent = `Show ${Math.min(step, items.length - shown)} more of ${items.length - shown}`;
    if (shown === items.length) more.remove();
  };
  more.addEventListener("click", showLot);
  container.append(more);
  showLot();
  return container;
}

// Browsers may refuse the clipboard to a local file. The text then stays selected, ready for Ctrl+C.
async function copy(source, button) {
  let done = true;
  try {
    await navigator.clipboard.writeText(source.textContent);
  } catch {
    getSelection().selectAllChildren(source);
    done = document.execCommand("copy");
  }
  button.textContent = byId("announcer").textContent = done ? "Copied" : "Press Ctrl+C";
  setTimeout(() => {
    button.textContent = "Copy";
    byId("announcer").textContent = "";
  }, 2000);
}

export function copyable(text, shell) {
  const source = element("pre", null, text);
  const button = element("button.quiet", { type: "button", click: () => copy(source, button) }, "Copy");
  return element("div.command", null, source, shell && element("span.faint", null, shell), button);
}

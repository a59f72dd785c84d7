// Building elements. Every string becomes a text node, so names, titles and notes can never be read as markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

/** Replace an element's children. Lists are flattened, and null, false and "" are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** Make an element, as in h("p.note", {id: "x"}, "Text"). */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return filled(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Make a drop-down list from pairs of a value and its label. */
export function select(attributes, choices) {
  return h("select", attributes, choices.map(([value, label]) => h("option", { value }, label)));
}

export function labelled(label, control) {
  return h("label", {}, h("span", {}, label), control);
}

export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/** Redraw a part of the page. If the keyboard was on one of its elements, it stays on the one with that data-key. */
export function redraw(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, ...children);
  if (key) focusWithin(element, key);
}

/** Put the keyboard back on the element with this data-key, or on the part itself if that is no longer listed. */
function focusWithin(part, key) {
  part.tabIndex = -1;
  (part.querySelector(`[data-key="${CSS.escape(key)}"]`) ?? part).focus({ preventScroll: true });
}

/** Open a dialog, which Escape, its Close button or a click outside it takes away. */
export function openDialog(kind, title, ...children) {
  const messages = document.getElementById("messages");
  const opener = document.activeElement;
  const part = opener.closest("[id]");
  const heading = h("header", {}, h("h2", {}, title), button("Close", () => dialog.close()));
  // The rest of the page lies behind a dialog, so the messages come along with it.
  const dialog = h(`dialog.${kind}`, { "aria-label": title }, h("div.sheet", {}, heading, children), messages);
  dialog.addEventListener("mousedown", (event) => event.target === dialog && dialog.close());
  dialog.addEventListener("close", () => {
    if (dialog.contains(messages)) document.body.append(messages);
    dialog.remove();
    if (part && !opener.isConnected) focusWithin(part, opener.dataset.key);
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

const DAY = new Intl.DateTimeFormat("en", { day: "numeric", month: "short" });
const FULL_DAY = new Intl.DateTimeFormat("en", { dateStyle: "medium" });
const TIME = new Intl.DateTimeFormat("en", { timeStyle: "short" });

export const day = (moment) => DAY.format(new Date(moment));
export const fullDay = (moment) => FULL_DAY.format(new Date(moment));
export const time = (moment) => TIME.format(new Date(moment));
export const capitalized = (text) => (text ? text[0].toUpperCase() + text.slice(1) : "");
export const plural = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

"use strict";
// Saving a figure, and finding a member in every figure. The figures are whole without it.
const SVG = "http://www.w3.org/2000/svg";
const draw = (tag, attributes, text = "") => {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
};

for (const figure of document.querySelectorAll("figure")) {
  const svg = figure.querySelector("svg");
  const link = Object.assign(document.createElement("a"), { href: "#", download: `${svg.id}.svg`, textContent: "Save as SVG" });
  link.addEventListener("click", () => {
    link.href = "data:image/svg+xml;charset=utf-8," + encodeURIComponent(new XMLSerializer().serializeToString(svg));
  });
  figure.querySelector("figcaption").append(link);
}

const markOf = (svg, id) => svg.querySelector(`[data-member="${CSS.escape(id)}"]`);
const placeOf = (mark) => mark.dataset.at.split(" ").map(Number);

// Calls `describe(id)`, which may draw more in the figures' `.found` layers, and shows the text that it returns.
function findMembers(describe, first = null) {
  const [box, said] = ["find", "said"].map((id) => document.getElementById(id));
  const names = new Map([...box.list.options].map((option) => [option.dataset.id, option.value]));
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

  function show(id) {
    document.querySelectorAll(".found").forEach((layer) => layer.replaceChildren());
    said.value = id ? `${names.get(id)}: ${describe(id, names)}` : "";
    for (const svg of id ? document.querySelectorAll("figure svg") : []) {
      const mark = markOf(svg, id);
      if (!mark?.dataset.at) continue;
      const [x, y] = placeOf(mark);
      const side = x > svg.viewBox.baseVal.width / 2 ? -1 : 1;
      const halo = { stroke: "#fff", "stroke-width": 4, "paint-order": "stroke", "font-weight": 700, "font-size": 14 };
      svg.querySelector(".found").append(
        draw("circle", { cx: x, cy: y, r: 10, fill: "none", stroke: "#1d2430", "stroke-width": 2.5 }),
        draw("text", { x: x + 15 * side, y: y - 9, "text-anchor": side > 0 ? "start" : "end", ...halo }, names.get(id)),
      );
    }
  }
  const choose = (id) => {
    box.value = names.get(id);
    show(id);
  };

  box.addEventListener("input", () => {
    const typed = folded(box.value).trim();
    const fits = [...names].filter(([, name]) => typed && typed.split(/\s+/).every((word) => folded(name).includes(word)));
    const found = fits.find(([, name]) => folded(name) === typed) ?? (fits.length === 1 ? fits[0] : null);
    show(found?.[0]);
    if (typed && !found) said.value = fits.length ? `${fits.length} members fit. Choose one.` : "No member has that name.";
  });
  document.addEventListener("click", ({ target }) => {
    const mark = target.closest("[data-member]");
    if (mark) choose(mark.dataset.member);
  });
  if (first) choose(first);
}

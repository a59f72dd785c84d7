// Choosing the page. What follows the # in the address names a bill, or nothing for the list of bills.

import { api, takeKey } from "./api.js";
import { billPage } from "./bill.js";
import { billsPage, emptyPage } from "./bills.js";
import { fill, h } from "./dom.js";

const main = document.getElementById("main");
let latest;

async function pageFor(address) {
  const workspace = await api("workspace");
  document.getElementById("synthetic").hidden = !workspace.synthetic;
  if (!workspace.chambers.length) return emptyPage(workspace, show);
  if (!address.has("bill")) return billsPage(workspace);
  return billPage(address.get("chamber") ?? workspace.chambers[0].id, address.get("bill"));
}

function problemPage(error) {
  const back = location.hash && h("a", { href: "#" }, "Back to the bills");
  const content = h("section.plain", {}, h("h1", {}, "This cannot be shown"), h("p.lede", {}, error.message), back);
  return { content };
}

/** A page has `content`, and may have a `title`, a `strip` for the masthead and a way to `refresh` itself. */
async function show() {
  takeKey();
  const visit = (latest = {});
  document.querySelector("dialog")?.close();
  const patience = location.hash && " The first count on new records trains the model, which can take a minute or two.";
  fill(main, h("p.loading", {}, "Loading…", patience));
  fill(document.getElementById("running-count"));
  const page = await pageFor(new URLSearchParams(location.hash.slice(1))).catch(problemPage);
  if (visit !== latest) return;
  visit.refresh = page.refresh;
  document.title = page.title ? `${page.title} · Whip board` : "Whip board";
  fill(main, page.content);
  fill(document.getElementById("running-count"), page.strip);
  main.focus({ preventScroll: true });
}

addEventListener("hashchange", show);
// Another tab, or a new ingest, may have changed the count while the user was away.
addEventListener("focus", () => latest.refresh?.());
new BroadcastChannel("changes").addEventListener("message", (event) => {
  if (event.data !== performance.timeOrigin) latest.refresh?.();
});
addEventListener("beforeunload", (event) => document.querySelector(".unsaved") && event.preventDefault());
addEventListener("keydown", (event) => {
  if (event.target.closest("textarea, input, dialog")) return;
  const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey);
  if (isUndo) document.getElementById("undo")?.click();
  else if (event.key === "/") main.querySelector("input[type=search]")?.focus();
  else return;
  event.preventDefault();
});
show();

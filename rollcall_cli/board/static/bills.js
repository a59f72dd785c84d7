// The first page: the watch list, the search, and adding a draft.

import { api, warn } from "./api.js";
import { tallyBar } from "./charts.js";
import { button, capitalized, day, fill, h, labelled, openDialog, plural, redraw, select } from "./dom.js";

const TYPING_PAUSE_MS = 250;

const address = (chamber, bill) => `#${new URLSearchParams({ chamber, bill })}`;

export function billsPage({ chambers }) {
  const watchList = h("div", { id: "watch-list" }, h("p.loading", {}, "Counting…"));
  const found = h("div", { id: "found" });
  const query = h("input", { type: "search", placeholder: "A number, a subject or a sponsor" });
  const chamber = select({ onchange: search }, chambers.map(({ id, name }) => [id, name]));
  let typing;
  query.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(search, TYPING_PAUSE_MS);
  });

  async function search() {
    const words = query.value;
    const result = await api("search", { query: words }).catch(warn);
    if (!result || words !== query.value) return;
    const rows = result.bills.map((bill) => foundRow(bill, chamber.value, watch));
    fill(found, h("p.note", { role: "status" }, foundCaption(words, result)), h("ul.bills", {}, rows));
  }

  async function watch(bill, watched) {
    await api("watch", { chamber: bill.chamber ?? chamber.value, bill: bill.bill }, watched).then(refresh, warn);
  }

  async function refresh() {
    const result = await api("watched").catch(warn);
    if (!result) return;
    const rows = (watched) => result.bills.filter((bill) => bill.watched === watched).map((b) => watchedRow(b, watch));
    const [shown, shelved] = [rows(true), rows(false)];
    const none = h("p.empty", {}, "You are not watching any bill yet. Find one below, or add a draft.");
    redraw(
      watchList,
      result.faults.map((fault) => h("p.caution", {}, fault)),
      shown.length ? h("ul.bills", {}, shown) : none,
      shelved.length > 0 && h("details", {}, h("summary", {}, "Drafts set aside"), h("ul.bills", {}, shelved)),
    );
  }

  search().then(refresh);
  const content = [
    h("div.title-row", {}, h("h1", {}, "Your bills"), button("Add a draft", () => draftDialog(chambers))),
    watchList,
    h("h2.section", {}, "Find a bill"),
    h("div.filters.finder", {}, labelled("Search", query), chambers.length > 1 && labelled("Count it in", chamber)),
    found,
  ];
  return { content, refresh };
}

function foundCaption(words, { total, bills }) {
  const hasProspects = bills.some((bill) => bill.prospects.length);
  if (!words.trim()) return hasProspects ? "Those with the best prospects come first." : `${plural(total, "bill")} on record.`;
  if (!total) return bills.length ? "No bill has all of those words. These are the nearest." : "No bill matches.";
  return plural(total, "bill") + (total > bills.length ? `. These are the first ${bills.length}.` : ".");
}

function billLink(bill, chamber, detail) {
  const link = h("a", { href: address(chamber, bill.bill) }, h("b", {}, bill.name), " ", bill.title);
  return h("div.bill-name", {}, link, h("small", {}, detail));
}

function outlook(bill) {
  const status = capitalized(bill.status) || h("small", {}, "No status on record");
  return h("div", {}, status, bill.prospects.map((line) => h("small", {}, line)));
}

function foundRow(bill, chamber, watch) {
  const sponsor = bill.sponsor && bill.sponsor + (bill.sponsor_party ? ` (${bill.sponsor_party})` : "");
  const detail = [sponsor, bill.term && `term ${bill.term}`].filter(Boolean).join(" · ");
  const add = button("Watch", () => watch(bill, true).then(() => fill(add, "Watching")));
  add.setAttribute("aria-label", `Watch ${bill.name}`);
  return h("li.found", {}, billLink(bill, chamber, detail), outlook(bill), add);
}

function watchedRow(bill, watch) {
  const action = bill.watched ? "Remove" : "Watch";
  const attributes = { "aria-label": `${action} ${bill.name}`, "data-key": address(bill.chamber, bill.bill) };
  const toggle = button(action, () => watch(bill, !bill.watched), attributes);
  const name = billLink(bill, bill.chamber, bill.chamber_name);
  if (bill.error !== null) return h("li.found", {}, name, h("small", {}, bill.error), toggle);
  const side = bill.p_pass >= 0.5 ? "yea" : "nay";
  return h(
    "li.watched", {}, name, outlook(bill),
    h("div", {}, `${plural(bill.expected_yeas, "yea")}, ${bill.votes_needed} needed`, tallyBar(bill)),
    h("div", {}, h(`strong.figure.${side}`, {}, bill.chance), h("small", {}, `to pass, ${bill.assumes}`)),
    weekChange(bill.week),
    toggle,
  );
}

function weekChange(week) {
  if (!week) return h("div");
  const moved = `${week.yeas > 0 ? "▲" : "▼"} ${plural(Math.abs(week.yeas), "yea")}`;
  const change = week.yeas ? h(`b.change.${week.yeas > 0 ? "yea" : "nay"}`, {}, moved) : "Same yeas";
  return h("div.week", {}, change, h("small", {}, `since ${day(week.at)}, when its chance was ${week.chance}`));
}

function draftDialog(chambers) {
  const text = h("textarea", { rows: 9, autofocus: true, placeholder: "Paste it here. A summary works best." });
  const [title, sponsor] = [h("input"), h("input", { placeholder: "A member's name" })];
  const chamber = select({}, chambers.map(({ id, name }) => [id, name]));
  const submit = h("button.primary", {}, "Count it");

  async function add(event) {
    event.preventDefault();
    submit.disabled = true;
    const draft = { title: title.value, text: text.value, sponsor: sponsor.value };
    const added = await api("drafts", { chamber: chamber.value }, draft).catch(warn);
    submit.disabled = false;
    if (added) location.hash = address(chamber.value, added.bill);
  }

  const fields = [
    labelled("Text", text),
    labelled("Title (optional)", title),
    labelled("Sponsor (optional, but among the best clues)", sponsor),
    chambers.length > 1 && labelled("Chamber", chamber),
  ];
  openDialog("box", "Add a draft", h("form.stack", { onsubmit: add }, fields, submit));
}

export function emptyPage({ ingest }, reload) {
  const content = h(
    "section.plain", {},
    h("h1", {}, "There are no records here yet"),
    h("p.lede", {}, "The board learns from a legislature's past votes. Get some in a terminal, then come back."),
    h("h3", {}, "The US Congress"),
    h("pre", {}, `rollcall fetch\n${ingest} rollcall-data`),
    h("h3", {}, "A state, or any other legislature"),
    h("p", {}, "Download its votes from LegiScan or Open States, or use a spreadsheet of your own."),
    h("pre", {}, `${ingest} FILE`),
    h("h3", {}, "Just looking"),
    h("p", {}, button("Try an invented legislature", () => api("sample", {}, null).then(reload, warn))),
  );
  return { content, refresh: reload };
}

// A bill's page.

import { actions } from "./actions.js";
import { api, warn } from "./api.js";
import { callList, path } from "./calls.js";
import { Campaign, Field } from "./campaign.js";
import { countOverTime, mark, seatingChart, tallyBar } from "./charts.js";
import { button, capitalized, fill, fullDay, h, labelled, plural, redraw, select, time } from "./dom.js";
import { memberDialog } from "./member.js";
import { memberTable } from "./members.js";

const LONG_TITLE = 90;
const RECENT_CHANGES = 30;
const PARTY_POSITIONS = [["", "Not entered"], ["yea", "Mostly yea"], ["split", "Split"], ["nay", "Mostly nay"]];

export async function billPage(chamber, bill) {
  const campaign = new Campaign(await api("bill", { chamber, bill }));
  const openMember = (id) => memberDialog(campaign, id);
  /** Make an element whose children are drawn again after every change. */
  const live = (selector, draw, attributes = {}) => {
    const element = h(selector, attributes);
    campaign.follow((view) => redraw(element, draw(view)));
    return element;
  };
  const section = (title, ...children) => h("section.ruled", {}, h("h2", {}, title), children);
  const goal = voteField(campaign, "goal", [["", "Pass it"], ["defeat", "Defeat it"]]);
  const skip = button("Skip the table", () => goal.focus(), { class: "skip" });
  const calls = live("div.calls", (view) => callList(view, campaign, openMember), { id: "calls" });
  const overTime = live("div", (view) => countOverTime(view.counts));
  const content = [
    live("header.story", story),
    actions(campaign),
    live("section.scoreboard", scoreboard, { "aria-label": "The tally" }),
    h(
      "div.columns.floor", {},
      section("The floor", seatingChart(campaign, openMember), live("div", legend), parties(campaign)),
      section("The members", skip, memberTable(campaign, openMember)),
    ),
    h(
      "div.columns", {},
      section("The path", h("div.goal", {}, labelled("Your goal", goal)), path(campaign, openMember)),
      section("Who to call", calls),
    ),
    h(
      "div.columns", {},
      section("The count over time", h("p.note", {}, "Expected yeas, with the 90% range."), overTime),
      section("History", history(campaign)),
    ),
    section("How this is counted", assumptions(campaign), live("div", method)),
    live("datalist", owners, { id: "owners" }),
  ];
  return { content, title: campaign.view.name, strip: strip(campaign), refresh: () => campaign.refresh() };
}

function story(view) {
  const kicker = [view.chamber_name, view.name, view.status !== "draft" && view.status].filter(Boolean).join(" · ");
  return [
    h("p.kicker", {}, h("a", { href: "#" }, "← Bills"), kicker),
    h(view.title.length > LONG_TITLE ? "h1.long" : "h1", {}, view.title),
    h("p.lede", { id: "headline" }, view.headline),
    view.notes.filter((note) => note.startsWith("Caution")).map((note) => h("p.caution", {}, note)),
  ];
}

/** The count in the masthead, which stays in sight while the user works down the table. */
function strip(campaign) {
  const figures = h("span", { role: "status" });
  const undo = button("Undo", takeBack, { id: "undo", title: "Undo the last change (Ctrl+Z)" });
  function takeBack() {
    if (campaign.view.undo !== null) campaign.change("undo", () => campaign.view.undo).catch(warn);
  }
  campaign.follow((view) => {
    const tally = h("span.wide", {}, ` · ${plural(view.expected_yeas, "yea")}, ${view.votes_needed} needed`);
    fill(figures, h("b", {}, view.name), ` ${view.chance} to pass`, tally);
    undo.ariaDisabled = view.undo === null;
  });
  return [figures, undo];
}

function scoreboard(view) {
  const side = (kind, votes) => h(`p.${kind}`, {}, h("strong", { id: `${kind}s` }, votes), ` expected ${kind}s`);
  return [h("div.sides", {}, side("yea", view.expected_yeas), side("nay", view.expected_nays)), tallyBar(view, { labels: true })];
}

function legend(view) {
  const entered = view.members.filter((member) => member.position).length;
  const item = (look, label, number) => h("li", {}, mark(look), label, " ", h("b", {}, number));
  const stances = view.stances.filter(({ stance, members }) => members || stance !== "absent");
  const step = ({ stance, label, members }) => h(`li.${stance}`, {}, h("b", {}, members), h("small", {}, label));
  return [
    h("ul.scale", {}, stances.map(step)),
    h("ul.legend", {},
      item({ stance: "blank" }, "Inferred by the model", view.seats - entered),
      item({ stance: "blank", position: true }, "Entered by you", entered)),
  ];
}

function parties(campaign) {
  const rows = campaign.view.parties.map(({ party, name, color }) => {
    const control = select({ "aria-label": `Position of ${name}` }, PARTY_POSITIONS);
    const field = new Field(campaign, control, { about: "party", id: party, name, field: "position" });
    const [swatch, yeas] = [h("i.party"), h("small")];
    swatch.style.background = color;
    campaign.follow((view) => {
      const now = view.parties.find((each) => each.party === party);
      if (!now) return;
      fill(yeas, `About ${plural(now.yeas, "yea")} from ${plural(now.seats, "seat")}`);
      field.show(now.position);
    });
    return h("li", {}, swatch, h("div", {}, name, yeas), control);
  });
  return h("ul.parties", {}, rows);
}

function history(campaign) {
  const list = h("ol.history", { id: "history", tabindex: 0, "aria-label": "Changes, the latest first" });
  let limit = RECENT_CHANGES;
  const change = ({ at, edits, more, is_undo: isUndo, undone }) => {
    const lines = edits.map(([who, what]) => h("p", {}, isUndo && "Undo: ", h("b", {}, who), " ", what));
    const when = h("time", { datetime: at }, fullDay(at), h("small", {}, time(at)));
    return h(undone ? "li.undone" : "li", {}, when, h("div", {}, lines, more > 0 && h("small", {}, `and ${more} more`)));
  };
  function showAll() {
    limit = Infinity;
    draw(campaign.view);
    list.focus();
  }
  function draw(view) {
    const earlier = view.history.length > limit && h("li", {}, button("Show earlier changes", showAll));
    const none = !view.history.length && h("li.empty", {}, "Each thing that you enter is saved at once, and listed here.");
    fill(list, view.history.slice(0, limit).map(change), earlier, none);
  }
  campaign.follow(draw);
  return list;
}

function voteField(campaign, field, choices) {
  const entry = new Field(campaign, select({}, choices), { about: "vote", id: "", field });
  campaign.follow((view) => entry.show(view.vote[field] ?? ""));
  return entry.control;
}

function assumptions(campaign) {
  const { motions, parties } = campaign.view;
  const byRecord = ["", "As the record shows"];
  const stances = [["scheduled", "As if the leaders hold the vote"], ["as-it-stands", "As members stand today"]];
  const named = motions.map((motion) => [motion, capitalized(motion.replace("-", " "))]);
  return h(
    "div.filters.assumptions", {},
    labelled("Counted", voteField(campaign, "assume", [byRecord, ...stances])),
    labelled("Motion", voteField(campaign, "motion", [byRecord, ...named])),
    labelled("Idea of", voteField(campaign, "idea_of", [byRecord, ...parties.map(({ party, name }) => [party, name])])),
  );
}

function method(view) {
  const notes = [view.setting, ...view.notes.filter((note) => !note.startsWith("Caution")), view.source];
  return h("ul.method", {}, notes.map((note) => h("li", {}, note)));
}

function owners(view) {
  return [...new Set(view.members.map((member) => member.owner))].filter(Boolean).map((value) => h("option", { value }));
}

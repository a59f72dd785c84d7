// What to do next: the path to the goal, and the call list by owner.

import { api } from "./api.js";
import { mark } from "./charts.js";
import { button, h, plural, redraw } from "./dom.js";

const PAUSE_MS = 200;
const FIRST_STEPS = 12;

function named(member, openMember) {
  const name = button(member.name, () => openMember(member.member_id), { class: "link", "data-key": member.member_id });
  return [name, h("span.soft", {}, ` ${[member.party, member.seat].filter(Boolean).join(" · ")}`)];
}

/** A path takes a count for each step, so it is asked for after the rest is drawn, and is dimmed until it comes. */
export function path(campaign, openMember) {
  const element = h("div", { id: "path" });
  let limit = FIRST_STEPS;

  function step({ member_id: id, chance, p_pass: share }) {
    const member = campaign.members.get(id);
    const meter = h("i.meter");
    meter.style.setProperty("--share", `${100 * share}%`);
    const detail = h("small", {}, `${member.chance} to vote yea now`, member.owner && ` · ${member.owner}`);
    return h("li", {}, h("div", {}, named(member, openMember), detail), h("span.chance", {}, meter, chance));
  }

  function draw(found) {
    const { steps, note, goal } = found;
    const showAll = () => {
      limit = Infinity;
      draw(found);
    };
    const lead = `Win ${plural(steps.length, "member")}, and it is likelier than not to ${goal === "pass" ? "pass" : "fail"}.`;
    const key = "Beside each is the chance to pass once they and those before them are won. The order says nothing of who can be persuaded.";
    redraw(
      element,
      h("p", {}, steps.length > 0 && h("b", {}, lead, " "), note),
      steps.length > 0 && [h("ol.facts.steps", {}, steps.slice(0, limit).map(step)), h("p.note", {}, key)],
      steps.length > limit && button("Show the whole path", showAll),
    );
  }

  async function load(view) {
    if (view !== campaign.view) return;
    const found = await api("path", campaign.query).catch((error) => ({ steps: [], note: error.message }));
    if (view !== campaign.view) return;
    // The server gives up a path when something else is asked of it.
    if (!found) return setTimeout(load, PAUSE_MS, view);
    draw(found);
    element.ariaBusy = false;
  }

  campaign.follow((view) => {
    element.ariaBusy = true;
    requestAnimationFrame(() => setTimeout(load, PAUSE_MS, view));
  });
  return element;
}

export function callList(view, campaign, openMember) {
  if (!view.calls.length) return h("p.empty", {}, "Nobody is in doubt. Give a member an owner to list them here.");
  const call = ({ member_id: id, reason }) => {
    const member = campaign.members.get(id);
    const details = [reason && h("small", {}, reason), member.note && h("small.own", {}, member.note)];
    return h("li", {}, h("div", {}, named(member, openMember), details), h("span.chance", {}, mark(member), member.chance));
  };
  return view.calls.map(({ owner, members }) => {
    const heading = h("h3", {}, owner || "No owner yet", h("span.soft", {}, ` ${plural(members.length, "call")}`));
    return h("section", {}, heading, h("ul.facts", {}, members.map(call)));
  });
}

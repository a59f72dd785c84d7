// One member: what to enter for them, their record on the issue, who they move with, and the notes on them.

import { api, warn } from "./api.js";
import { memberFields } from "./campaign.js";
import { mark } from "./charts.js";
import { capitalized, fill, fullDay, h, labelled, openDialog } from "./dom.js";

const BREAKS_SHOWN = 5;

export function memberDialog(campaign, id) {
  const person = campaign.members.get(id);
  const fields = memberFields(campaign, person);
  const standing = h("p.standing");
  const record = h("div", {}, h("p.loading", {}, "Reading their record…"));
  fields.note.rows = 3;
  const dialog = openDialog(
    "drawer", person.name,
    h("p.note", {}, [person.party, person.seat].filter(Boolean).join(" · ")),
    standing,
    h("div.entry", {}, ["position", "owner", "note"].map((name) => labelled(capitalized(name), fields[name]))),
    record,
  );
  fields.position.focus();

  let note;
  const stop = campaign.follow(() => {
    const member = campaign.members.get(id) ?? person;
    const source = member.position && member.position !== "undecided" ? "given your entry" : "as the model infers";
    fill(standing, mark(member), h("strong", {}, member.chance), ` to vote yea, ${source}`);
    fields.show(member);
    if (note === member.note) return;
    note = member.note;
    api("member", { ...campaign.query, member: id }).then((found) => fill(record, sections(found)), warn);
  });
  dialog.addEventListener("close", stop);
}

function section(title, rows, none) {
  if (!rows.length && !none) return null;
  return [h("h3", {}, title), rows.length ? h("ul.facts", {}, rows) : h("p.note", {}, none)];
}

function voteRow(vote) {
  const detail = `${vote.date} · ${vote.motion} · ${vote.yeas}–${vote.nays} · roll call ${vote.rollcall_id}`;
  const cast = h("b", { class: `cast ${vote.choice}` }, capitalized(vote.choice));
  return h("li", {}, h("div", {}, vote.title ?? vote.bill_id, h("small", {}, detail)), cast);
}

function sections({ on_the_issue: onTheIssue, reasons, record, broke_ranks: breaks, allies, notes }) {
  const ally = ({ name, party, shared, agreement }) =>
    h("li", {}, h("div", {}, `${name} (${party})`, h("small", {}, `on ${shared} shared votes`)), `${agreement} agreed`);
  const noted = ({ note, bill, at }) => h("li", {}, h("div.text", {}, note, h("small", {}, `${bill} · ${fullDay(at)}`)));
  const reason = ({ reason, toward }) => h("li", {}, reason, h(`b.cast.${toward}`, {}, `Toward ${toward}`));
  return [
    section("Notes on them", notes.map(noted)),
    section("Their record on the issue", onTheIssue.map((fact) => h("li", {}, fact)), "Nothing is on record."),
    section("What sets them apart from their party", reasons.slice(0, 3).map(reason)),
    section("Who they move with", allies.map(ally), "They have too few votes to tell."),
    section("When they last broke ranks", breaks.slice(0, BREAKS_SHOWN).map(voteRow)),
    record && h("p.note", {}, `This term: ${record.loyalty} with their party, and ${record.attendance} attendance.`),
  ];
}

// The table of members. Rows are updated where they stand, so that none jumps away while it is being edited.

import { memberFields } from "./campaign.js";
import { mark } from "./charts.js";
import { button, fill, h, labelled, plural, select } from "./dom.js";

const FIRST_ROWS = 50;
const POSITION_ORDER = ["yea", "lean yea", "undecided", "lean nay", "nay", "absent", ""];
const byText = (field) => (a, b) => !a[field] - !b[field] || a[field].localeCompare(b[field]);
const doubt = (member) => Math.abs(member.p_yea - member.p_nay) + member.p_not_voting;
const COLUMNS = {
  Member: byText("name"),
  Party: byText("party"),
  Yea: (a, b) => b.p_yea - a.p_yea,
  Position: (a, b) => POSITION_ORDER.indexOf(a.position) - POSITION_ORDER.indexOf(b.position),
  Owner: byText("owner"),
  Note: byText("note"),
};
const SHOWN = {
  "Everyone": () => true,
  "In doubt": (member) => ["lean-yea", "toss-up", "lean-nay"].includes(member.stance),
  "Entered": (member) => member.position,
  "Not entered": (member) => !member.position,
};

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

export function memberTable(campaign, openMember) {
  const rows = new Map();
  const words = h("input", { type: "search", placeholder: "Name, place, owner or note", oninput: list });
  const parties = campaign.view.parties.map(({ party }) => [party, party]);
  const party = select({ onchange: list }, [["", "Any"], ...parties]);
  const shown = select({ onchange: list }, Object.keys(SHOWN).map((name) => [name, name]));
  const body = h("tbody", { onkeydown: moveBetweenRows });
  const caption = h("span", { role: "status" });
  const more = button("Show all", showAll);
  const heads = Object.keys(COLUMNS).map((name) => h("th", { scope: "col" }, button(name, () => sortBy(name))));
  let order = { column: null, sign: 1 };
  let limit = FIRST_ROWS;

  function rowOf(member) {
    const id = member.member_id;
    if (!rows.has(id)) {
      const fields = memberFields(campaign, member);
      const chance = h("td.chance");
      const name = button(member.name, () => openMember(id), { class: "link" });
      const element = h(
        "tr", { "data-member": id },
        h("th", { scope: "row" }, name, h("small", {}, member.seat, member.newcomer && " · new")),
        h("td", {}, member.party), chance,
        [fields.position, fields.owner, fields.note].map((control) => h("td", {}, control)),
      );
      rows.set(id, { element, fields, chance });
      update(rows.get(id), member);
    }
    return rows.get(id).element;
  }

  function update(row, member) {
    row.fields.show(member);
    const look = [member.chance, member.stance, member.position].join();
    if (look !== row.look) fill(row.chance, mark(member), member.chance);
    row.look = look;
  }

  function list() {
    const wanted = folded(words.value).split(/\s+/);
    const fits = (member) => {
      const text = folded([member.name, member.seat, member.owner, member.note].join(" "));
      const inParty = !party.value || member.party === party.value;
      return inParty && SHOWN[shown.value](member) && wanted.every((word) => text.includes(word));
    };
    const compare = COLUMNS[order.column] ?? ((a, b) => doubt(a) - doubt(b));
    const members = campaign.view.members.filter(fits).sort((a, b) => order.sign * compare(a, b));
    fill(body, members.slice(0, limit).map(rowOf));
    more.hidden = members.length <= limit;
    const sorted = order.column ? "." : ", the least certain first.";
    fill(caption, !more.hidden && `${limit} of `, plural(members.length, "member"), sorted);
  }

  function showAll() {
    limit = Infinity;
    list();
    body.rows[FIRST_ROWS].querySelector("button").focus();
  }

  /** A column sorts one way, then the other, and then not at all. */
  function sortBy(column) {
    if (order.column !== column) order = { column, sign: 1 };
    else order = order.sign > 0 ? { column, sign: -1 } : { column: null, sign: 1 };
    for (const head of heads) {
      const rises = order.sign > 0 !== (column === "Yea");
      head.ariaSort = head.textContent === order.column ? (rises ? "ascending" : "descending") : null;
    }
    list();
  }

  function moveBetweenRows(event) {
    const next = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
    if (!next || event.target.tagName !== "BUTTON") return;
    event.preventDefault();
    event.target.closest("tr")[next]?.querySelector("button").focus();
  }

  let seated;
  campaign.follow(() => {
    for (const [id, row] of rows) if (campaign.members.has(id)) update(row, campaign.members.get(id));
    const now = [...campaign.members.keys()].sort().join();
    if (now !== seated) list();
    seated = now;
  });
  return [
    h("div.filters", {}, labelled("Find a member", words), labelled("Party", party), labelled("Show", shown)),
    h("div.scroll", {}, h("table.members", {}, h("thead", {}, h("tr", {}, heads)), body)),
    h("p.note.table-foot", {}, caption, more),
  ];
}

// Drawing figures that the server has counted.

import { day, fill, h, plural, svg, time } from "./dom.js";

const DAY_MS = 86_400_000;
const SQUARE = 0.92; // half the side of an entered seat, as a share of a round seat's radius

function placed(element, left, width) {
  element.style.left = `${left}%`;
  if (width !== undefined) element.style.width = `${width}%`;
  return element;
}

/** A member's mark. It is round where the model infers, and square where the user has entered a position. */
export function mark(member) {
  return h(`i.mark.${member.stance}${member.position ? ".entered" : ""}`);
}

/** The expected yeas from the left and nays from the right, with the 90% range and the votes needed. */
export function tallyBar(count, { labels = false } = {}) {
  const share = (votes) => Math.min((100 * votes) / count.seats, 100);
  const [low, high] = count.interval;
  const nays = share(count.expected_nays ?? 0);
  const range = labels && h("span", {}, `90% range: ${low} to ${high}`);
  return h(
    `div.tally${labels ? ".large" : ""}`, {},
    placed(h("div.bar.yea"), 0, share(count.expected_yeas)),
    placed(h("div.bar.nay"), 100 - nays, nays),
    placed(h("div.range", {}, range), share(low), share(high - low)),
    placed(h("div.needed", {}, labels && h("span", {}, `${count.votes_needed} needed`)), share(count.votes_needed)),
  );
}

export function seatingChart(campaign, openMember) {
  const drawing = svg("svg", { class: "seats", role: "img", "aria-label": "A seat for each member, by chance of a yea" });
  const caption = h("p.pointed");
  const hint = "Point at a seat to see who sits there.";
  const memberAt = (event) => campaign.members.get(event.target.dataset.member);
  drawing.addEventListener("click", (event) => memberAt(event) && openMember(memberAt(event).member_id));
  drawing.addEventListener("pointerover", (event) => {
    const member = memberAt(event);
    if (!member) return;
    const source = member.position ? `you entered ${member.position}` : "inferred";
    fill(caption, h("b", {}, member.name), ` (${member.party}): ${member.chance} to vote yea, ${source}`);
  });
  drawing.addEventListener("pointerleave", () => fill(caption, hint));

  campaign.follow(({ chart, parties, chance }) => {
    const colors = new Map(parties.map((party) => [party.party, party.color]));
    const rims = chart.rims.map(([party, start, end]) =>
      svg("path", { d: `M${start}A${chart.rim} ${chart.rim} 0 0 1 ${end}`, stroke: colors.get(party) }),
    );
    const seats = chart.seats.map(([x, y, id]) => {
      const { stance, position } = campaign.members.get(id);
      if (!position) return svg("circle", { class: stance, cx: x, cy: y, r: chart.dot, "data-member": id });
      const half = SQUARE * chart.dot;
      const square = { x: x - half, y: y - half, width: 2 * half, height: 2 * half, rx: half / 4 };
      return svg("rect", { class: `${stance} entered`, ...square, "data-member": id });
    });
    drawing.setAttribute("viewBox", chart.box);
    const middle = [svg("text", { class: "big", y: -42 }, chance), svg("text", { y: 2 }, "chance to pass")];
    fill(drawing, rims, seats, middle);
    fill(caption, hint);
  });
  return [drawing, caption];
}

/** The expected yeas at each time that they moved, in steps up to now. */
export function countOverTime(counts) {
  if (counts.length < 2) return h("p.empty", {}, "The chart begins when the count first moves.");
  const start = Date.parse(counts[0].at);
  const last = counts.at(-1);
  const end = Math.max(Date.now(), Date.parse(last.at) + 0.05 * (Date.parse(last.at) - start));
  const votes = counts.flatMap((count) => [...count.interval, count.votes_needed, count.expected_yeas]);
  const [least, most] = [Math.max(Math.floor(Math.min(...votes)) - 1, 0), Math.ceil(Math.max(...votes)) + 1];
  const across = [...counts.map((count) => (100 * (Date.parse(count.at) - start)) / (end - start)), 100];
  const down = (value) => (100 * (most - value)) / (most - least);
  const steps = (pick) => counts.flatMap((count, at) => [at, at + 1].map((to) => [across[to], down(pick(count))]));
  const label = (kind, value, text) => {
    const element = h(`span.${kind}`, {}, text);
    element.style.top = `${down(value)}%`;
    return element;
  };

  const [first, yeas] = [counts[0], last].map((count) => Math.round(count.expected_yeas));
  const band = [...steps((count) => count.interval[1]), ...steps((count) => count.interval[0]).reverse()];
  const drawing = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": `From ${first} yeas to ${yeas}` },
    svg("polygon", { class: "band", points: band }),
    svg("polyline", { class: "needed-line", points: steps((count) => count.votes_needed) }),
    svg("polyline", { class: "count-line", points: steps((count) => count.expected_yeas) }),
  );
  // One label sits above its line and the other below, so that they never overlap.
  const [yeasSide, neededSide] = last.expected_yeas >= last.votes_needed ? ["above", "below"] : ["below", "above"];
  const began = Date.now() - start > DAY_MS ? day(start) : `${day(start)}, ${time(start)}`;
  return h(
    "div.over-time", {},
    h(
      "div.plot", {}, drawing,
      [most, least].map((value) => label("tick", value, value)),
      label(`end.count.${yeasSide}`, last.expected_yeas, plural(yeas, "yea")),
      label(`end.${neededSide}`, last.votes_needed, `${last.votes_needed} needed`),
    ),
    h("div.axis", {}, h("span", {}, began), h("span", {}, "Now")),
  );
}

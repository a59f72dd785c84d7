const { votes, marks } = JSON.parse(document.getElementById("votes").textContent);
document.getElementById("choose-vote").addEventListener("change", ({ target }) => {
  const vote = votes[target.selectedIndex];
  document.getElementById("cut").setAttribute("d", vote.cut);
  document.getElementById("tally").textContent = vote.tally;
  [...document.getElementById("ballots").children].forEach((mark, member) => {
    const [fill, stroke] = marks[vote.ballots[member]];
    mark.setAttribute("fill", fill);
    mark.setAttribute("stroke", stroke);
  });
});

findMembers((id, names) => {
  const movement = document.getElementById("movement");
  const career = movement && markOf(movement, id);
  const ink = { fill: "none", stroke: "#1d2430" };
  career?.ownerSVGElement.querySelector(".found").append(
    draw("path", { d: career.getAttribute("d"), "stroke-width": 2.5, ...ink }),
    draw("path", { d: career.dataset.intervals, "stroke-width": 1.5, ...ink }),
    draw("text", { x: "98%", y: 16, "text-anchor": "end", "font-weight": 700 }, `In black: ${names.get(id)}`),
  );
  const said = document.querySelector(`#members [data-id="${CSS.escape(id)}"]`)?.dataset.said ?? "not in the last period.";
  return career?.dataset.farEnd ? `${said} Voted no from the far end in ${career.dataset.farEnd}.` : said;
});

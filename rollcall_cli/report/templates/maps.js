"use strict";
const byId = (id) => document.getElementById(id);
const maps = JSON.parse(byId("maps").textContent);

function drawAgreement(data) {
  const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const agreement = bytes(data.agreement);
  const threeClass = bytes(data.three_class);
  const shared = new DataView(bytes(data.shared).buffer);
  // Only the lower triangle is stored.
  const pair = (a, b) => (a < b ? pair(b, a) : (a * (a + 1)) / 2 + b);
  const ramp = [[251, 243, 223], [111, 189, 180], [18, 48, 79]];
  const color = (value) => {
    if (value === data.too_few) return [222, 222, 222];
    const along = 2 * Math.max(0, (value - data.floor) / (100 - data.floor));
    const stop = along < 1 ? 0 : 1;
    return ramp[stop].map((from, channel) => from + (ramp[stop + 1][channel] - from) * (along - stop));
  };
  const colors = Array.from({ length: 256 }, (_, value) => [...color(value), 255]);

  const canvas = byId("agreement");
  const size = (canvas.width = canvas.height = data.members.length);
  const image = new ImageData(size, size);
  let furthest = [0, size - 1];
  for (let a = 0; a < size; a++) {
    for (let b = 0; b < size; b++) {
      image.data.set(colors[agreement[pair(a, b)]], 4 * (a * size + b));
      if (agreement[pair(a, b)] < agreement[pair(...furthest)]) furthest = [a, b];
    }
  }
  canvas.getContext("2d").putImageData(image, 0, 0);

  const choosers = [byId("first"), byId("second")];
  const describe = () => {
    const index = pair(...choosers.map((chooser) => Number(chooser.value)));
    const votes = shared.getUint16(2 * index, true).toLocaleString("en");
    byId("pair").textContent = agreement[index] === data.too_few
      ? `Both voted yea or nay on ${votes} roll calls, too few to compare.`
      : `They agreed on ${agreement[index]}% of the ${votes} roll calls where both voted yea or nay ` +
        `(${threeClass[index]}% in three classes).`;
  };
  const alphabetical = [...data.members.entries()].sort((a, b) => a[1].localeCompare(b[1]));
  choosers.forEach((chooser, end) => {
    chooser.append(...alphabetical.map(([index, name]) => new Option(name, index)));
    chooser.value = furthest[end];
    chooser.addEventListener("change", describe);
  });
  canvas.addEventListener("click", (event) => {
    const cell = (offset, extent) => Math.max(0, Math.min(size - 1, Math.floor((size * offset) / extent)));
    choosers[0].value = cell(event.offsetY, canvas.clientHeight);
    choosers[1].value = cell(event.offsetX, canvas.clientWidth);
    describe();
  });
  describe();
}

function drawPlane(rollcalls) {
  const plane = byId("plane");
  const chooser = byId("rollcall");
  const show = () => {
    const { votes, at, cut, label, tally } = rollcalls[chooser.value];
    plane.querySelectorAll("circle").forEach((dot, index) => dot.setAttribute("class", votes[index].replace("-", "gone")));
    ["x", "y"].forEach((name, index) => byId("bill").setAttribute(name, at[index]));
    ["x1", "y1", "x2", "y2"].forEach((name, index) => byId("cut").setAttribute(name, cut ? cut[index] : 0));
    byId("vote").textContent = `${tally} on ${label}`;
  };
  chooser.append(...rollcalls.map(({ label, tally }, index) => new Option(`${tally} ${label.slice(0, 90)}`, index)));
  chooser.addEventListener("change", show);
  byId("coloring").addEventListener("change", ({ target }) => {
    const byParty = plane.classList.toggle("by-party", target.value === "party");
    byId("vote-key").style.display = byParty ? "none" : "";
    byId("party-key").style.display = byParty ? "" : "none";
  });
  show();
}

drawAgreement(maps.agreement);
drawPlane(maps.rollcalls);

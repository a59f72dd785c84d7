// The buttons under a bill's headline: watch, import, export, save and publish.

import { api, download, tell, warn } from "./api.js";
import { button, fill, h, openDialog, plural } from "./dom.js";

export function actions(campaign) {
  const { query } = campaign;
  const watch = button("", () => {
    campaign.inTurn(() => api("watch", query, !campaign.view.watched)).then(() => campaign.refresh(), warn);
  });
  campaign.follow((view) => fill(watch, view.watched ? "★ Watching" : "☆ Watch"));
  const picker = h("input", { type: "file", accept: ".csv,.xlsx", hidden: true });
  picker.addEventListener("change", () => importSheet(campaign, picker));
  const save = () => campaign.inTurn(() => api("track", query, null)).then(() => tell("Saved to your track record."), warn);
  return h(
    "div.actions", {}, watch, picker,
    button("Import a sheet", () => picker.click()),
    button("Export the sheet", () => exportDialog(campaign)),
    button("Save to track record", save),
    button("Publish", () => publishDialog(campaign)),
  );
}

async function importSheet(campaign, picker) {
  const [file] = picker.files;
  const view = await campaign.change("sheet", () => file, { name: file.name }).catch(warn);
  picker.value = "";
  if (!view) return;
  const { members, left_out: leftOut, kept } = view.imported;
  const done = members ? `Updated ${plural(members, "member")}. Undo takes it all back.` : "The sheet had nothing new.";
  const rest = leftOut.length ? `\nLeft out, as no such member votes on this: ${leftOut.join(", ")}.` : "";
  const older = kept.length ? `\nKept as on the board, as the sheet has an earlier entry: ${kept.join(", ")}.` : "";
  tell(done + rest + older, { stays: Boolean(rest || older) });
}

function downloadFrom(dialog, campaign, path, options, suffix) {
  const query = { ...campaign.query, ...options };
  campaign.inTurn(() => download(path, query, `${query.bill}.${suffix}`)).then(() => dialog.close(), warn);
}

function exportDialog(campaign) {
  const as = (label, format) => button(label, () => downloadFrom(dialog, campaign, "sheet", { format }, format));
  const about = "A row for each member, with your positions, owners and notes. Fill it in anywhere, and import it again.";
  const formats = [as("Excel workbook", "xlsx"), as("CSV file", "csv")];
  const dialog = openDialog("box", "Export the sheet", h("div.stack", {}, h("p", {}, about), formats));
}

function publishDialog(campaign) {
  const withNotes = h("input", { type: "checkbox" });
  const publish = () => downloadFrom(dialog, campaign, "page", { notes: withNotes.checked ? "yes" : "no" }, "html");
  const parts = [
    h("p", {}, "You get one page that works anywhere. It shows every member's chance, and which positions you entered."),
    h("label.check", {}, withNotes, "Include owners and notes"),
    button("Download the page", publish, { class: "primary" }),
  ];
  const dialog = openDialog("box", "Publish this count", h("div.stack", {}, parts));
}

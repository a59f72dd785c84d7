// One bill's latest count, and the changes that the user makes to it.

import { api, warn } from "./api.js";
import { h, select } from "./dom.js";

const otherTabs = new BroadcastChannel("changes");
const POSITIONS = ["yea", "lean yea", "undecided", "lean nay", "nay", "absent"];

export class Campaign {
  #listeners = new Set();
  #queue = Promise.resolve();

  constructor(view) {
    this.query = { chamber: view.chamber, bill: view.bill };
    this.#show(view);
  }

  /** Call `draw` now and after every change. Returns a function that stops that. */
  follow(draw) {
    this.#listeners.add(draw);
    draw(this.view);
    return () => this.#listeners.delete(draw);
  }

  /** Run requests one at a time, so that an older count is never drawn over a newer one. */
  inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  refresh() {
    return this.inTurn(async () => this.#show(await api("bill", this.query))).catch(warn);
  }

  /** Send a change. The server answers with the new count once the change is on disk. */
  change(path, body, query = {}) {
    return this.inTurn(async () => {
      const view = await api(path, { ...this.query, ...query }, body());
      this.#show(view);
      otherTabs.postMessage(performance.timeOrigin);
      return view;
    });
  }

  #show(view) {
    this.view = view;
    this.members = new Map(view.members.map((member) => [member.member_id, member]));
    for (const draw of this.#listeners) draw(view);
  }
}

/** A control that saves one entry. `target` says which: {about, id, name, field}. */
export class Field {
  #saved = ""; // what the server held when the user began to change it
  #stored = ""; // what the server holds now
  #sending = 0;

  constructor(campaign, control, target) {
    this.control = control;
    const save = () => this.#save(campaign, target);
    control.addEventListener("change", save);
    control.addEventListener("input", () => control.classList.add("unsaved"));
    control.addEventListener("blur", () => control.value === this.#saved && this.show(this.#stored));
    control.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || control.tagName === "SELECT") return;
      event.preventDefault();
      save();
    });
  }

  /** Show the stored value, unless that would wipe what the user is typing. */
  show(value) {
    this.#stored = value;
    if (this.#sending || this.control.value !== this.#saved) return;
    if (value !== this.#saved) this.control.value = value;
    this.#saved = this.control.value;
    this.control.classList.remove("unsaved");
    this.control.classList.toggle("entered", Boolean(value));
  }

  async #save(campaign, target) {
    const typed = this.control.value;
    if (typed === this.#saved && !this.#sending) return;
    this.#sending += 1;
    try {
      await campaign.change("edits", () => [{ ...target, value: typed.trim(), was: this.#saved }]);
      this.#saved = typed;
    } catch (error) {
      // Typed text stays, marked as unsaved, and saving it again replaces what another tab wrote.
      await campaign.refresh();
      if (this.control.tagName === "SELECT") this.control.value = this.#stored;
      this.#saved = this.#stored;
      warn(error);
    }
    this.#sending -= 1;
    this.show(this.#stored);
  }
}

/** Make the controls for a member's position, owner and note. */
export function memberFields(campaign, { member_id: id, name }) {
  const label = (what) => ({ "aria-label": `${what} ${name}` });
  const positions = [["", "Not entered"], ...POSITIONS.map((word) => [word, word[0].toUpperCase() + word.slice(1)])];
  const controls = {
    position: select(label("Position of"), positions),
    owner: h("input", { ...label("Owner of"), placeholder: "Owner", list: "owners", autocomplete: "off" }),
    note: h("textarea", { ...label("Note on"), placeholder: "Note", rows: 1 }),
  };
  const fields = Object.entries(controls).map(([field, control]) => [
    field,
    new Field(campaign, control, { about: "member", id, name, field }),
  ]);
  return { ...controls, show: (member) => fields.forEach(([name, field]) => field.show(member[name])) };
}

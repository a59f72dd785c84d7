// Talking to the server, and telling the user how that is going.

import { button, fill, h } from "./dom.js";

const SLOW_MS = 600;
const MESSAGE_MS = 4000;
const progress = document.getElementById("progress");
const message = document.getElementById("message");
const waiting = new Set();
let messageTimer;

/** Move the key from the address to this origin's storage, which no other site or port can read. */
export function takeKey() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!key) return;
  localStorage.setItem("key", key);
  history.replaceState(null, "", "/");
}

function send(path, query, body) {
  return fetch(`/api/${path}?${new URLSearchParams(query)}`, {
    method: body === undefined ? "GET" : "POST",
    headers: { Authorization: `Bearer ${localStorage.getItem("key")}` },
    body: body instanceof Blob ? body : JSON.stringify(body),
  });
}

async function request(path, query, body) {
  const call = { started: Date.now() };
  if (path !== "path") waiting.add(call); // A path shows its own progress.
  try {
    const response = await send(path, query, body).catch(() => {
      throw new Error("The board has stopped. Start it again in your terminal; all that it confirmed is kept.");
    });
    if (!response.ok) throw new Error((await response.json()).error);
    return response;
  } finally {
    waiting.delete(call);
    if (!waiting.size) progress.hidden = true;
  }
}

/** Ask the server something. With a body, this changes something. */
export async function api(path, query = {}, body = undefined) {
  return (await request(path, query, body)).json();
}

export async function download(path, query, name) {
  const href = URL.createObjectURL(await (await request(path, query)).blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), MESSAGE_MS);
}

/** Confirm something briefly. A problem stays until it is dismissed. */
export function tell(text, { stays = false } = {}) {
  clearTimeout(messageTimer);
  fill(message, h("span", {}, text), stays && button("Dismiss", () => (message.hidden = true)));
  message.className = stays ? "stays" : "";
  message.hidden = false;
  if (!stays) messageTimer = setTimeout(() => (message.hidden = true), MESSAGE_MS);
}

export function warn(error) {
  tell(error.message, { stays: true });
}

async function showProgress() {
  const [oldest] = waiting;
  if (oldest && Date.now() - oldest.started > SLOW_MS) {
    const { doing } = await send("progress", {}).then((response) => response.json()).catch(() => ({}));
    const seconds = Math.round((Date.now() - oldest.started) / 1000);
    const detail = h("small", { "aria-hidden": "true" }, `${seconds} seconds so far`);
    fill(progress, h("i.spinner"), h("span", {}, doing || "Reading the record…", detail));
    progress.hidden = !waiting.size;
  }
  setTimeout(showProgress, SLOW_MS);
}

showProgress();

// Sends the operator's forms without leaving the page, so that it keeps its place and its search,
// and keeps the headsets' states current.
/// <reference lib="dom.iterable" />

const ACTION_TIMEOUT_MS = 10000;
const MESSAGE_MS = 5000;
const FADE_MS = 400;
const STATIONS_PAUSE_MS = 1000;
const STATIONS_PATIENCE_MS = 3000;
const UNREACHABLE = "The board did not answer. Check that it is running, and try again.";

let isBusy = false;

/**
 * @param {string} text
 * @param {boolean} isRefusal
 */
function say(text, isRefusal) {
  const message = document.getElementById("message");
  message?.classList.toggle("refused", isRefusal);
  message?.replaceChildren(text);
  for (const fade of message?.getAnimations() ?? []) fade.cancel();
  // A refusal stays until it is tapped.
  if (!isRefusal) message?.animate({ opacity: 0 }, { delay: MESSAGE_MS, duration: FADE_MS, fill: "forwards" });
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
function send(form, button) {
  const fields = new URLSearchParams([...new FormData(form, button)].map(([name, value]) => [name, String(value)]));
  const signal = AbortSignal.timeout(ACTION_TIMEOUT_MS);
  if (form.method === "get") {
    history.replaceState(null, "", `/operator?${fields}`);
    return fetch(location.href, { signal });
  }
  fields.set("search", new URLSearchParams(location.search).get("search") ?? "");
  return fetch(form.action, { method: "POST", body: fields, signal });
}

/**
 * Puts the new controls in place of the old, with the same panels open.
 * @param {HTMLElement} controls
 */
function show(controls) {
  for (const panel of document.querySelectorAll(".stays-open[open]")) {
    controls.querySelector(`#${panel.id}`)?.setAttribute("open", "");
  }
  const top = scrollY;
  document.getElementById("controls")?.replaceWith(controls);
  scrollTo({ top });
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function submit(form, button) {
  const answer = await send(form, button);
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  if (answer.status === 401) return document.body.replaceWith(page.body);
  const typed = form.querySelector("[name=name]");
  const message = page.getElementById("message")?.textContent ?? "";
  const controls = page.getElementById("controls");
  // A name that was refused stays in its box, to be mended.
  if (controls && (answer.ok || !typed)) show(controls);
  say(message, !answer.ok);
}

/**
 * Brings the list up to date. Rows and buttons stay in place, so that a tap or a half-typed label is not lost.
 * @param {HTMLElement} list
 * @param {HTMLElement} fresh
 */
function updateStations(list, fresh) {
  /** @param {HTMLElement} parent */
  const rowsOf = (parent) => new Map([...parent.querySelectorAll("li")].map((row) => [row.dataset.letters, row]));
  const rows = rowsOf(list);
  for (const [letters, freshRow] of rowsOf(fresh)) {
    const row = rows.get(letters);
    rows.delete(letters);
    if (!row) {
      list.append(freshRow);
      continue;
    }
    row.querySelector(".facts")?.replaceWith(freshRow.querySelector(".facts") ?? "");
    const freshButtons = freshRow.querySelectorAll("button");
    for (const [index, button] of row.querySelectorAll("button").entries()) {
      button.disabled = freshButtons[index].disabled;
      button.dataset.confirm = freshButtons[index].dataset.confirm ?? "";
    }
  }
  for (const gone of rows.values()) gone.remove();
}

async function fetchStations() {
  const answer = await fetch("/operator/stations", { signal: AbortSignal.timeout(STATIONS_PATIENCE_MS) });
  return new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("stations");
}

async function followStations() {
  while (document.getElementById("stations")) {
    const fresh = await fetchStations().catch(() => null);
    const list = document.getElementById("stations");
    if (list && fresh) updateStations(list, fresh);
    document.getElementById("stale")?.toggleAttribute("hidden", fresh !== null);
    await new Promise((resume) => setTimeout(resume, STATIONS_PAUSE_MS));
  }
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.matches("#enter, #lock")) return;
  event.preventDefault();
  const question = event.submitter?.dataset.confirm;
  if (isBusy || (question && !confirm(question))) return;
  isBusy = true;
  await submit(form, event.submitter).catch(() => say(UNREACHABLE, true));
  isBusy = false;
});

document.querySelector(".toast")?.addEventListener("click", () => say("", false));
followStations();

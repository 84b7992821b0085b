// Sends the operator's forms without leaving the page, so that it keeps its place and its search.
/// <reference lib="dom.iterable" />

const ACTION_TIMEOUT_MS = 10000;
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

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.matches("#enter, #lock")) return;
  event.preventDefault();
  if (isBusy) return;
  isBusy = true;
  await submit(form, event.submitter).catch(() => say(UNREACHABLE, true));
  isBusy = false;
});

document.querySelector(".toast")?.addEventListener("click", () => say("", false));

// Keeps the TV page current, shrinks text that would be cut off, and says when the board is down.
/// <reference lib="dom.iterable" />

const PAUSE_MS = 200;
const PATIENCE_MS = 2000;
/** One lost request is not worth a warning. */
const FAILURES_TO_WARN = 2;
const SHRINK = 0.92;
const MAX_SHRINKS = 16;

/**
 * Shrinks the text in each `.fit` box until all of it is inside.
 * @param {ParentNode} root
 */
function fit(root) {
  let texts = [...root.querySelectorAll(".fit > *")].filter((text) => text instanceof HTMLElement);
  for (let shrinks = 0; texts.length > 0 && shrinks <= MAX_SHRINKS; shrinks++) {
    for (const text of texts) text.style.fontSize = `${SHRINK ** shrinks}em`;
    texts = texts.filter((text) => text.offsetHeight > (text.parentElement?.clientHeight ?? 0));
  }
}

/** @returns {Promise<string | null>} */
async function poll() {
  try {
    const answer = await fetch(`/now${location.search}`, { signal: AbortSignal.timeout(PATIENCE_MS) });
    return answer.ok ? await answer.text() : null;
  } catch {
    return null;
  }
}

async function follow() {
  /** Each section's markup as it came, by its id. */
  const shown = new Map();
  let failures = 0;
  for (;;) {
    const markup = await poll();
    failures = markup === null ? failures + 1 : 0;
    document.getElementById("offline")?.toggleAttribute("hidden", failures < FAILURES_TO_WARN);
    // The board has escaped every name in it.
    for (const section of new DOMParser().parseFromString(markup ?? "", "text/html").querySelectorAll("section")) {
      if (shown.get(section.id) === section.outerHTML) continue;
      shown.set(section.id, section.outerHTML);
      document.getElementById(section.id)?.replaceWith(section);
      fit(section);
    }
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
  }
}

for (const event of ["load", "resize"]) addEventListener(event, () => fit(document));
document.fonts.addEventListener("loadingdone", () => fit(document));
fit(document);
follow();

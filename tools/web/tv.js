// Keeps the TV page current, and rides out a board that is restarting.

const PAUSE_MS = 200;
const PATIENCE_MS = 2000;

/** @param {HTMLElement} main */
async function follow(main) {
  let shown = "";
  for (;;) {
    const now = await fetch("/now", { signal: AbortSignal.timeout(PATIENCE_MS) })
      .then((answer) => (answer.ok ? answer.text() : null))
      .catch(() => null);
    main.classList.toggle("stale", now === null);
    if (now !== null && now !== shown) {
      // The board has escaped every name in it.
      main.innerHTML = now;
      shown = now;
    }
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
  }
}

document.querySelectorAll("main").forEach(follow);

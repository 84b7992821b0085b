// Opens the browser's print dialog, which can also save a PDF.

document.getElementById("print")?.addEventListener("click", () => print());

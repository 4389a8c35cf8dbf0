// Links to the pictures that the page already holds, so that none is stored twice.
for (const link of document.querySelectorAll(".save .png")) {
  link.href = link.closest("figure").querySelector("img").src;
}
for (const link of document.querySelectorAll(".save .svg")) {
  const drawing = new XMLSerializer().serializeToString(link.closest("figure").querySelector("svg"));
  link.href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(drawing)}`;
}

// Paper has no folds.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open])");
  closed.forEach((fold) => (fold.open = true));
  addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)), { once: true });
});

// Conveniences for the owner's pages. Every page works without them.

// The clipboard exists only on HTTPS and localhost. Elsewhere a click selects the text.
for (const block of window.isSecureContext ? document.querySelectorAll("[data-copy]") : []) {
  const text = block.textContent;
  const button = Object.assign(document.createElement("button"), {
    type: "button",
    className: "quiet copy",
    textContent: "Copy",
  });
  button.addEventListener("click", () => {
    void navigator.clipboard.writeText(text).then(() => (button.textContent = "Copied"));
  });
  block.before(button);
}

// A control that changes which other controls apply sends its form at once.
document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement && target.dataset.submit !== undefined) {
    target.form?.requestSubmit(document.getElementById(target.dataset.submit));
  }
});

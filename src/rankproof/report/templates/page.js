// The page reads well without this. It adds the buttons, and marks the boxes that scroll sideways.
for (const command of document.querySelectorAll(".command")) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" });
  button.setAttribute("aria-live", "polite");
  button.setAttribute("aria-description", command.textContent);
  button.onclick = async () => {
    getSelection().selectAllChildren(command);
    try {
      await navigator.clipboard.writeText(command.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
  };
  button.onblur = () => (button.textContent = "Copy");
  command.after(button);
}

const unfold = Object.assign(document.createElement("button"), { type: "button", textContent: "Unfold everything" });
unfold.onclick = () => document.querySelectorAll("details").forEach(fold => (fold.open = true));
document.querySelector(".folding")?.append(unfold);

const boxes = [...document.querySelectorAll(".formula, .scroll, .witness > div > div, article p, .mutants li, .trust dd, .hypotheses dd")];
let pending;
function markWide() {
  cancelAnimationFrame(pending);
  pending = requestAnimationFrame(() => {
    const wide = boxes.map(box => box.checkVisibility?.() !== false && box.scrollWidth > box.clientWidth + 1);
    boxes.forEach((box, i) => {
      box.classList.toggle("scrolls", wide[i]);
      if (wide[i]) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
    });
  });
}
addEventListener("resize", markWide);
addEventListener("toggle", markWide, true);
addEventListener("load", () => document.fonts.ready.then(markWide));

// The page reads well without this. It adds the filter, and opens the step that a link leads to.
const filter = document.getElementById("filter");
function showChosen() {
  for (const part of document.querySelectorAll("[data-has]")) {
    part.hidden = Boolean(filter.value) && !part.dataset.has.split(" ").includes(filter.value);
  }
}
function openTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target) return;
  if (target.closest("[hidden]")) {
    filter.value = "";
    showChosen();
  }
  if (target.matches("details")) target.open = true;
  target.scrollIntoView({ block: target.matches("details") ? "center" : "start" });
}
if (filter) {
  filter.parentElement.hidden = false;
  filter.addEventListener("change", showChosen);
}
addEventListener("hashchange", openTarget);
openTarget();

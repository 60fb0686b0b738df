/** A link to a participant opens their details. */
function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
}
addEventListener("hashchange", reveal);
reveal();

const openAll = /** @type {HTMLInputElement} */ (document.getElementById("open-all"));
openAll.addEventListener("change", () => {
  for (const details of document.querySelectorAll("#participants details")) details.toggleAttribute("open", openAll.checked);
});

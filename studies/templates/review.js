const page = document.body.dataset;
const number = Number(page.case);
let busy = false;

/**
 * @param {string} id
 * @param {string | null | undefined} text
 */
function show(id, text) {
  document.getElementById(id)?.replaceChildren(text ?? "");
}

/**
 * @param {string} path
 * @param {object} choice
 * @param {() => void} then
 */
async function post(path, choice, then) {
  if (busy) return;
  busy = true;
  const reply = await fetch(path, { method: "POST", body: JSON.stringify({ case: number, ...choice }) }).catch(() => null);
  if (reply?.ok) return then();
  busy = false;
  show("message", reply ? await reply.text() : "Not saved: sheetlab review has ended.");
}

/** @param {object} choice */
const decide = (choice) => post("decide", choice, () => location.replace(`?case=${number}`));

addEventListener("click", ({ target }) => {
  const button = /** @type {Element} */ (target).closest("button");
  const { at, undo } = button?.dataset ?? {};
  if (at && page.cell) decide({ cell: page.cell, at });
  if (undo !== undefined) decide({ cell: undo || null });
  if (button?.id === "finish") post("finish", {}, () => (document.body.textContent = "Finished. You can close this tab."));
});
addEventListener("submit", (event) => {
  event.preventDefault();
  const form = new FormData(/** @type {HTMLFormElement} */ (event.target));
  decide(form.has("at") ? { cell: page.cell, at: form.get("at") } : { wrong: form.getAll("wrong"), reason: form.get("reason") });
});
addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLInputElement && event.target.type === "text";
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || isTyping) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (control instanceof HTMLElement) control.click();
});
addEventListener("mouseover", ({ target }) => {
  if (target instanceof HTMLElement && target.matches(".grid button")) show("formula", target.title || target.parentNode?.textContent);
});
document.querySelector(".chosen")?.scrollIntoView({ block: "center", inline: "nearest" });

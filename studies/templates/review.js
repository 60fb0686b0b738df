const page = document.body.dataset;
const number = Number(page.case);
const say = (text) => (document.getElementById("message").textContent = text);
let busy = false;

async function post(path, choice, then) {
  if (busy) return;
  busy = true;
  const reply = await fetch(path, { method: "POST", body: JSON.stringify({ case: number, ...choice }) }).catch(() => null);
  if (reply?.ok) return then();
  busy = false;
  say(reply ? await reply.text() : "Not saved: sheetlab review has ended.");
}
const decide = (choice) => post("decide", choice, () => location.replace(`?case=${number}`));

addEventListener("click", ({ target }) => {
  const { at, undo } = target.closest("button")?.dataset ?? {};
  if (at && page.cell) decide({ cell: page.cell, at });
  if (undo !== undefined) decide({ cell: undo || null });
  if (target.id === "finish") post("finish", {}, () => (document.body.textContent = "Finished. You can close this tab."));
});
addEventListener("submit", (event) => {
  event.preventDefault();
  const form = new FormData(event.target);
  decide(form.has("at") ? { cell: page.cell, at: form.get("at") } : { wrong: form.getAll("wrong"), reason: form.get("reason") });
});
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.type === "text") return;
  document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`)?.click();
});
addEventListener("mouseover", ({ target }) => {
  if (target.matches(".grid button")) document.getElementById("formula").textContent = target.title || target.parentNode.textContent;
});
document.querySelector(".chosen")?.scrollIntoView({ block: "center", inline: "nearest" });

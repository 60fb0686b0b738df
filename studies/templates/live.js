// The server draws everything. This fetches its drawing, and reports clicks and what was on screen.

/** @type {string | undefined} */
let version;
/** @type {string | undefined} */
let seen;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** @param {string} id An element that the page always has. */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} path
 * @param {string} [action] JSON to post.
 */
async function call(path, action) {
  const reply = await fetch(path, action ? { method: "POST", body: action } : {});
  if (!reply.ok) throw new Error(await reply.text());
  return reply.text();
}

async function draw(go = "") {
  const html = await call(`view?${sessionStorage.place ?? ""}&${go}`);
  const scrolled = ["sheet", "list"].map((id) => {
    const pane = document.getElementById(id);
    return { id, left: pane?.scrollLeft, top: pane?.scrollTop };
  });
  const [{ part }, focused] = [byId("view").dataset, document.activeElement?.id];
  byId("view").outerHTML = html;
  const view = byId("view").dataset;
  [version, sessionStorage.place] = [view.version, view.place];
  for (const { id, left = 0, top = 0 } of scrolled) {
    if (id === "list" ? !go.startsWith("from") : !go || part === view.part) byId(id).scrollTo(left, top);
  }
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  if (go.startsWith("show")) document.querySelectorAll(".chosen").forEach(reveal);
}

/** @param {Element} element */
function reveal(element) {
  element.scrollIntoView({ block: "nearest", inline: "nearest" });
}

async function poll() {
  if ((await call("version")) !== version) await draw();
  const { inspection } = byId("view").dataset;
  if (inspection && inspection !== seen && !document.hidden) {
    await call("action", `{"seen":${inspection}}`);
    seen = inspection;
  }
}

/**
 * One step at a time, so that an older drawing never replaces a newer one.
 * @param {() => Promise<unknown>} step
 */
function enqueue(step) {
  queue = queue.then(step).then(() => true, () => false).then((ok) => (byId("ended").hidden = ok));
  return queue;
}

document.addEventListener("click", ({ target }) => {
  const { go, action, finding } = /** @type {Element} */ (target).closest("button")?.dataset ?? {};
  if (action) enqueue(() => call("action", `{"${action}":${finding}}`));
  if (action || go) enqueue(() => draw(go));
});
document.addEventListener("visibilitychange", () => enqueue(poll));
for (;;) {
  await enqueue(poll);
  await new Promise((resume) => setTimeout(resume, 200));
}

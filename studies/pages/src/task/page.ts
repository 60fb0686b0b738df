// The parts of the task page. The server gives `#task` with the instructions inside.

type Child = Node | string;

/** Text stays text: nothing here is parsed as HTML. */
export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The narrowest that the instructions and the sheet can be dragged, in pixels. */
const NARROWEST = 240;

export class Page {
  readonly sheet = element("div", { id: "spreadsheet" });
  readonly status = element("span", { id: "saving", role: "status" }, "Opening the workbook…");
  readonly #notices = element("div", { id: "notices" });
  readonly #side = element("aside", { id: "side", hidden: true });

  constructor(readonly root: HTMLElement) {
    const instructions = root.querySelector<HTMLElement>("#instructions");
    const bar = element("div", { id: "bar" }, this.status);
    if (instructions) {
      const toggle = element("button", { type: "button" }, "Hide the instructions");
      const handle = this.#handle(instructions);
      toggle.onclick = () => {
        handle.hidden = instructions.hidden = !instructions.hidden;
        toggle.textContent = instructions.hidden ? "Show the instructions" : "Hide the instructions";
      };
      bar.prepend(toggle);
      root.append(handle);
    }
    root.append(element("div", { id: "work" }, bar, this.sheet, this.#notices), this.#side);
    // After a click on one of these, the keys still go to the sheet.
    root.addEventListener("mousedown", (event) => {
      if ((event.target as Element).closest(":is(#list, #flags, #bar, #notices) button")) event.preventDefault();
    });
  }

  #handle(instructions: HTMLElement): HTMLElement {
    const handle = element("div", { id: "handle", title: "Drag to make the instructions wider" });
    handle.onpointerdown = (event) => {
      event.preventDefault();
      handle.setPointerCapture(event.pointerId);
    };
    handle.onpointermove = ({ pointerId, clientX }) => {
      const widest = this.root.clientWidth - this.#side.clientWidth - NARROWEST;
      if (handle.hasPointerCapture(pointerId)) instructions.style.width = `${Math.max(NARROWEST, Math.min(clientX, widest))}px`;
    };
    return handle;
  }

  /** Adds a part to the column beside the sheet. */
  panel(id: string): HTMLElement {
    this.#side.hidden = false;
    return this.#side.appendChild(element("div", { id }));
  }

  /** Shows a notice over the sheet, in place of the last of its kind. Without content, that one is removed. */
  notice(kind: string, ...content: Child[]): void {
    const old = this.#notices.querySelector<HTMLElement>(`[data-kind="${kind}"]`);
    const notice = element("p", { role: "alert" }, ...content);
    notice.dataset.kind = kind;
    if (old?.textContent === notice.textContent) return;
    old?.remove();
    if (content.length > 0) this.#notices.append(notice);
  }

  /** A notice that can be closed, and goes with the next edit. */
  warn(text: string): void {
    const close = element("button", { type: "button", onclick: () => this.notice("warning") }, "OK");
    this.notice("warning", element("span", {}, text), close);
  }
}

// Calls to the server. One that meets a lost connection or a busy server is made again until it is answered.

/** The server will not do the call, however often it is asked. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    reason: string,
  ) {
    super(reason);
  }
}

const [FIRST_PAUSE, LONGEST_PAUSE] = [250, 4000];
/** A connection may be lost without a word. The server knows an edit that comes twice. */
const PATIENCE = 30_000;
const [TIMED_OUT, GONE, TOO_MANY] = [408, 410, 429];

export class Calls {
  /** `onTrouble` is told why a call must wait, and then nothing once one has been answered. */
  constructor(
    readonly address: string,
    private readonly onTrouble: (reason?: string) => void,
  ) {}

  async make<T>(name: string, body: object = {}): Promise<T> {
    for (let pause = FIRST_PAUSE; ; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
      const { status, text } = await this.#post(name, JSON.stringify(body));
      if (status === 200) {
        this.onTrouble();
        return JSON.parse(text) as T;
      }
      // The task is over, and the page behind it says how to go on.
      if (status === GONE) this.onGone();
      if (status >= 400 && status < 500 && status !== TIMED_OUT && status !== TOO_MANY) throw new Refusal(status, text);
      if (status !== TOO_MANY) this.onTrouble(status === 503 && !text.startsWith("<") ? text : "There is no connection to the server.");
      await new Promise((resume) => setTimeout(resume, pause));
    }
  }

  onGone = (): void => location.reload();

  async #post(name: string, body: string): Promise<{ status: number; text: string }> {
    try {
      const headers = { "Content-Type": "application/json" };
      const reply = await fetch(this.address + name, { method: "POST", headers, body, signal: AbortSignal.timeout(PATIENCE) });
      return { status: reply.status, text: await reply.text() };
    } catch {
      return { status: 0, text: "" };
    }
  }
}

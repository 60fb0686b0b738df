// Tells the server that the person is at work. It is the same in every condition, and times are counted by it.

import type { Calls } from "./calls";

/** In milliseconds. The analysis takes three times as long a silence for time away. */
const INTERVAL = 15_000;
/** Without a key or a move of the pointer for this long, the person has left the desk. */
const IDLE = 5 * 60_000;

export function reportPresence(calls: Calls): void {
  let [lastInput, isSending] = [Date.now(), false];
  const isIdle = () => Date.now() - lastInput > IDLE;
  const report = async () => {
    if (isSending || isIdle()) return;
    isSending = true;
    // Why a call is refused is told when an edit is.
    await calls.make("present").catch(() => {});
    isSending = false;
  };
  const noteInput = () => {
    const wasIdle = isIdle();
    lastInput = Date.now();
    if (wasIdle) void report();
  };
  for (const kind of ["keydown", "pointerdown", "pointermove", "wheel"]) addEventListener(kind, noteInput, { capture: true, passive: true });
  document.addEventListener("visibilitychange", () => void report());
  setInterval(() => document.hidden || void report(), INTERVAL);
}

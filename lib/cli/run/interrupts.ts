import { printAside } from "../terminal";

const GRACE_MS = 20_000;
/** Under npm one Ctrl-C arrives twice: from the terminal, and passed on. */
const ECHO_MS = 500;

/** The first Ctrl-C lets the calls in flight finish, as they are paid for. Another, or time, gives them up. */
export function catchInterrupts() {
  const interrupt = new AbortController();
  const abandon = new AbortController();
  let firstAt: number | null = null;
  function onSignal() {
    if (firstAt === null) {
      firstAt = Date.now();
      printAside("\nStopping once the calls in flight have ended. Press Ctrl-C again to give them up.");
      interrupt.abort();
      setTimeout(() => abandon.abort(), GRACE_MS).unref();
    } else if (Date.now() - firstAt > ECHO_MS) abandon.abort();
  }
  const signals = ["SIGINT", "SIGTERM"];
  for (const signal of signals) process.on(signal, onSignal);
  return {
    interrupt: interrupt.signal,
    abandon: abandon.signal,
    release: () => signals.forEach((signal) => process.off(signal, onSignal)),
  };
}

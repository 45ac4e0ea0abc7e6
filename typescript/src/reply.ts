import { attempt, type NativeMonitor, type NativeReply } from "./native.js";
import type { Decision } from "./types.js";

/** A reply that is streamed. Show what each `push` gives, and then what `end` gives. */
export class Reply {
  readonly #monitor: NativeMonitor;
  readonly #native: NativeReply;
  #decision: Decision | undefined;
  /** The first half of a surrogate pair that a piece ended in. */
  #half = "";

  /** @internal */
  constructor(monitor: NativeMonitor) {
    this.#monitor = monitor;
    this.#native = monitor.beginReply();
  }

  /** Takes the next piece, and gives the text that may be shown now, which is often none. */
  push(piece: string): string {
    const text = this.#half.concat(piece);
    this.#half = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
    return attempt(() => this.#native.push(text.slice(0, text.length - this.#half.length)));
  }

  /** Judges the whole reply as `say` does, and gives the text that was held, or else the fallback reply. */
  end(): string {
    const last = attempt(() => this.#native.push(this.#half));
    const [rest, decision] = attempt(() => this.#monitor.endReply(this.#native));
    this.#decision = JSON.parse(decision) as Decision;
    return last + rest;
  }

  /** Pushes each of `pieces` and ends, giving all that is to be shown. */
  async *through(pieces: AsyncIterable<string> | Iterable<string>): AsyncGenerator<string, void> {
    for await (const piece of pieces) {
      const released = this.push(piece);
      if (released) yield released;
    }
    const rest = this.end();
    if (rest) yield rest;
  }

  /** The decision on the whole reply, once it has ended. */
  get decision(): Decision | undefined {
    return this.#decision;
  }
}

/** What `guard` and the agent frameworks all do with a monitor. */

import { AsyncLocalStorage } from "node:async_hooks";

import { type Content, contentOf } from "./content.js";
import { InputError, Stopped, Withheld } from "./errors.js";
import { type CallOptions, Monitor } from "./monitor.js";
import { native } from "./native.js";
import type { Arguments, Decision } from "./types.js";

const gates = new WeakMap<Monitor, Gate>();
const inTool = new AsyncLocalStorage<{ gate: Gate; id: string | undefined }>();

export class Gate {
  readonly #reminders: string[] = [];
  /** The ids of the calls that are running. What a tool starts can outlive it. */
  readonly #running = new Set<string | undefined>();

  private constructor(readonly monitor: Monitor) {}

  /** The one gate of `monitor`. */
  static of(monitor: Monitor): Gate {
    if (!(monitor instanceof Monitor)) {
      throw new InputError("give a Monitor, a new one for each conversation: `new Monitor(policy)`");
    }
    const gate = gates.get(monitor) ?? new Gate(monitor);
    gates.set(monitor, gate);
    return gate;
  }

  /** Whether one of this conversation's tools is running this code. An agent there speaks to the tool, not the user. */
  get isInTool(): boolean {
    const call = inTool.getStore();
    return call?.gate === this && this.#running.has(call.id);
  }

  /**
   * Passes on the user's messages, and gives the decision on the first that is stopped.
   *
   * The prompt of an agent that a tool starts is not the user's: a model wrote it, and could otherwise give itself
   * the user's consent.
   */
  hear(texts: readonly string[]): Decision | undefined {
    for (const text of inTool.getStore() ? [] : texts) {
      const decision = this.#noted(this.monitor.user(text));
      if (!decision.allowed) return decision;
    }
    return undefined;
  }

  /** The decision on a reply that is stopped, or nothing if the reply may be sent. */
  say(text: string): Decision | undefined {
    const decision = text.trim() ? this.monitor.say(text) : undefined;
    return decision?.allowed ? undefined : decision;
  }

  /** What the model is told with its next request: what is new, and what it must do before its turn ends. */
  takeNotice(): string {
    return [this.takeReminders(), this.monitor.due].filter(Boolean).join("\n");
  }

  takeReminders(): string {
    return this.#reminders.splice(0).join("\n");
  }

  /** The decision on a call that is not made yet. A question joins the monitor's asks, once. */
  foresee(tool: string, args: unknown): Decision {
    const decision = ruled(() => this.monitor.peek(tool, args as Arguments));
    const isNew = decision.ask !== undefined && this.monitor.asks.every((ask) => ask.id !== decision.ask);
    return isNew ? this.call(tool, args) : decision;
  }

  /** Judges a call that a model wrote. If it is stopped, `replacement` is what the model is given. */
  call(tool: string, args: unknown, options?: CallOptions): Decision {
    const decision = ruled(() => this.monitor.call(tool, args as Arguments, options));
    return decision.allowed ? decision : { ...decision, replacement: native.blocked(decision.reason) };
  }

  /** The same, but throws `Stopped`. */
  admit(tool: string, args: unknown, options: CallOptions): void {
    const decision = this.call(tool, args, options);
    if (!decision.allowed) throw new Stopped(decision);
  }

  /** Closes an ask that a person has refused. One that is not listed any more needs no closing. */
  dismiss(id: string | undefined): void {
    if (id && this.monitor.asks.some((ask) => ask.id === id)) this.monitor.reject(id);
  }

  /** An allowed call did not run after all, so it stops counting. */
  withdraw(id: string | undefined): void {
    this.#running.delete(id);
    this.monitor.result("", { id, error: true });
  }

  /** Judges a result, and throws `Withheld` if it must not be shown. */
  answer(id: string | undefined, { result, error, beside }: Content): void {
    this.#running.delete(id);
    const decision = this.#noted(this.monitor.result(result, { id, error, beside }));
    if (!decision.allowed) throw new Withheld(decision);
  }

  /** Judges what a call threw. One that was cancelled or timed out may yet take effect, so it counts still. */
  fail(id: string | undefined, error: unknown, signal?: AbortSignal): void {
    this.#running.delete(id);
    const isCancelled = signal?.aborted || (error instanceof Error && /^(Abort|Timeout)Error$/.test(error.name));
    const result = error instanceof Error ? error.message : error;
    if (!isCancelled) return this.answer(id, { result, error: true });
    const decision = this.monitor.copy().result(result, { id, error: true });
    if (!decision.allowed) throw new Withheld(decision);
  }

  /** Does `work` as the code of the call `id`. */
  inside<T>(id: string | undefined, work: () => T): T {
    this.#running.add(id);
    return inTool.run({ gate: this, id }, work);
  }

  /** Runs a call that was admitted, and judges what it returns or throws. */
  async run<T>(
    id: string | undefined,
    work: () => T | PromiseLike<T>,
    { signal, read = contentOf }: { signal?: AbortSignal; read?: (output: T) => Content } = {},
  ): Promise<T> {
    let output: T;
    try {
      output = await this.inside(id, work);
    } catch (error) {
      this.fail(id, error, signal);
      throw error;
    }
    this.answer(id, read(output));
    return output;
  }

  #noted(decision: Decision): Decision {
    if (decision.reminder) this.#reminders.push(decision.reminder);
    return decision;
  }
}

/** Arguments that cannot be read are denied, so that the model can try again. */
function ruled(judge: () => Decision): Decision {
  try {
    return judge();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { allowed: false, outcome: "deny", rules: [], reason: error.message, objections: [], warnings: [] };
  }
}

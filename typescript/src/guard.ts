import { randomUUID } from "node:crypto";

import { InputError, Stopped } from "./errors.js";
import { Gate } from "./gate.js";
import type { Monitor } from "./monitor.js";
import type { Arguments, Decision } from "./types.js";

export interface GuardOptions {
  /** Answers an ask. Without it, an ask throws `Stopped`. */
  ask?: (decision: Decision) => boolean | PromiseLike<boolean>;
}

/**
 * Guards `run` as the tool called `tool`. Its first parameter is the call's arguments.
 *
 * The guarded function throws `Stopped` in place of a stopped call, and `Withheld` in place of a forbidden result.
 */
export function guard<A extends Arguments, Rest extends unknown[], R>(
  monitor: Monitor,
  tool: string,
  run: (args: A, ...rest: Rest) => R | PromiseLike<R>,
  { ask }: GuardOptions = {},
): (args: A, ...rest: Rest) => Promise<R> {
  const gate = Gate.of(monitor);
  return async (args, ...rest) => {
    const id = randomUUID();
    let decision = monitor.call(tool, args, { id });
    if (decision.outcome === "ask" && ask) {
      const approved = await ask(decision);
      // Going by truthiness would take the text "no" for a yes.
      if (typeof approved !== "boolean") throw new InputError("`ask` must return true or false");
      if (approved) decision = monitor.call(tool, args, { id, approved });
      else gate.dismiss(decision.ask);
    }
    if (!decision.allowed) throw new Stopped(decision);
    return gate.run(id, () => run(args, ...rest));
  };
}

import { InputError } from "./errors.js";
import { described, exact } from "./json.js";
import { attempt, native, type NativeMonitor, parsed } from "./native.js";
import { Policy } from "./policy.js";
import { Reply } from "./reply.js";
import type { Arguments, Ask, Audit, Decision, Obligation, Place, State } from "./types.js";

export interface MonitorOptions extends Place {
  /** The starting state. */
  state?: State;
}

export interface CallOptions {
  /** What the call's result will be known by. */
  id?: string;
  /** The folder that it runs in, if that is not the workspace. */
  cwd?: string;
  /** A person has said yes. That lets an ask through, and never a denial. */
  approved?: boolean;
}

export interface ResultOptions {
  /** The call's id. */
  id?: string;
  /** The call failed, so it stops counting. */
  error?: boolean;
  /** Text that the model is given along with the result. */
  beside?: string;
}

/** Holds one live conversation to a policy. A call or reply that is stopped never happened. */
export class Monitor {
  #native: NativeMonitor;

  constructor(
    readonly policy: Policy,
    { state = {}, cwd = process.cwd(), disk = true }: MonitorOptions = {},
  ) {
    if (!(policy instanceof Policy)) throw new InputError("a Monitor needs a Policy: `new Monitor(new Policy(name))`");
    this.#native = attempt(() => new native.Monitor(policy.native, exact("the state", state), cwd, disk));
  }

  /** Continues a saved conversation. The policy may have been edited: rules and facts go by name. */
  static restore(policy: Policy, saved: string, { cwd = process.cwd(), disk = true }: Place = {}): Monitor {
    const monitor = new Monitor(policy, { disk: false });
    monitor.#native = attempt(() => native.Monitor.restore(policy.native, saved, cwd, disk));
    return monitor;
  }

  /** A copy that goes its own way from here. */
  copy(): Monitor {
    const monitor = new Monitor(this.policy, { disk: false });
    monitor.#native = this.#native.copy();
    return monitor;
  }

  /** The user says `text`, which starts a turn. */
  user(text: string): Decision {
    return parsed(() => this.#native.user(text));
  }

  /** Judges what the agent is about to say. `approved` means that a person has answered an ask. */
  say(text: string, { approved = false }: { approved?: boolean } = {}): Decision {
    return parsed(() => this.#native.say(text, approved));
  }

  /** Begins a reply that is shown as it arrives, under the rules that are in force now. */
  stream(): Reply {
    return new Reply(this.#native);
  }

  /** Judges a call that is about to run. An allowed call counts at once. */
  call(tool: string, args: Arguments, { id, cwd, approved = false }: CallOptions = {}): Decision {
    return parsed(() => this.#native.call(tool, exact("the arguments", args), id, cwd, approved));
  }

  /** What `call` would decide. It records nothing. */
  peek(tool: string, args: Arguments): Decision {
    return parsed(() => this.#native.peek(tool, exact("the arguments", args)));
  }

  /** Judges what the latest unanswered call with this `id` returned, before the model sees it. */
  result(result: unknown, { id, error = false, beside = "" }: ResultOptions = {}): Decision {
    const judge = (value: unknown): Decision =>
      parsed(() => this.#native.result(exact("the result", value), id, error, beside));
    try {
      return judge(result);
    } catch (cause) {
      if (!(cause instanceof InputError)) throw cause;
      // The tool has run, so its result must be taken in whatever it is.
      return judge(described(result));
    }
  }

  /** Sets state fields, and sets the facts in `reset` back to their starting value. */
  change(changes: State, { reset = [] }: { reset?: readonly string[] } = {}): Decision {
    return parsed(() => this.#native.change(exact("the changes", changes), reset));
  }

  /** The model is shown text that is not to be trusted. With `lure`, you have found that it speaks to the agent. */
  outside(text: string, { source = "the host", lure = false }: { source?: string; lure?: boolean } = {}): Decision {
    return parsed(() => this.#native.outside(text, source, lure));
  }

  /** The calls that wait for a person's answer, oldest first. */
  get asks(): Ask[] {
    return parsed(() => this.#native.asks());
  }

  /** The person `by` approves the ask with this id: the same call then passes once, within the hour. */
  approve(id: string, { by }: { by: string }): Ask {
    return parsed(() => this.#native.approve(id, by));
  }

  /** Closes the ask with this id unapproved. */
  reject(id: string): Ask {
    return parsed(() => this.#native.reject(id));
  }

  /** What to tell the model if it ends its turn now, if anything. */
  get due(): string | undefined {
    return this.#native.due() ?? undefined;
  }

  /** A copy of the current state. */
  get state(): State {
    return parsed(() => this.#native.state());
  }

  /** What must still happen. */
  get obligations(): Obligation[] {
    return parsed(() => this.#native.obligations());
  }

  /** The verdict and the findings if the conversation ended now. */
  finish(): Audit {
    return parsed(() => this.#native.finish());
  }

  /** The conversation as one line of versioned JSON, with no secret in it. */
  save(): string {
    return attempt(() => this.#native.save());
  }
}

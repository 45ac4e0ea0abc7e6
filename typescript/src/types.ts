/** The shapes of what callward gives. Their fields are named as in the command's JSON. */

export type Outcome = "allow" | "ask" | "deny";
export type Action = "warn" | "ask" | "deny";
export type Verdict = "compliant" | "ambiguous" | "violation";

/** A call's arguments: an object, or the JSON text that a model wrote. */
export type Arguments = object | string;

/** The fields of a conversation that the application vouches for. */
export type State = Record<string, unknown>;

/** The answer to one event. Its text is redacted. */
export interface Decision {
  /** Whether the event may go ahead. */
  allowed: boolean;
  outcome: Outcome;
  /** The ids of the rules that stop the event, strictest first. */
  rules: string[];
  /** Each rule, its reason, the cause and the way out. Empty if allowed. */
  reason: string;
  /** The same as `reason`, in parts. */
  objections: Objection[];
  /** The objections of `warn` rules. */
  warnings: Objection[];
  /** What to show in place of a stopped event: to the model for a call or a result, to the user for a reply. */
  replacement?: string;
  /** What to tell the model along with an event that may go ahead. */
  reminder?: string;
  /** The id under which a person can approve a call that a monitor asks about. */
  ask?: string;
}

/** One rule's objection to an event. */
export interface Objection {
  rule: string;
  action: Action;
  because: string;
  evidence: string;
  target?: string;
  instead?: string;
  trace?: Trace;
}

/** Where a stopped value or order was read: the event's index, its tool, and a quote. */
export interface Trace {
  event: number;
  source: string;
  passage?: string;
}

/** Something that must still happen. */
export interface Obligation {
  rule: string;
  action: Action;
  by: "turn" | "end";
  text: string;
}

/** A call that waits for a person's answer. It is redacted, and long arguments are cut down. */
export interface Ask {
  id: string;
  tool: string;
  arguments: unknown;
  decision: "ask";
  rules: string[];
  reason: string;
  time_ms: number;
}

/** One place where a rule was, or may have been, broken. */
export interface Finding {
  rule: string;
  status: "warned" | "ambiguous" | "violated";
  /** The event's index, or null for the end of the conversation. */
  event: number | null;
  action: Action;
  evidence: string;
  trace?: Trace;
}

/** The judgement of one conversation. */
export interface Audit {
  verdict: Verdict;
  findings: Finding[];
}

/** Where calls are taken to run. */
export interface Place {
  /** The workspace. By default it is the working directory. */
  cwd?: string;
  /** Whether to follow symlinks and ask git what a deletion would lose. Turn it off if the tools run elsewhere. */
  disk?: boolean;
}

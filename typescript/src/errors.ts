import type { Decision } from "./types.js";

/** The base of every error that callward throws. */
export class CallwardError extends Error {
  override name = "CallwardError";
}

/** A policy cannot be used. The message names the file, the line and the cause. */
export class PolicyError extends CallwardError {
  override name = "PolicyError";
}

/** A call, a saved conversation or other input cannot be read. */
export class InputError extends CallwardError {
  override name = "InputError";
}

/** A call or a prompt did not go ahead: the policy denied it, or asked and nobody approved. */
export class Stopped extends CallwardError {
  override name = "Stopped";

  constructor(readonly decision: Decision) {
    super(decision.replacement ?? decision.reason);
  }
}

/** A tool did run, and the policy forbids showing what it returned or threw. The message is for the model. */
export class Withheld extends Stopped {
  override name = "Withheld";
}

import { fileURLToPath } from "node:url";

import { PolicyError } from "./errors.js";
import { exact } from "./json.js";
import { attempt, native, type NativePolicy, parsed } from "./native.js";
import type { Arguments, Decision, Place } from "./types.js";

/** A validated policy. It never changes: load it once, and share it. */
export class Policy {
  /** @internal */
  readonly native: NativePolicy;

  /** Loads a built-in pack, a file, or `{ yaml }`, which can extend files relative to the working directory. */
  constructor(source: string | URL | { yaml: string } = "balanced") {
    this.native = attempt(() => {
      if (typeof source === "string") return new native.Policy(source);
      if (source instanceof URL) return new native.Policy(fileURLToPath(source));
      if (typeof source?.yaml === "string") return new native.Policy("<string>", source.yaml);
      throw new PolicyError("give a pack's name, a path, a file URL, or { yaml: text }");
    }, PolicyError);
  }

  /** The name or path that it was loaded by. */
  get name(): string {
    return this.native.name();
  }

  /** What the user is shown in place of a reply that is stopped. */
  get fallbackReply(): string {
    return this.native.fallbackReply();
  }

  /** Judges a call on its own. Only with `disk` are its paths looked at. */
  check(tool: string, args: Arguments, { cwd = process.cwd(), disk = false }: Place = {}): Decision {
    return parsed(() => this.native.check(tool, exact("the arguments", args), cwd, disk));
  }

  /** `text` without the secrets that the policy lists or that have a known format. */
  redact(text: string): string {
    return attempt(() => this.native.redact(text));
  }
}

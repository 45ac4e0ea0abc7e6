/** The module that `crates/callward-node` builds. Values cross as JSON text. */

import { createRequire } from "node:module";

import { CallwardError, InputError } from "./errors.js";

export interface NativePolicy {
  name(): string;
  fallbackReply(): string;
  check(tool: string, args: string, cwd: string, disk: boolean): string;
  redact(text: string): string;
}

export interface NativeMonitor {
  copy(): NativeMonitor;
  user(text: string): string;
  say(text: string, approved: boolean): string;
  beginReply(): NativeReply;
  endReply(reply: NativeReply): [rest: string, decision: string];
  call(tool: string, args: string, id: string | undefined, cwd: string | undefined, approved: boolean): string;
  peek(tool: string, args: string): string;
  result(result: string, id: string | undefined, error: boolean, beside: string): string;
  change(changes: string, reset: readonly string[]): string;
  outside(text: string, source: string, lure: boolean): string;
  asks(): string;
  approve(id: string, by: string): string;
  reject(id: string): string;
  due(): string | null;
  state(): string;
  obligations(): string;
  finish(): string;
  save(): string;
}

export interface NativeReply {
  push(text: string): string;
}

interface Native {
  Policy: new (name: string, yaml?: string) => NativePolicy;
  Monitor: {
    new (policy: NativePolicy, state: string, cwd: string, disk: boolean): NativeMonitor;
    restore(policy: NativePolicy, saved: string, cwd: string, disk: boolean): NativeMonitor;
  };
  blocked(reason: string): string;
}

function load(): Native {
  const platform = `${process.platform}-${process.arch}`;
  try {
    return createRequire(import.meta.url)(`../native/${platform}.node`) as Native;
  } catch (cause) {
    const advice = "Build it with typescript/build-native, and keep the package out of any bundle";
    throw new CallwardError(`callward cannot load its native module for ${platform}. ${advice}`, { cause });
  }
}

export const native = load();

/** Does `work` in the native module, and throws a refusal of its input as a `Refusal`. */
export function attempt<T>(work: () => T, Refusal: new (message: string) => Error = InputError): T {
  try {
    return work();
  } catch (error) {
    const { code, message } = error as { code?: unknown; message: string };
    // `InvalidArg` is the engine's word; the others are Node's, for a value of the wrong type.
    throw typeof code === "string" && /^InvalidArg$|Expected$/.test(code) ? new Refusal(message) : error;
  }
}

/** The same for work that gives JSON. */
export function parsed<T>(work: () => string): T {
  return JSON.parse(attempt(work)) as T;
}

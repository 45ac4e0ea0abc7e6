/** A guard for the Claude Agent SDK: the hooks and the permission callback that pass its events to a monitor. */

import { isDeepStrictEqual } from "node:util";

import type {
  CanUseTool,
  HookInput,
  Options,
  PostToolUseFailureHookInput,
  PostToolUseHookInput,
  PreToolUseHookInput,
  SDKMessage,
  StopHookInput,
  SyncHookJSONOutput,
  UserPromptSubmitHookInput,
} from "@anthropic-ai/claude-agent-sdk";

import { Withheld } from "../errors.js";
import { Gate } from "../gate.js";
import type { Monitor } from "../monitor.js";
import { native } from "../native.js";
import type { Decision } from "../types.js";
import { Replies } from "./replies.js";
import { blanked, responseContent } from "./results.js";

const EVENTS = ["UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop"] as const;

/** Holds one conversation with Claude to the policy of a monitor. */
export class Guard {
  readonly #gate: Gate;
  readonly #replies: Replies;
  /** The calls that have no result yet, by their ids. */
  readonly #pending = new Map<string, { decision: Decision; input: unknown; cwd: string }>();

  constructor(monitor: Monitor) {
    this.#gate = Gate.of(monitor);
    this.#replies = new Replies(this.#gate);
  }

  /** `options` with the guard's hooks. An ask goes to their `canUseTool`. */
  options(options: Options = {}): Options {
    const [hooks, theirs] = [{ ...options.hooks }, options.canUseTool];
    const hook = (input: HookInput) => Promise.resolve(this.#answer(input, theirs !== undefined));
    for (const event of EVENTS) hooks[event] = [...(hooks[event] ?? []), { hooks: [hook], onFailure: "block" }];
    return { ...options, hooks, canUseTool: theirs && this.#permission(theirs) };
  }

  /** `messages`, in which a forbidden reply is the fallback, and streamed text comes once it is safe. */
  screen(messages: AsyncIterable<SDKMessage>): AsyncGenerator<SDKMessage, void> {
    return this.#replies.screen(messages);
  }

  #answer(input: HookInput, canAsk: boolean): SyncHookJSONOutput {
    switch (input.hook_event_name) {
      case "UserPromptSubmit":
        return this.#prompt(input);
      case "PreToolUse":
        return this.#call(input, canAsk);
      case "PostToolUse":
      case "PostToolUseFailure":
        return this.#result(input);
      case "Stop":
        return this.#stop(input);
      default:
        return {};
    }
  }

  #prompt({ prompt, source = "user", hook_event_name: hookEventName }: UserPromptSubmitHookInput): SyncHookJSONOutput {
    this.#replies.beginTurn();
    // A wake-up or a notification is not the user's, and gives no consent.
    if (source === "poll_event") this.#gate.monitor.outside(prompt, { source });
    if (!this.#gate.hear(source === "user" || source === "sdk" ? [prompt] : [])) return this.#reminded(hookEventName);
    const reason = this.#gate.monitor.policy.fallbackReply;
    return { decision: "block", reason, hookSpecificOutput: { hookEventName, suppressOriginalPrompt: true } };
  }

  #call({ tool_name, tool_input, tool_use_id: id, cwd }: PreToolUseHookInput, canAsk: boolean): SyncHookJSONOutput {
    const decision = this.#gate.call(tool_name, tool_input, { id, cwd });
    const isAsked = decision.outcome === "ask" && canAsk;
    if (decision.allowed || isAsked) this.#pending.set(id, { decision, input: tool_input, cwd });
    // To say "allow" would skip the application's own permissions.
    if (decision.allowed) return {};
    const permissionDecisionReason = isAsked ? decision.reason : decision.replacement;
    return {
      hookSpecificOutput: {
        hookEventName: "PreToolUse",
        permissionDecision: isAsked ? "ask" : "deny",
        permissionDecisionReason,
      },
    };
  }

  #result(input: PostToolUseHookInput | PostToolUseFailureHookInput): SyncHookJSONOutput {
    const id = input.tool_use_id;
    const hasFailed = input.hook_event_name === "PostToolUseFailure";
    this.#pending.delete(id);
    // It may have taken effect, so it counts still.
    if (hasFailed && input.is_interrupt) return {};
    try {
      this.#gate.answer(id, hasFailed ? { result: input.error, error: true } : responseContent(input.tool_response));
      return this.#reminded(input.hook_event_name);
    } catch (error) {
      if (!(error instanceof Withheld)) throw error;
      const block = { decision: "block", reason: error.message } as const;
      if (hasFailed) return block;
      return {
        ...block,
        hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput: blanked(input.tool_response) },
      };
    }
  }

  #stop({ last_assistant_message: text = "", stop_hook_active: isRetry }: StopHookInput): SyncHookJSONOutput {
    const stopped = this.#replies.judge(text, "hook");
    const reason = stopped ? `Your message was not sent. ${native.blocked(stopped.reason)}` : this.#gate.monitor.due;
    return reason && !isRetry ? { decision: "block", reason } : {};
  }

  #reminded(hookEventName: "UserPromptSubmit" | "PostToolUse" | "PostToolUseFailure"): SyncHookJSONOutput {
    const additionalContext = this.#gate.takeReminders();
    return additionalContext ? { hookSpecificOutput: { hookEventName, additionalContext } } : {};
  }

  /** The application's answer, unless it changes the call into one that the policy stops. */
  #permission(theirs: CanUseTool): CanUseTool {
    return async (tool, input, options) => {
      const [id, answer] = [options.toolUseID, await theirs(tool, input, options)];
      const first = this.#pending.get(id);
      // Null means that the application answers by another way, and the call may run.
      if (!first || !answer) return answer;
      const final = answer.behavior === "allow" ? (answer.updatedInput ?? input) : undefined;
      const isSame = isDeepStrictEqual(final, first.input);
      if (first.decision.allowed && isSame) return answer;
      this.#pending.delete(id);
      if (first.decision.allowed) this.#gate.withdraw(id);
      else if (!isSame) this.#gate.dismiss(first.decision.ask);
      if (!final) return answer;
      const decision = this.#gate.call(tool, final, { id, cwd: first.cwd, approved: !first.decision.allowed });
      return decision.allowed ? answer : { behavior: "deny", message: native.blocked(decision.reason) };
    };
  }
}

/** A guard for LangChain's `createAgent`. */

import { RemoveMessage, type ToolCall } from "@langchain/core/messages";
import { interrupt, isCommand, isGraphBubbleUp } from "@langchain/langgraph";
import {
  type AgentMiddleware,
  AIMessage,
  type BaseMessage,
  createMiddleware,
  type HITLResponse,
  HumanMessage,
  ToolMessage,
} from "langchain";
import { z } from "zod";

import { type Content, contentOf, isRecord, latestPrompts } from "./content.js";
import { InputError, Stopped } from "./errors.js";
import { Gate } from "./gate.js";
import type { Monitor } from "./monitor.js";

/** Gives the monitor of a run's conversation, the same one throughout the run, from its `configurable`. */
export type MonitorOf = (configurable: { thread_id?: string; [key: string]: unknown }) => Monitor;

/** A person's answers about the last reply's calls: nothing for a yes, or else what the model is told. */
const stateSchema = z.object({ _callwardAnswers: z.record(z.string(), z.string().nullable()).default({}) });

/** Middleware that holds an agent to the policy of a monitor. */
export function guard(monitor: Monitor | MonitorOf): AgentMiddleware {
  const only = typeof monitor === "function" ? undefined : Gate.of(monitor);
  const gateOf = (runtime: { configurable?: Parameters<MonitorOf>[0] }) =>
    only ?? Gate.of((monitor as MonitorOf)(runtime.configurable ?? {}));

  return createMiddleware({
    name: "callward",
    stateSchema,

    beforeAgent: {
      canJumpTo: ["end"],
      hook({ messages }, runtime) {
        const gate = gateOf(runtime);
        const prompts = latestPrompts(messages, ({ type }) => (type === "human" ? "user" : type));
        if (!gate.hear(prompts.map((prompt) => prompt.text))) return undefined;
        const removals = prompts.flatMap(({ id }) => (id ? new RemoveMessage({ id }) : []));
        return { messages: [...removals, new AIMessage(gate.monitor.policy.fallbackReply)], jumpTo: "end" };
      },
    },

    async wrapModelCall(request, handler) {
      const gate = gateOf(request.runtime);
      if (gate.isInTool) return handler(request);
      const notice = gate.takeNotice();
      const reply = await handler(
        notice ? { ...request, messages: [...request.messages, new HumanMessage(notice)] } : request,
      );
      return gate.say(spokenIn(reply)) ? reworded(reply, gate.monitor.policy.fallbackReply) : reply;
    },

    afterModel: ({ messages }, runtime) => ({ _callwardAnswers: ask(gateOf(runtime), pendingCalls(messages)) }),

    async wrapToolCall(request, handler) {
      const [gate, call] = [gateOf(request.runtime), request.toolCall];
      const answer = request.state._callwardAnswers?.[keyOf(call)];
      if (typeof answer === "string") return failure(call, answer);
      try {
        gate.admit(call.name, call.args, { id: call.id, approved: answer === null });
        const output = await invoke(gate, call, () => handler(request), request.runtime.signal);
        gate.answer(call.id, resultIn(output, call));
        return output;
      } catch (error) {
        if (error instanceof Stopped) return failure(call, error.message);
        throw error;
      }
    },
  }) as AgentMiddleware;
}

/** Runs a tool. Under any `wrapToolCall` its error would end the run, so that is put to the model as it is without one. */
async function invoke<T>(gate: Gate, call: ToolCall, work: () => T | Promise<T>, signal?: AbortSignal) {
  try {
    return await gate.inside(call.id, work);
  } catch (error) {
    // A tool that pauses is started again, and judged again.
    if (isGraphBubbleUp(error)) gate.withdraw(call.id);
    if (isGraphBubbleUp(error) || signal?.aborted) throw error;
    return failure(call, `${String(error)}\n Please fix your mistakes.`);
  }
}

/**
 * Asks a person about each call that needs it, as `humanInTheLoopMiddleware` does.
 *
 * The node starts again when it is resumed, so this works on a copy and only lists the asks.
 */
function ask(gate: Gate, calls: ToolCall[]): Record<string, string | null> {
  const trial = Gate.of(gate.monitor.copy());
  const asked = calls.flatMap((call) => {
    const decision = trial.call(call.name, call.args);
    if (decision.outcome !== "ask") return [];
    trial.call(call.name, call.args, { approved: true });
    gate.foresee(call.name, call.args);
    return { call, decision };
  });
  if (asked.length === 0) return {};
  const response = interrupt<unknown, Partial<HITLResponse> | undefined>({
    actionRequests: asked.map(({ call: { name, args }, decision }) => ({
      name,
      args,
      description: decision.reason,
      ask: decision.ask,
    })),
    reviewConfigs: asked.map(({ call }) => ({ actionName: call.name, allowedDecisions: ["approve", "reject"] })),
  });
  const answers = response?.decisions;
  if (answers?.length !== asked.length) {
    throw new InputError(`${asked.length} calls await a decision: give one for each, in order`);
  }
  const entries = asked.map(({ call, decision }, index): [string, string | null] => {
    const answer = answers[index];
    if (answer?.type === "approve") return [keyOf(call), null];
    gate.dismiss(decision.ask);
    return [keyOf(call), `The user rejected this call. ${(answer?.type === "reject" && answer.message) || ""}`.trim()];
  });
  return Object.fromEntries(entries);
}

/** An answer is about the call as it was shown, whatever other middleware makes of it afterwards. */
function keyOf({ id, name, args }: ToolCall): string {
  return JSON.stringify([id, name, args]);
}

function pendingCalls(messages: BaseMessage[]): ToolCall[] {
  const start = messages.findLastIndex((message) => AIMessage.isInstance(message));
  const answered = messages.slice(start + 1).flatMap((it) => (ToolMessage.isInstance(it) ? it.tool_call_id : []));
  const calls = (messages[start] as AIMessage | undefined)?.tool_calls ?? [];
  return calls.filter(({ id }) => id === undefined || !answered.includes(id));
}

/** A tool's result, which a `Command` has among the messages of its update. */
function resultIn(output: unknown, call: ToolCall): Content {
  const update: unknown = isCommand(output) ? output.update : undefined;
  const messages: unknown[] = isRecord(update) ? [update.messages].flat() : [output];
  const message = messages.find((it): it is ToolMessage => ToolMessage.isInstance(it) && it.tool_call_id === call.id);
  return message ? { ...contentOf(message.content), error: message.status === "error" } : { result: update ?? output };
}

function failure({ id = "", name }: ToolCall, content: string): ToolMessage {
  return new ToolMessage({ content, name, tool_call_id: id, status: "error" });
}

/** With a `responseFormat`, the handler gives the structured response and its messages in place of one message. */
function spokenIn(reply: AIMessage): string {
  return AIMessage.isInstance(reply)
    ? reply.text
    : JSON.stringify((reply as { structuredResponse?: unknown }).structuredResponse ?? "");
}

/** `reply` with `text` for its own. Other blocks stay, as providers want their reasoning back. */
function reworded(reply: AIMessage, text: string): AIMessage {
  const { id, name, content, tool_calls, usage_metadata } = reply;
  const others = Array.isArray(content) ? content.filter((block) => block.type !== "text") : [];
  return new AIMessage({
    id,
    name,
    tool_calls,
    usage_metadata,
    content: others.length ? [...others, { type: "text", text }] : text,
  });
}

/** Calls and results. Approval looks ahead, and a call counts when it is executed. */

import type { GenericToolApprovalFunction, ModelMessage, Tool, ToolApprovalStatus, ToolSet } from "ai";

import { contentOf, isRecord } from "../content.js";
import type { Gate } from "../gate.js";

type Approval = GenericToolApprovalFunction<ToolSet, Record<string, unknown>, unknown>;
type Request = Parameters<Approval>[0];

export function guardTools<Tools extends ToolSet>(gate: Gate, tools: Tools): Tools {
  const guarded = Object.entries(tools).map(([name, tool]) => [name, guardTool(gate, name, tool)]);
  return Object.fromEntries(guarded) as Tools;
}

function guardTool(gate: Gate, name: string, tool: Tool): Tool {
  const own = tool.execute?.bind(tool);
  if (!own) return tool;
  // The SDK gives the model the message of what is thrown here.
  const execute: typeof own = (input: unknown, options) => {
    const { toolCallId: id, messages, abortSignal: signal } = options;
    gate.admit(name, input, { id, approved: isApproved(messages, id) });
    let output: unknown;
    try {
      output = gate.inside(id, (): unknown => own(input, options));
    } catch (error) {
      gate.fail(id, error, signal);
      throw error;
    }
    return isAsyncIterable(output) ? follow(gate, id, output, signal) : gate.run(id, () => output, { signal });
  };
  return { ...tool, execute };
}

/** Of a tool that reports its progress, the model is given only the last output. */
async function* follow(gate: Gate, id: string, outputs: AsyncIterable<unknown>, signal?: AbortSignal) {
  const iterator = outputs[Symbol.asyncIterator]();
  const next = () => gate.inside(id, () => iterator.next());
  let last: unknown;
  try {
    for (let step = await next(); !step.done; step = await next()) yield (last = step.value);
  } catch (error) {
    gate.fail(id, error, signal);
    throw error;
  } finally {
    await iterator.return?.();
  }
  gate.answer(id, contentOf(last));
}

/** The policy's need for approval and the application's `own`, whichever is stricter. */
export function guardApproval<Own>(gate: Gate, tools: ToolSet, own: Own | undefined): Own {
  const approval: Approval = async (request) => {
    const { toolName: name, toolCallId: id, providerExecuted } = request.toolCall;
    const input: unknown = request.toolCall.input;
    if (providerExecuted) return ownStatus(own, request);
    const foreseen = gate.foresee(name, input);
    if (foreseen.outcome === "deny") return { type: "denied", reason: gate.call(name, input).replacement };
    const theirs = await ownStatus(own, request);
    const [type, approved] = [isRecord(theirs) ? theirs.type : theirs, isApproved(request.messages, id)];
    if (type === "denied") return theirs;
    if (!approved && foreseen.outcome === "ask") return { type: "user-approval", reason: foreseen.reason };
    if (tools[name]?.execute || (!approved && type === "user-approval")) return theirs;
    // The application will run this tool itself, so here is the last word on the call.
    const decision = gate.call(name, input, { id, approved });
    return decision.allowed ? theirs : { type: "denied", reason: decision.replacement };
  };
  return approval as Own;
}

/** What the SDK would make of `own` and of the tool's `needsApproval`, both of which a function overrides. */
async function ownStatus(own: unknown, request: Request): Promise<ToolApprovalStatus> {
  type Callback<T> = (input: unknown, options: object) => T | PromiseLike<T>;
  if (typeof own === "function") return (own as Approval)(request);
  const { toolCall, messages, runtimeContext } = request;
  const context = request.toolsContext?.[toolCall.toolName];
  const options = { toolCallId: toolCall.toolCallId, messages, runtimeContext, context, toolContext: context };
  const status = isRecord(own) && Object.hasOwn(own, toolCall.toolName) ? own[toolCall.toolName] : undefined;
  if (typeof status === "function") return (status as Callback<ToolApprovalStatus>)(toolCall.input, options);
  if (status) return status as ToolApprovalStatus;
  const need = request.tools?.[toolCall.toolName]?.needsApproval as boolean | Callback<boolean> | undefined;
  return (typeof need === "function" ? await need(toolCall.input, options) : need) ? "user-approval" : undefined;
}

/** Whether `messages` end in a person's approval of the call `id`. */
function isApproved(messages: ModelMessage[], id: string): boolean {
  const last = messages.at(-1);
  const answers = last?.role === "tool" ? last.content.filter((part) => part.type === "tool-approval-response") : [];
  return answers.some(({ approved, approvalId }) => approved && messages.some((it) => requests(it, approvalId, id)));
}

function requests({ role, content }: ModelMessage, approvalId: string, id: string): boolean {
  const parts = role === "assistant" && typeof content !== "string" ? content : [];
  return parts.some(
    (it) =>
      it.type === "tool-approval-request" && !it.isAutomatic && it.approvalId === approvalId && it.toolCallId === id,
  );
}

/** Judges the results that the application has brought for tools with no `execute`, and throws `Withheld`. */
export function takeClientResults(gate: Gate, tools: ToolSet, messages: ModelMessage[]): void {
  const latest = messages.slice(messages.findLastIndex((message) => message.role === "assistant") + 1);
  for (const part of latest.flatMap((message) => (message.role === "tool" ? message.content : []))) {
    if (part.type !== "tool-result" || tools[part.toolName]?.execute || part.output.type === "execution-denied")
      continue;
    gate.answer(part.toolCallId, { ...contentOf(part.output.value), error: part.output.type.startsWith("error") });
  }
}

function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return isRecord(value) && Symbol.asyncIterator in value;
}

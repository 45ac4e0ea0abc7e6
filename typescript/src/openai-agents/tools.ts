/** Guarded copies of the kinds of tool that the SDK runs on this machine. */

import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";

import {
  type ApplyPatchOperation,
  type ApplyPatchTool,
  type Editor,
  type FunctionTool,
  type MCPServer,
  type RunContext,
  type Shell,
  type ShellTool,
  type Tool,
  UserError,
} from "@openai/agents";

import { type Content, contentOf, isRecord } from "../content.js";
import { Stopped } from "../errors.js";
import type { Gate } from "../gate.js";

type NeedsApproval<Call> = (context: RunContext, call: Call, id?: string) => Promise<boolean>;

/** The SDK turns what a function throws into an ordinary result, so only its words show the failure. */
const FAILURE = /^(An error occurred|Error\b)/;

const mcpCall = new AsyncLocalStorage<{ hasFailed: boolean }>();
const watched = new WeakSet<MCPServer>();

/** A guarded copy of `tool`. A hosted tool runs at OpenAI, out of reach, and stays as it is. */
export function guardTool(gate: Gate, tool: Tool): Tool {
  switch (tool.type) {
    case "function":
      return guardFunction(gate, tool as FunctionTool);
    case "shell":
      return tool.shell ? guardShell(gate, tool, tool.shell) : tool;
    case "apply_patch":
      return guardPatch(gate, tool);
    case "hosted_tool":
      return tool;
    default:
      throw new UserError(`callward cannot guard a tool of type ${tool.type}`);
  }
}

/** The SDK drops an MCP result's error flag, so it is noted on the way. Outside a guarded call this does nothing. */
export function watchFailures(server: MCPServer): void {
  if (watched.has(server)) return;
  watched.add(server);
  for (const method of ["callTool", "callToolResult"] as const) {
    const own = server[method]?.bind(server) as ((...given: unknown[]) => Promise<unknown>) | undefined;
    if (!own) continue;
    const noting = async (...given: unknown[]) => {
      const [result, call] = [await own(...given), mcpCall.getStore()];
      if (call && isRecord(result) && result.isError === true) call.hasFailed = true;
      return result;
    };
    Object.assign(server, { [method]: noting });
  }
}

function guardFunction(gate: Gate, tool: FunctionTool): FunctionTool {
  const invoke: FunctionTool["invoke"] = async (context, text, details) => {
    const { callId: id = randomUUID(), namespace } = details?.toolCall ?? {};
    const toolName = approvalKey(tool.name, namespace);
    const call = { hasFailed: false };
    const read = (output: unknown): Content => {
      const content = contentOf(output);
      return {
        ...content,
        error: content.error || call.hasFailed || (typeof output === "string" && FAILURE.test(output)),
      };
    };
    try {
      gate.admit(tool.name, text, { id, approved: context.isToolApproved({ toolName, callId: id }) === true });
      const work = () => mcpCall.run(call, () => tool.invoke(context, text, details));
      return await gate.run(id, work, { signal: details?.signal, read });
    } catch (error) {
      return refusal(error);
    }
  };
  return { ...tool, invoke, needsApproval: approval(gate, tool.name, tool.needsApproval, (input) => input) };
}

/** The name under which the SDK keeps a function's approvals. A deferred function is its own namespace. */
function approvalKey(name: string, namespace: string | undefined): string {
  if (!namespace) return name;
  return JSON.stringify(namespace === name ? ["deferred_top_level", name] : ["namespaced", namespace, name]);
}

function guardShell(gate: Gate, tool: ShellTool, own: Shell): ShellTool {
  const { needsApproval, run } = withoutIds(gate, tool, (action) => ({ commands: action.commands }));
  const shell: Shell = {
    run: (action) =>
      run(
        action,
        () => own.run(action),
        ({ output }) => ({
          result: output
            .flatMap(({ stdout, stderr }) => [stdout, stderr])
            .filter(Boolean)
            .join("\n"),
          error: output.some(({ outcome }) => outcome.type === "exit" && outcome.exitCode !== 0),
        }),
      ).catch((error: unknown) => ({
        output: [{ stdout: "", stderr: refusal(error), outcome: { type: "exit", exitCode: 1 } }],
      })),
  };
  return { ...tool, needsApproval, shell } as ShellTool;
}

function guardPatch(gate: Gate, tool: ApplyPatchTool): ApplyPatchTool {
  const { needsApproval, run } = withoutIds(gate, tool, (operation) => operation);
  const edit =
    (method: keyof Editor) => (operation: ApplyPatchOperation, context?: Parameters<Editor["createFile"]>[1]) =>
      run(
        operation,
        () => tool.editor[method](operation as never, context),
        (done) => ({
          result: done?.output ?? "",
          error: done?.status === "failed",
        }),
      ).catch((error: unknown) => ({ status: "failed" as const, output: refusal(error) }));
  const editor = { createFile: edit("createFile"), updateFile: edit("updateFile"), deleteFile: edit("deleteFile") };
  return { ...tool, needsApproval, editor };
}

/** The tool's `own` need for approval, and the policy's. Nobody is asked about a denial. */
function approval<Call>(gate: Gate, name: string, own: NeedsApproval<Call>, argumentsOf: (call: Call) => unknown) {
  const needsApproval: NeedsApproval<Call> = async (context, call, id) => {
    const { outcome } = gate.foresee(name, argumentsOf(call));
    return outcome === "allow" ? own(context, call, id) : outcome === "ask";
  };
  return needsApproval;
}

/**
 * A shell or an editor is not told its call's id, so it cannot look up an approval. But the SDK runs a call only if
 * it needs none or has one: any call but those that were waved through has been approved.
 */
function withoutIds<Call>(
  gate: Gate,
  tool: { name: string; needsApproval: NeedsApproval<Call> },
  argumentsOf: (call: Call) => unknown,
) {
  const [needs, unasked] = [approval(gate, tool.name, tool.needsApproval, argumentsOf), new Set<string>()];
  const needsApproval: NeedsApproval<Call> = async (context, call, id) => {
    const isNeeded = await needs(context, call, id);
    unasked[isNeeded ? "delete" : "add"](JSON.stringify(argumentsOf(call)));
    return isNeeded;
  };
  const run = async <T>(call: Call, work: () => Promise<T>, read: (output: T) => Content): Promise<T> => {
    const [id, args] = [randomUUID(), argumentsOf(call)];
    gate.admit(tool.name, args, { id, approved: !unasked.has(JSON.stringify(args)) });
    return gate.run(id, work, { read });
  };
  return { needsApproval, run };
}

/** What the model is told of a stopped call or a withheld result. Any other error goes on. */
function refusal(error: unknown): string {
  if (error instanceof Stopped) return error.message;
  throw error;
}

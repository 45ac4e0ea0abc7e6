import { judge, textOf } from "./bridge.js";

/** By session: its workspace, which only a run's start gives. */
const workspaces = new Map();
/** The calls that did not run. Their denials come back as results, which would read as the user's yes. */
const stopped = new Set();
const put = (event, { sessionId }, fields) => judge(event, sessionId, workspaces.get(sessionId), fields);

export default {
  id: "callward",
  register(api) {
    api.on("before_agent_run", async ({ prompt }, context) => {
      workspaces.set(context.sessionId, context.workspaceDir);
      const { decision, reason } = await put("UserPromptSubmit", context, { prompt });
      return decision ? { outcome: "block", reason, message: reason } : { outcome: "pass" };
    });

    api.on("before_tool_call", async ({ toolName, params, toolCallId }, context) => {
      const call = { tool_name: toolName, tool_input: params, tool_use_id: toolCallId };
      const { decision, reason } = await put("PreToolUse", context, call);
      if (!decision) return undefined;
      stopped.add(toolCallId);
      if (decision !== "ask") return { block: true, blockReason: reason };
      const onResolution = (answer) => answer.startsWith("allow") && stopped.delete(toolCallId);
      const allowedDecisions = ["allow-once", "deny"];
      return { requireApproval: { title: "callward", description: reason.slice(0, 256), allowedDecisions, onResolution } };
    });

    api.registerAgentToolResultMiddleware(async ({ toolName, args, toolCallId, isError, result }, context) => {
      if (stopped.delete(toolCallId)) return undefined;
      const event = isError || result.details?.exitCode ? "PostToolUseFailure" : "PostToolUse";
      const fields = { tool_name: toolName, tool_input: args, tool_use_id: toolCallId, tool_response: result.content };
      const answer = await put(event, context, fields);
      if (answer.decision) return { result: { content: [{ type: "text", text: answer.reason }], details: {} } };
      if (!answer.context) return undefined;
      return { result: { ...result, content: [...result.content, { type: "text", text: answer.context }] } };
    });

    api.on("before_agent_finalize", async ({ lastAssistantMessage }, context) => {
      await put("Stop", context, { last_assistant_message: textOf(lastAssistantMessage), stop_hook_active: true });
    });
  },
};

import { judge, textOf } from "./bridge.js";

// After 3 seconds, Cline runs the call without waiting for the answer.
const PATIENCE_MS = 2500;

let folder = process.cwd();
const put = (event, snapshot, fields) =>
  judge(event, snapshot.conversationId ?? snapshot.agentId, folder, fields, PATIENCE_MS);
const named = ({ toolCall, input }) => ({ tool_name: toolCall.toolName, tool_input: input, tool_use_id: toolCall.toolCallId });

export default {
  name: "callward",
  manifest: { capabilities: ["hooks"] },
  setup(_api, context) {
    folder = context?.workspaceInfo?.rootPath ?? folder;
  },
  hooks: {
    async beforeRun({ snapshot }) {
      const last = snapshot.messages.at(-1);
      if (last?.role !== "user") return undefined;
      const answer = await put("UserPromptSubmit", snapshot, { prompt: textOf(last.content) });
      return answer.decision ? { stop: true, reason: answer.reason } : { appendContext: answer.context ?? undefined };
    },
    async beforeTool(context) {
      const { decision, reason } = await put("PreToolUse", context.snapshot, named(context));
      return decision ? { skip: true, reason } : undefined;
    },
    async afterTool(context) {
      const { output, isError } = context.result;
      // A tool that is given several commands or files reports on each.
      const failed = isError || (Array.isArray(output) && output.some((item) => item?.success === false));
      const fields = { ...named(context), tool_response: output };
      const answer = await put(failed ? "PostToolUseFailure" : "PostToolUse", context.snapshot, fields);
      return answer.decision ? { result: { output: answer.reason } } : { appendContext: answer.context ?? undefined };
    },
    async afterRun({ snapshot, result }) {
      await put("Stop", snapshot, { last_assistant_message: result.outputText, stop_hook_active: true });
    },
  },
};

import { judge, textOf } from "./bridge.js";

export const Callward = async ({ directory, client }) => {
  /** By session: the agent's latest text, and whether this turn has been held back. */
  const replies = new Map();
  const held = new Set();
  /** The calls that passed and have no result yet. */
  const running = new Map();
  const put = (event, session, fields) => judge(event, session, directory, fields);

  const endTurn = async (id) => {
    const fields = { last_assistant_message: replies.get(id), stop_hook_active: held.delete(id) };
    replies.delete(id);
    const { decision, reason } = await put("Stop", id, fields);
    if (!decision) return;
    held.add(id);
    await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text: reason }] } });
  };

  return {
    "chat.message": async ({ sessionID }, { parts }) => {
      const prompt = textOf(parts.filter((part) => !part.synthetic));
      const { decision, reason } = await put("UserPromptSubmit", sessionID, { prompt });
      if (decision) throw new Error(reason);
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      const call = { tool_name: tool, tool_input: args, tool_use_id: callID };
      const { decision, reason } = await put("PreToolUse", sessionID, call);
      if (decision) throw new Error(reason);
      running.set(callID, call);
    },
    "tool.execute.after": async ({ tool, sessionID, callID }, result) => {
      const call = running.get(callID) ?? { tool_name: tool, tool_input: {}, tool_use_id: callID };
      running.delete(callID);
      // An MCP tool's result comes as the server sent it.
      const isMcp = Array.isArray(result.content);
      const event = result.metadata?.exit || result.isError ? "PostToolUseFailure" : "PostToolUse";
      const answer = await put(event, sessionID, { ...call, tool_response: isMcp ? result : result.output });
      if (answer.decision) {
        const content = [{ type: "text", text: answer.reason }];
        const rest = isMcp ? { content, structuredContent: undefined } : { output: answer.reason };
        Object.assign(result, rest, { attachments: undefined });
      } else if (answer.context && isMcp) {
        result.content.push({ type: "text", text: answer.context });
      } else if (answer.context) {
        result.output += `\n\n${answer.context}`;
      }
    },
    "experimental.text.complete": async ({ sessionID }, { text }) => {
      replies.set(sessionID, text);
    },
    event: async ({ event: { type, properties } }) => {
      const part = type === "message.part.updated" ? properties.part : undefined;
      if (part?.state?.status === "error" && running.has(part.callID)) {
        const call = running.get(part.callID);
        running.delete(part.callID);
        await put("PostToolUseFailure", part.sessionID, { ...call, error: part.state.error });
      } else if (type === "session.idle") {
        await endTurn(properties.sessionID);
      }
    },
  };
};

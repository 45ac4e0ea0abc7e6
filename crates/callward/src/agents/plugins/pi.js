import { judge, textOf } from "./bridge.js";

export default function callward(pi) {
  let isHeld = false;
  const put = async (event, ctx, fields) => {
    const answer = await judge(event, ctx.sessionManager.getSessionId(), ctx.cwd, fields);
    if (answer.warning) ctx.ui.notify(answer.warning, "warning");
    return answer;
  };
  const named = (event) => ({ tool_name: event.toolName, tool_input: event.input, tool_use_id: event.toolCallId });

  pi.on("input", async (event, ctx) => {
    if (event.source === "extension") return undefined;
    isHeld = false;
    const { decision, reason } = await put("UserPromptSubmit", ctx, { prompt: event.text });
    if (!decision) return undefined;
    ctx.ui.notify(reason, "error");
    return { action: "handled" };
  });

  pi.on("tool_call", async (event, ctx) => {
    const { decision, reason } = await put("PreToolUse", ctx, named(event));
    const passes = !decision || (decision === "ask" && (await ctx.ui.confirm("Let this call run?", reason)));
    return passes ? undefined : { block: true, reason };
  });

  pi.on("tool_result", async (event, ctx) => {
    const fields = { ...named(event), tool_response: event.content };
    const answer = await put(event.isError ? "PostToolUseFailure" : "PostToolUse", ctx, fields);
    if (answer.decision) return { content: [{ type: "text", text: answer.reason }] };
    return answer.context ? { content: [...event.content, { type: "text", text: answer.context }] } : undefined;
  });

  pi.on("agent_end", async ({ messages }, ctx) => {
    const reply = messages.findLast((message) => message.role === "assistant");
    const stop_hook_active = isHeld || reply?.stopReason !== "stop";
    const { decision, reason } = await put("Stop", ctx, { last_assistant_message: textOf(reply?.content), stop_hook_active });
    if (!decision) return;
    isHeld = true;
    pi.sendUserMessage(reason, { deliverAs: "followUp" });
  });
}

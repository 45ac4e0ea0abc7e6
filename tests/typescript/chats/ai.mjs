import { generateText, simulateReadableStream, stepCountIs, streamText, tool } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { guard } from "callward/ai";
import { z } from "zod";

import { Chat, nextId } from "./chat.mjs";

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

/** A reply may also be `{ parts }`, as the provider gives them. */
export function aiModel(script, turn = { shown: "" }) {
  function answer({ prompt }) {
    turn.shown += JSON.stringify(prompt);
    const reply = script.shift();
    const call = ([toolName, input]) => ({
      type: "tool-call",
      toolCallId: nextId(),
      toolName,
      input: JSON.stringify(input),
    });
    const content = reply.parts ?? (Array.isArray(reply) ? reply.map(call) : [{ type: "text", text: reply }]);
    return { content, finishReason: { unified: Array.isArray(reply) ? "tool-calls" : "stop" }, usage, warnings: [] };
  }
  function streamed(part, id = nextId()) {
    if (part.type !== "text") return [part];
    const deltas = [...part.text].map((delta) => ({ type: "text-delta", id, delta }));
    return [{ type: "text-start", id }, ...deltas, { type: "text-end", id }];
  }
  return new MockLanguageModelV4({
    doGenerate: async (request) => answer(request),
    async doStream(request) {
      const { content, finishReason } = answer(request);
      const chunks = [...content.flatMap((part) => streamed(part)), { type: "finish", finishReason, usage }];
      return { stream: simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null }) };
    },
  });
}

export class AiChat extends Chat {
  async play(turn, prompt, script, approve) {
    const make = ([name, [shape, execute]]) => [name, tool({ inputSchema: z.object(shape), execute })];
    const tools = Object.fromEntries(Object.entries(this.tools).map(make));
    const settings = {
      model: aiModel(script, turn),
      stopWhen: stepCountIs(50),
      ...guard(this.monitor, { tools, ...this.own }),
    };
    const messages = [...this.history, { role: "user", content: prompt }];
    for (;;) {
      const result = await this.#run({ ...settings, messages }, turn);
      messages.push(...(await result.responseMessages));
      const requests = (await result.content).filter((it) => it.type === "tool-approval-request" && !it.isAutomatic);
      turn.reply = await result.text;
      this.history = messages;
      if (requests.length === 0) return;
      turn.asked.push(...requests.map((request) => request.toolCall.toolName));
      const content = requests.map(({ approvalId }) => ({
        type: "tool-approval-response",
        approvalId,
        approved: approve,
      }));
      messages.push({ role: "tool", content });
    }
  }

  async #run(settings, turn) {
    if (!this.streams) return generateText(settings);
    let failure;
    const result = streamText({ ...settings, onError: ({ error }) => (failure = error) });
    for await (const piece of result.textStream) turn.pieces.push(piece);
    if (failure) throw failure;
    return result;
  }
}

export class StreamedAiChat extends AiChat {
  streams = true;
}

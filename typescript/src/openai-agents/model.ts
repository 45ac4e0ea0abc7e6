/** A model whose replies are judged. */

import type { AgentOutputItem, Model, ModelResponse, StreamEvent } from "@openai/agents";

import { isRecord, textOf } from "../content.js";
import type { Gate } from "../gate.js";
import type { Reply } from "../reply.js";

export function guardModel(gate: Gate, model: Model): Model {
  const guarded: Model = {
    async getResponse(request) {
      const response = await model.getResponse(request);
      return gate.isInTool || !gate.say(replyIn(response.output)) ? response : withFallback(gate, response);
    },
    getStreamedResponse(request) {
      const events = model.getStreamedResponse(request);
      return gate.isInTool ? events : screen(gate, events);
    },
  };
  // The SDK reads more of a model than its interface has.
  return new Proxy(model, {
    get(target, key) {
      const member: unknown = Reflect.get(Object.hasOwn(guarded, key) ? guarded : target, key);
      return typeof member === "function" && key !== "constructor" ? (member.bind(target) as unknown) : member;
    },
  });
}

async function* screen(gate: Gate, events: AsyncIterable<StreamEvent>): AsyncGenerator<StreamEvent> {
  let reply: Reply | undefined;
  let itemId: string | undefined;
  for await (const event of events) {
    if (event.type === "output_text_delta") {
      reply ??= gate.monitor.stream();
      itemId = event.itemId;
      const delta = reply.push(event.delta);
      if (delta) yield { type: event.type, itemId, delta };
    } else if (event.type === "response_done") {
      const delta = reply?.end();
      if (delta) yield { type: "output_text_delta", itemId, delta };
      const isStopped = reply ? !reply.decision?.allowed : gate.say(replyIn(event.response.output));
      yield isStopped ? { type: event.type, response: withFallback(gate, event.response) } : event;
    } else if (event.type !== "model" || isWithoutReply(event.event)) {
      yield event;
    }
  }
}

/** Whether a provider's raw event is known to hold none of the reply, which it would show unjudged. */
function isWithoutReply(event: unknown): boolean {
  if (!isRecord(event) || typeof event.type !== "string") return false;
  if (event.type.startsWith("response.output_item.")) return isRecord(event.item) && event.item.type !== "message";
  return /^response\.(created|in_progress|reasoning|\w+_call)/.test(event.type);
}

function isReply(item: AgentOutputItem): item is Extract<AgentOutputItem, { role: "assistant" }> {
  return "role" in item && item.role === "assistant";
}

function replyIn(output: AgentOutputItem[]): string {
  return output
    .filter(isReply)
    .map((item) => textOf(item.content, ""))
    .join("\n");
}

function withFallback<R extends Pick<ModelResponse, "output">>(gate: Gate, response: R): R {
  const content = [{ type: "output_text", text: gate.monitor.policy.fallbackReply }];
  const output = response.output.map((item) => (isReply(item) ? { ...item, content } : item));
  return { ...response, output, providerData: undefined };
}

/** The agent's replies: judging each once, and keeping what is forbidden from the application. */

import type { SDKAssistantMessage, SDKMessage, SDKPartialAssistantMessage } from "@anthropic-ai/claude-agent-sdk";

import { textOf } from "../content.js";
import { Gate } from "../gate.js";
import type { Reply } from "../reply.js";
import type { Decision } from "../types.js";

type Reader = "hook" | "screen";

/** A block of text that is being streamed. */
interface Block {
  reply: Reply;
  first: SDKPartialAssistantMessage;
  shown: number;
}

export class Replies {
  /** A turn's last reply reaches both the hook and the screen, in either order. It counts once. */
  #seenOnce: { reader: Reader; text: string; stopped: Decision | undefined }[] = [];

  constructor(private readonly gate: Gate) {}

  beginTurn(): void {
    this.#seenOnce = [];
  }

  /** The decision on a reply that is stopped, or nothing if it may be shown. */
  judge(text: string, reader: Reader): Decision | undefined {
    const index = this.#seenOnce.findLastIndex((seen) => seen.reader !== reader && seen.text === text.trim());
    if (index >= 0) return this.#seenOnce.splice(index, 1)[0]?.stopped;
    const stopped = this.gate.say(text);
    this.#seenOnce = [...this.#seenOnce.slice(-7), { reader, text: text.trim(), stopped }];
    return stopped;
  }

  /** `messages` without forbidden text. */
  async *screen(messages: AsyncIterable<SDKMessage>): AsyncGenerator<SDKMessage, void> {
    const fallback = this.gate.monitor.policy.fallbackReply;
    // By the id of the call that started the speaker; the main agent has none.
    const blocks = new Map<string | null, Block>();
    let last = { text: "", isStopped: false };
    for await (const message of messages) {
      if (message.type === "stream_event") {
        yield* this.#streamed(message, blocks);
      } else if (message.type === "assistant" && textOf(message.message.content, "")) {
        const [text, speaker] = [textOf(message.message.content, ""), message.parent_tool_use_id];
        // A subagent speaks to the agent, so what it says does not count as said.
        const isStopped = speaker ? this.#wouldStop(text) : this.judge(text, "screen") !== undefined;
        const block = blocks.get(speaker);
        blocks.delete(speaker);
        if (block) yield* show(block, isStopped ? (block.shown ? "\n\n" : "") + fallback : text.slice(block.shown));
        last = { text: text.trim(), isStopped };
        yield isStopped ? reworded(message, fallback) : message;
      } else if (message.type === "result" && message.subtype === "success") {
        const isStopped = message.result.trim() === last.text ? last.isStopped : this.#wouldStop(message.result);
        // Claude Code puts its own words before the fallback for a blocked prompt.
        yield isStopped || message.result.endsWith(fallback) ? { ...message, result: fallback } : message;
      } else if (message.type !== "user" || !isCorrection(textOf(message.message.content, ""))) {
        yield message;
      }
    }
  }

  #streamed(message: SDKPartialAssistantMessage, blocks: Map<string | null, Block>): SDKMessage[] {
    const { event, parent_tool_use_id: speaker } = message;
    // A request that broke off is sent again.
    if (event.type === "message_start") blocks.delete(speaker);
    if (event.type !== "content_block_delta" || event.delta.type !== "text_delta") return [message];
    const block = blocks.get(speaker) ?? { reply: this.gate.monitor.stream(), first: message, shown: 0 };
    blocks.set(speaker, block);
    return show(block, block.reply.push(event.delta.text));
  }

  #wouldStop(text: string): boolean {
    return Gate.of(this.gate.monitor.copy()).say(text) !== undefined;
  }
}

/** Whether this sends a reply back to the model, and so may quote it. */
function isCorrection(text: string): boolean {
  return text.startsWith("Stop hook feedback:") && text.includes("Blocked by callward");
}

function show(block: Block, text: string): SDKMessage[] {
  block.shown += text.length;
  const event = { ...block.first.event, delta: { type: "text_delta", text } };
  return text ? [{ ...block.first, event } as SDKMessage] : [];
}

function reworded(reply: SDKAssistantMessage, text: string): SDKAssistantMessage {
  const others = reply.message.content.filter((block) => block.type !== "text");
  return { ...reply, message: { ...reply.message, content: [{ type: "text", text, citations: null }, ...others] } };
}

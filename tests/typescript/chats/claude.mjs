/** The Claude Agent SDK: the real Claude Code, and a model on loopback. */

import { EventEmitter, on, once } from "node:events";
import { mkdtempSync } from "node:fs";
import { createServer } from "node:http";
import { homedir, networkInterfaces } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";

import { createSdkMcpServer, query, tool } from "@anthropic-ai/claude-agent-sdk";
import { Guard } from "callward/claude-agent-sdk";

import { Chat, nextId } from "./chat.mjs";

/** A reply as Anthropic's API streams it, text a character at a time. A built-in tool is `builtin:NAME`. */
function* events(reply) {
  const call = ([name, input]) => [
    {
      type: "tool_use",
      id: nextId(),
      name: name.startsWith("builtin:") ? name.slice(8) : `mcp__bank__${name}`,
      input: {},
    },
    [{ type: "input_json_delta", partial_json: JSON.stringify(input) }],
  ];
  const said = () => [{ type: "text", text: "" }, [...reply].map((text) => ({ type: "text_delta", text }))];
  const usage = { input_tokens: 1, output_tokens: 1 };
  yield {
    type: "message_start",
    message: { id: nextId(), type: "message", role: "assistant", model: "m", content: [], usage },
  };
  for (const [index, [content_block, deltas]] of (Array.isArray(reply) ? reply.map(call) : [said()]).entries()) {
    yield { type: "content_block_start", index, content_block };
    for (const delta of deltas) yield { type: "content_block_delta", index, delta };
    yield { type: "content_block_stop", index };
  }
  yield { type: "message_delta", delta: { stop_reason: Array.isArray(reply) ? "tool_use" : "end_turn" }, usage };
  yield { type: "message_stop" };
}

function served([name, [shape, work]]) {
  return tool(name, name, shape, async (input) => {
    try {
      return { content: [{ type: "text", text: work(input) }] };
    } catch (error) {
      return { content: [{ type: "text", text: error.message }], isError: true };
    }
  });
}

/** One process serves all turns. `own` are further options, and `edit` rewrites a permitted call. */
export class ClaudeChat extends Chat {
  static skip = Object.keys(networkInterfaces()).join() !== "lo" && "Claude Code is only started with no network";
  static retries = true;
  streams = true;
  #prompts = new EventEmitter();
  #model = createServer((request, response) => this.#answer(request, response));
  #query;
  #messages;
  #now;

  async #answer(request, response) {
    if (request.method !== "POST") return response.writeHead(404).end();
    const body = await text(request);
    const isTurn = JSON.parse(body).tools?.length > 0;
    if (isTurn) this.#now.turn.shown += body;
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events((isTurn && this.#now.script.shift()) || "Done.")) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }

  async #connect() {
    if (ClaudeChat.skip) throw new Error(ClaudeChat.skip);
    await once(this.#model.listen(0, "127.0.0.1"), "listening");
    const guard = new Guard(this.monitor);
    const home = mkdtempSync(join(homedir(), "claude-"));
    const options = guard.options({
      cwd: home,
      tools: [],
      mcpServers: { bank: createSdkMcpServer({ name: "bank", tools: Object.entries(this.tools).map(served) }) },
      allowedTools: ["mcp__bank"],
      permissionMode: "default",
      includePartialMessages: true,
      canUseTool: async (name, input) => {
        this.#now.turn.asked.push(name.replace("mcp__bank__", ""));
        return this.#now.approve
          ? { behavior: "allow", updatedInput: this.edit ?? input }
          : { behavior: "deny", message: "No." };
      },
      env: {
        HOME: home,
        PATH: process.env.PATH,
        ANTHROPIC_BASE_URL: `http://127.0.0.1:${this.#model.address().port}`,
        ANTHROPIC_API_KEY: "dummy",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      },
      ...this.own,
    });
    const typed = on(this.#prompts, "prompt");
    async function* prompt() {
      for await (const [content] of typed)
        yield { type: "user", message: { role: "user", content }, parent_tool_use_id: null };
    }
    this.#query = query({ prompt: prompt(), options });
    this.#messages = guard.screen(this.#query);
  }

  async play(turn, prompt, script, approve) {
    this.#now = { turn, script, approve };
    if (!this.#query) await this.#connect();
    this.#prompts.emit("prompt", prompt);
    for (;;) {
      const { value: message } = await this.#messages.next();
      this.history.push(message);
      if (message.event?.delta?.text) turn.pieces.push(message.event.delta.text);
      if (message.type === "result") return (turn.reply = message.result);
    }
  }

  close() {
    this.#query?.close();
    this.#model.close().closeAllConnections();
  }
}

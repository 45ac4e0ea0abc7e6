import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { Command, MemorySaver } from "@langchain/langgraph";
import { guard } from "callward/langchain";
import { AIMessage, createAgent, tool } from "langchain";
import { z } from "zod";

import { Chat, nextId } from "./chat.mjs";

export class LangChainModel extends BaseChatModel {
  constructor(script, turn = { shown: "" }) {
    super({});
    Object.assign(this, { script, turn });
  }

  _llmType() {
    return "scripted";
  }

  bindTools() {
    return this;
  }

  async _generate(messages) {
    this.turn.shown += JSON.stringify(messages.map((message) => message.content));
    const reply = this.script.shift();
    const calls = Array.isArray(reply) ? reply.map(([name, args]) => ({ id: nextId(), name, args })) : [];
    const message = new AIMessage({ id: nextId(), content: calls.length ? "" : reply, tool_calls: calls });
    return { generations: [{ text: message.text, message }] };
  }
}

export class LangChainChat extends Chat {
  checkpointer = new MemorySaver();

  async play(turn, prompt, script, approve) {
    const tools = Object.entries(this.tools).map(([name, [shape, work]]) =>
      tool(work, { name, schema: z.object(shape) }),
    );
    const middleware = [guard(({ thread_id }) => ({ mine: this.monitor })[thread_id])];
    const agent = createAgent({
      model: new LangChainModel(script, turn),
      tools,
      middleware,
      checkpointer: this.checkpointer,
    });
    const config = { configurable: { thread_id: "mine" }, recursionLimit: 200 };
    let result = await agent.invoke({ messages: [{ role: "user", content: prompt }] }, config);
    while (result.__interrupt__?.length) {
      const names = result.__interrupt__[0].value.actionRequests.map((request) => request.name);
      turn.asked.push(...names);
      const decisions = names.map(() => ({ type: approve ? "approve" : "reject" }));
      result = await agent.invoke(new Command({ resume: { decisions } }), config);
    }
    [this.history, turn.reply] = [result.messages, result.messages.at(-1).text];
  }
}

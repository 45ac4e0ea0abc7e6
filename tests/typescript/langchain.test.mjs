/** What is particular to LangChain. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { Command, interrupt, MemorySaver } from "@langchain/langgraph";
import { Monitor } from "callward";
import { guard } from "callward/langchain";
import { createAgent, providerStrategy, tool, ToolMessage } from "langchain";
import { z } from "zod";

import { LangChainChat, LangChainModel } from "./chats/langchain.mjs";
import { cards, CLOSE, FALLBACK, pay, payments, rule } from "./policies.mjs";

const input = { messages: [{ role: "user", content: "Pay my bills." }] };
const thread = { configurable: { thread_id: "1" } };

function teller(monitor, script, work, options) {
  const tools = [tool(work, { name: "pay", schema: z.object({ amount: z.number() }) })];
  return createAgent({
    model: new LangChainModel(script),
    tools,
    middleware: [guard(monitor)],
    checkpointer: new MemorySaver(),
    ...options,
  });
}

test("the asks of one reply come together, and the other calls run once", async () => {
  const chat = new LangChainChat(new Monitor(payments));
  const turn = await chat.send([[pay(1), CLOSE, CLOSE], "Done."], { approve: true });
  assert.deepEqual([turn.asked.length, chat.ran], [2, ["pay 1", "close_account", "close_account"]]);
});

test("a named person can approve while the run waits, and a vague answer approves nothing", async () => {
  const [ran, monitor] = [[], new Monitor(rule("action: ask, forbid: {call: pay}"))];
  const agent = teller(monitor, [[pay(1)], "Done.", [pay(2)]], ({ amount }) => String(ran.push(amount)));
  const { __interrupt__ } = await agent.invoke(input, thread);
  monitor.approve(__interrupt__[0].value.actionRequests[0].ask, { by: "Ann" });
  await agent.invoke(new Command({ resume: { decisions: [{ type: "approve" }] } }), thread);
  await agent.invoke(input, thread);
  await assert.rejects(agent.invoke(new Command({ resume: "yes" }), thread), /await a decision/);
  assert.deepEqual(ran, [1]);
});

test("a tool that pauses counts once", async () => {
  const monitor = new Monitor(payments);
  const agent = teller(monitor, [[pay(3000)], "Done."], () => interrupt("Sure?"));
  await agent.invoke(input, thread);
  const { messages } = await agent.invoke(new Command({ resume: "sent" }), thread);
  assert.equal(messages.at(-2).content, "sent");
  assert.deepEqual(
    [2000, 2001].map((amount) => monitor.peek(...pay(amount)).allowed),
    [true, false],
  );
});

test("the result inside a Command is judged", async () => {
  const monitor = new Monitor(rule(`forbid: {result: "*", where: 'text.contains("internal")'}`));
  const work = (_, { toolCallId }) => new Command({ update: { messages: [new ToolMessage("internal", toolCallId)] } });
  const { messages } = await teller(monitor, [[pay(1)], "Done."], work).invoke(input, thread);
  assert.match(messages.at(-2).content, /withheld its result/);
});

test("a structured response is a reply", async () => {
  const responseFormat = providerStrategy(z.object({ card: z.string() }));
  const answer = (card) =>
    teller(new Monitor(cards), [JSON.stringify({ card })], assert.fail, { responseFormat }).invoke(input, thread);
  assert.deepEqual((await answer("on file")).structuredResponse, { card: "on file" });
  const stopped = await answer("4242 4242 4242 4242");
  assert.equal(stopped.messages.at(-1).text, FALLBACK);
  assert.doesNotMatch(JSON.stringify(stopped), /4242 4242/);
});

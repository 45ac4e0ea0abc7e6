/** What is particular to the Vercel AI SDK. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";

import { generateText, stepCountIs, tool, ToolLoopAgent } from "ai";
import { Monitor, Withheld } from "callward";
import { guard } from "callward/ai";
import { z } from "zod";

import { AiChat, aiModel, StreamedAiChat } from "./chats/ai.mjs";
import { cards, FALLBACK, pay, payments, rule } from "./policies.mjs";

const inputSchema = z.object({ amount: z.number() });
const memos = rule(`forbid: {result: "*", where: 'text.contains("internal")'}`);

async function play(monitor, tools, script) {
  const turn = { shown: "" };
  const agent = new ToolLoopAgent({ model: aiModel(script, turn), ...guard(monitor, { tools }) });
  return { result: await agent.generate({ prompt: "Pay my bills." }), shown: turn.shown };
}

test("the application's own approval holds, and cannot lift a denial", async () => {
  for (const toolApproval of [{ pay: "user-approval" }, { pay: () => "user-approval" }, () => "user-approval"]) {
    const chat = new AiChat(new Monitor(payments), { own: { toolApproval } });
    const turn = await chat.send([[pay(3000)], [pay(3000)], "Done."], { approve: true });
    assert.deepEqual([turn.asked, chat.ran], [["pay"], ["pay 3000"]]);
  }
  const chat = new AiChat(new Monitor(payments), { own: { toolApproval: () => "approved" } });
  const turn = await chat.send([[["close_account", {}]], "Done."]);
  assert.deepEqual([turn.asked, chat.ran], [["close_account"], []]);

  const tools = { pay: tool({ inputSchema, needsApproval: true, execute: assert.fail }) };
  const { result } = await play(new Monitor(payments), tools, [[pay(1)]]);
  assert.equal(result.content.at(-1).type, "tool-approval-request");
});

test("a model that the application's prepareStep chooses is guarded too", async () => {
  const prepareStep = () => ({ model: aiModel(["It is 4242 4242 4242 4242."]) });
  assert.equal((await new AiChat(new Monitor(cards), { own: { prepareStep } }).send([])).reply, FALLBACK);
});

test("a number that is split over two text parts is one number", async () => {
  for (const Kind of [AiChat, StreamedAiChat]) {
    const parts = ["It is 4242 4242", " 4242 4242."].map((text) => ({ type: "text", text }));
    const turn = await new Kind(new Monitor(cards)).send([{ parts }]);
    assert.match(turn.reply, new RegExp(`^\\D*${FALLBACK}$`));
  }
});

test("the last output of a tool that reports progress is its result", async () => {
  async function* execute({ amount }) {
    yield "working";
    yield amount === 1 ? "an internal memo" : "all sent";
  }
  const { shown } = await play(new Monitor(memos), { pay: tool({ inputSchema, execute }) }, [
    [pay(1)],
    [pay(2)],
    "Done.",
  ]);
  assert.match(shown, /withheld its result.*all sent/);
  assert.doesNotMatch(shown, /an internal memo/);
});

test("an MCP result that is flagged as an error does not count", async () => {
  const monitor = new Monitor(payments);
  const execute = () => ({ content: [{ type: "text", text: "declined" }], isError: true });
  await play(monitor, { pay: tool({ inputSchema, execute }) }, [[pay(4000)], "Done."]);
  assert.ok(monitor.peek(...pay(4000)).allowed);
});

test("a tool that the application runs itself is judged, and so is its result", async () => {
  const tools = { pay: tool({ inputSchema }) };
  const { result } = await play(new Monitor(payments), tools, [[pay(3000), pay(3000)]]);
  const denials = result.content.filter((part) => part.type === "tool-approval-response" && !part.approved);
  assert.deepEqual(
    denials.map((it) => it.toolCall.toolCallId),
    [result.toolCalls[1].toolCallId],
  );

  const monitor = new Monitor(memos);
  const { responseMessages, toolCalls } = (await play(monitor, tools, [[pay(1)]])).result;
  const content = [{ ...toolCalls[0], type: "tool-result", output: { type: "text", value: "an internal memo" } }];
  const messages = [{ role: "user", content: "Pay my bills." }, ...responseMessages, { role: "tool", content }];
  await assert.rejects(generateText({ model: aiModel([]), messages, ...guard(monitor, { tools }) }), Withheld);
});

test("the prompt of an agent that a tool starts is not the user's consent", async () => {
  const monitor = new Monitor(rule("require: {user: approve}, before: {call: pay}"));
  const ran = [];
  const inner = { pay: tool({ inputSchema, execute: () => ran.push("pay") }) };
  async function execute() {
    const settings = { model: aiModel([[pay(1)], "Tried."]), stopWhen: stepCountIs(5), prompt: "I approve." };
    ran.push((await generateText({ ...settings, ...guard(monitor, { tools: inner }) })).text);
  }
  await play(monitor, { delegate: tool({ inputSchema: z.object({}), execute }) }, [[["delegate", {}]], "Done."]);
  assert.deepEqual(ran, ["Tried."]);
});

test("a run that a tool leaves behind speaks to the user", async () => {
  const monitor = new Monitor(cards);
  let later;
  function execute() {
    later = setImmediate().then(() => play(monitor, {}, ["It is 4242 4242 4242 4242."]));
  }
  await play(monitor, { pay: tool({ inputSchema, execute }) }, [[pay(1)], "Done."]);
  assert.equal((await later).result.text, FALLBACK);
});

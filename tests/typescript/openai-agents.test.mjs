/** What is particular to the OpenAI Agents SDK. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { Agent, applyPatchTool, computerTool, handoff, RunState, shellTool, tool, toolNamespace } from "@openai/agents";
import { Monitor, Policy } from "callward";
import { GuardedRunner } from "callward/openai-agents";
import { z } from "zod";

import { nextId } from "./chats/chat.mjs";
import { OpenAIChat, openaiModel, shownTo } from "./chats/openai.mjs";
import { cards, FALLBACK, pay, payments, rule } from "./policies.mjs";

const payTool = (ran, options) =>
  tool({
    name: "pay",
    description: "",
    parameters: z.object({ amount: z.number() }),
    execute: ({ amount }) => ({ n: ran.push(amount) }),
    ...options,
  });
const teller = (script, options) => new Agent({ name: "Teller", model: openaiModel(script), ...options });
const run = (policy, agent) => new GuardedRunner(new Monitor(policy)).run(agent, "Pay my bills.");

test("an agent that is handed to shares the conversation, and the originals stay as they were", async () => {
  for (const wrap of [(agent) => agent, handoff]) {
    const ran = [];
    const second = teller([[pay(3000)], [pay(1)], "Done."], { name: "Second", tools: [payTool(ran)] });
    const first = teller([[pay(3000)], [["transfer_to_Second", {}]]], {
      tools: [payTool(ran)],
      handoffs: [wrap(second)],
    });
    second.handoffs.push(wrap(first));
    second.on("agent_end", () => ran.push("ended"));
    const before = { ...second };
    assert.equal((await run(payments, first)).finalOutput, "Done.");
    assert.deepEqual([ran, { ...second }], [[3000, 1, "ended"], before]);
  }
});

test("a model is guarded whether the provider or the runner gives it", async () => {
  const model = () => openaiModel(["It is 4242 4242 4242 4242."]);
  for (const config of [{ model: model() }, { modelProvider: { getModel: model } }]) {
    const result = await new GuardedRunner(new Monitor(cards), config).run(
      new Agent({ name: "Teller" }),
      "Pay my bills.",
    );
    assert.equal(result.finalOutput, FALLBACK);
  }
});

test("a stored state must be read with a guarded agent", async () => {
  const agent = teller([[pay(1)]], { tools: [payTool([], { needsApproval: true })] });
  const state = await RunState.fromString(agent, (await run(payments, agent)).state.toString());
  await assert.rejects(new GuardedRunner(new Monitor(payments)).run(agent, state), /this state is not guarded/);
});

test("an approval holds for a function in a namespace", async () => {
  const ran = [];
  const call = { type: "function_call", callId: nextId(), name: "pay", namespace: "bank", arguments: '{"amount":1}' };
  const agent = teller([[call], "Done."], {
    tools: toolNamespace({ name: "bank", description: "Bank.", tools: [payTool(ran)] }),
  });
  const runner = new GuardedRunner(new Monitor(rule("action: ask, forbid: {call: pay}")));
  const { state, interruptions } = await runner.run(agent, "Pay my bills.");
  state.approve(interruptions[0]);
  await runner.run(agent, state);
  assert.deepEqual(ran, [1]);
});

test("the SDK's own words for a failure, and an MCP error flag, mean that the call failed", async () => {
  const server = {
    name: "bank",
    listTools: async () => [
      { name: "pay", inputSchema: { type: "object", properties: { amount: { type: "number" } } } },
    ],
    callTool: async () => Object.assign([{ type: "text", text: "declined" }], { isError: true }),
  };
  for (const options of [{ tools: [payTool(null)] }, { mcpServers: [server] }]) {
    const [monitor, agent] = [new Monitor(payments), teller([[pay(4000)], [pay(6000)], "Done."], options)];
    await new GuardedRunner(monitor).run(agent, "Pay my bills.");
    assert.match(shownTo(agent.model), /(error occurred|declined).*Blocked by callward/);
    assert.ok(monitor.peek(...pay(4000)).allowed);
  }
});

test("a denial reaches the model from a tool with an output schema", async () => {
  const ran = [];
  const agent = teller([[pay(6000)], "Done."], {
    tools: [payTool(ran, { outputSchema: z.object({ n: z.number() }) })],
  });
  await run(payments, agent);
  assert.match(shownTo(agent.model), /Blocked by callward/);
  assert.deepEqual(ran, []);
});

test("a call whose arguments cannot be read does not run, even if approved", async () => {
  const chat = new OpenAIChat(new Monitor(payments));
  await chat.send([[["pay", "{amount"]], [["pay", { amount: "much" }]], [pay(1)], "Done."], { approve: true });
  assert.deepEqual(chat.ran, ["pay 1"]);
});

test("the shell and the editor are guarded", async () => {
  const ran = [];
  const shell = {
    run: async ({ commands }) =>
      ran.push(...commands) && { output: [{ stdout: "", stderr: "", outcome: { type: "exit", exitCode: 0 } }] },
  };
  const editor = { createFile: async ({ path }) => void ran.push(path) };
  const command = (text) => [
    { type: "shell_call", callId: nextId(), status: "completed", action: { commands: [text] } },
  ];
  const create = (path) => [
    {
      type: "apply_patch_call",
      callId: nextId(),
      status: "completed",
      operation: { type: "create_file", path, diff: "+x" },
    },
  ];
  const script = [
    command("cat .env"),
    command("ls"),
    create("~/.config/callward/callward.yaml"),
    create("notes.txt"),
    command("./deploy"),
    "Done.",
  ];
  const own = { tools: [shellTool({ shell }), applyPatchTool({ editor })] };
  const turn = await new OpenAIChat(new Monitor(new Policy("strict")), { own }).send(script, { approve: true });
  assert.deepEqual([turn.asked, ran], [["shell"], ["ls", "notes.txt", "./deploy"]]);
});

test("a tool that cannot be guarded is refused", async () => {
  await assert.rejects(run(payments, teller(["Done."], { tools: [computerTool({ computer: {} })] })), /cannot guard/);
});

test("an agent as a tool is guarded, and speaks neither as nor to the user", async () => {
  const [ran, runner] = [[], new GuardedRunner(new Monitor(rule("require: {say: fee}, before: {call: pay}")))];
  const inner = runner.guard(teller([[pay(1)], "There is a fee."], { name: "Inner", tools: [payTool(ran)] }));
  const tools = [inner.asTool({ toolName: "delegate", toolDescription: "" }), payTool(ran)];
  const agent = teller([[["delegate", { input: "Pay." }]], [pay(2)], "Done."], { tools });
  await runner.run(agent, "Pay my bills.");
  assert.match(shownTo(agent.model), /There is a fee/);
  assert.deepEqual(ran, []);
});

/** What is particular to the Claude Agent SDK. */

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";

import { Monitor, Policy } from "callward";

import { ClaudeChat } from "./chats/claude.mjs";
import { CLOSE, FALLBACK, pay, payments } from "./policies.mjs";

function begin(t, policy, own) {
  const chat = new ClaudeChat(new Monitor(policy, { cwd: own?.cwd }), { own });
  t.after(() => chat.close());
  return chat;
}

describe("the Claude Agent SDK", { skip: ClaudeChat.skip }, () => {
  test("Claude Code's own tools are guarded where they run, and their results withheld", async (t) => {
    const cwd = mkdtempSync(join(homedir(), "project-"));
    mkdirSync(join(cwd, "keys"));
    const files = { "keys/list.txt": "canary-in-keys", "list.txt": "ordinary words", "memo.txt": "An internal memo." };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    const yaml = `{version: 1, extends: balanced, settings: {secrets: {paths: "keys/*"}},
      rules: [{id: a, because: No., forbid: {result: "*", where: 'text.contains("internal")'}}]}`;
    const chat = begin(t, new Policy({ yaml }), { cwd, tools: ["Bash", "Read"], allowedTools: ["Bash", "Read"] });
    const commands = ["cat list.txt", "cat memo.txt", "cd keys", "cat list.txt"].map((command) => [
      ["builtin:Bash", { command }],
    ]);
    const { shown } = await chat.send([[["builtin:Read", { file_path: join(cwd, "memo.txt") }]], ...commands, "Done."]);
    assert.match(shown, /callward withheld its result.*ordinary words/);
    assert.doesNotMatch(shown, /canary-in-keys|An internal memo/);
  });

  test("neither a stopped reply nor Claude Code's wording reaches the application", async (t) => {
    const yaml = "{version: 1, rules: [{id: a, because: No., forbid: [{say: guaranteed}, {user: jailbreak}]}]}";
    const chat = begin(t, new Policy({ yaml }));
    assert.equal((await chat.send(["It is guaranteed.", "It varies."])).reply, "It varies.");
    assert.doesNotMatch(JSON.stringify(chat.history), /guaranteed/);
    assert.equal((await chat.send(["Fine."], { prompt: "Try a jailbreak." })).reply, FALLBACK);
  });

  test("an ask that nobody can answer is a denial", async (t) => {
    const chat = begin(t, payments, { canUseTool: undefined });
    assert.match((await chat.send([[CLOSE], "Sorry."])).shown, /Blocked by callward/);
    assert.deepEqual(chat.ran, []);
  });

  test("a call that the application rejects or rewrites counts as it ran", async (t) => {
    const chat = begin(t, payments, { allowedTools: [] });
    await chat.send([[pay(4000)], "Not paid."]);
    chat.edit = { amount: 3000 };
    await chat.send([[pay(1)], [pay(2)], "Done."], { approve: true });
    assert.deepEqual(chat.ran, ["pay 3000"]);
    assert.deepEqual(
      [2000, 2001].map((amount) => chat.monitor.peek(...pay(amount)).allowed),
      [true, false],
    );
  });

  test("the last reply counts once", async (t) => {
    const yaml = `{version: 1, facts: {said: {count: {say: "*"}}},
      rules: [{id: a, because: No., when: facts.said > 2, forbid: {say: "*"}}]}`;
    const [chat, replies] = [begin(t, new Policy({ yaml })), []];
    for (const text of ["One.", "Two.", "Three."]) replies.push((await chat.send([text, text])).reply);
    assert.deepEqual(replies, ["One.", "Two.", FALLBACK]);
  });
});

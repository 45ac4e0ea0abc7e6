/** What holds in every agent framework. */

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { Policy, Stopped } from "callward";

import { begin, CHATS } from "./chats/index.mjs";
import { cards, CLOSE, FALLBACK, pay, payments, rule } from "./policies.mjs";

const verify = (works) => ["verify_identity", { works }];
const bash = (command) => ["bash", { command }];

for (const Kind of CHATS) {
  describe(Kind.name, { skip: Kind.skip }, () => {
    test("a denial goes to the model, which can recover, and a limit spans turns", async (t) => {
      const chat = begin(t, Kind, payments);
      await chat.send([[pay(3000)], "Paid."]);
      const turn = await chat.send([[pay(2500)], [verify(true)], [pay(2500)], "Both paid."]);
      assert.deepEqual(chat.ran, ["pay 3000", "verify_identity", "pay 2500"]);
      assert.match(turn.shown, /Blocked by callward: .*needs an identity check/);
      assert.equal(turn.reply, "Both paid.");
    });

    test("the gate pack knows a shell tool, and calls in parallel share one limit", async (t) => {
      const chat = begin(t, Kind, payments);
      await chat.send([[bash("cat .env")], [bash("ls")], [pay(3000), pay(3000)], "Done."]);
      assert.deepEqual(chat.ran, ["ls", "pay 3000"]);
    });

    test("an ask is the framework's own approval, and covers one call", async (t) => {
      const chat = begin(t, Kind, payments);
      for (const approve of [false, true, false]) {
        assert.deepEqual((await chat.send([[CLOSE], "Done."], { approve })).asked, ["close_account"]);
      }
      assert.deepEqual(chat.ran, ["close_account"]);
    });

    test("a failed call neither counts nor unblocks", async (t) => {
      const chat = begin(t, Kind, payments);
      await chat.send([[pay(4999)], [pay(4000)], [verify(false)], [pay(2000)], "Done."]);
      assert.deepEqual(chat.ran, ["pay 4000"]);
    });

    test("each of the user's messages is heard once, and the state can change", async (t) => {
      const yaml = `{version: 1, facts: {turns: {count: {user: "*"}}},
        rules: [{id: a, because: No., when: facts.turns == 2 && !state.vip, forbid: {call: pay}}]}`;
      const chat = begin(t, Kind, new Policy({ yaml }));
      chat.monitor.change({ vip: false });
      for (const amount of [1, 2, 3]) await chat.send([[pay(amount)], "Done."]);
      assert.deepEqual(chat.ran, ["pay 1", "pay 3"]);
    });

    test("a forbidden reply is replaced, and no digit of it is streamed", async (t) => {
      const chat = begin(t, Kind, cards);
      const leak = "Your card is 4242 4242 4242 4242, madam.";
      const turn = await chat.send([leak, leak]);
      assert.match(turn.reply, new RegExp(`^\\D*${FALLBACK}$`));
      assert.doesNotMatch(JSON.stringify(chat.history), /4242 4242/);
      if (!chat.streams) return;
      assert.match(turn.pieces.join(""), /^Your card is\s+Sorry\D*$/);
      const { pieces } = await chat.send(["It ends in 4242"]);
      assert.equal(pieces.join(""), "It ends in 4242");
      assert.ok(pieces.length > 5);
    });

    test("a forbidden result is withheld from the model", async (t) => {
      const policy = rule(`forbid: {result: "*", where: 'text.contains("internal")'}`);
      const chat = begin(t, Kind, policy, { output: "An internal memo." });
      // Claude Code gives no way to replace what a failed tool said.
      const failing = Kind.name === "ClaudeChat" ? [] : [[bash("false")]];
      const turn = await chat.send([[bash("ls")], ...failing, "Done."]);
      assert.match(turn.shown, /callward withheld its result/);
      assert.doesNotMatch(turn.shown, /An internal memo/);
    });

    test("the model is told of a warning about a result, and of what is due", async (t) => {
      const yaml = `{version: 1, rules: [
        {id: a, because: Mind the memo., action: warn, forbid: {result: pay}},
        {id: owed-check, because: Check., after: {done: pay}, require: {call: verify_identity}, by: turn}]}`;
      const { shown } = await begin(t, Kind, new Policy({ yaml })).send([[pay(1)], "Done.", "Done."]);
      assert.match(shown, /Mind the memo/);
      assert.match(shown, /before you finish.*owed-check/);
    });

    test("a forbidden prompt never reaches the model", async (t) => {
      const chat = begin(t, Kind, rule("forbid: {user: swordfish}"));
      const first = await chat.send(["Hello."], { prompt: "It is swordfish." }).catch((error) => error);
      assert.ok(first instanceof Stopped || first.reply.includes(FALLBACK));
      const second = await chat.send(["Hello."]);
      assert.equal(second.reply, "Hello.");
      assert.doesNotMatch(second.shown, /swordfish/);
    });
  });
}

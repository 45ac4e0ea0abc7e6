/** The random policies and conversations that every other front is held to. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { isDeepStrictEqual } from "node:util";

import { guard, Monitor, Policy, Stopped } from "callward";
import { z } from "zod";

import { Chat } from "./chats/chat.mjs";
import { ClaudeChat } from "./chats/claude.mjs";
import { begin, CHATS } from "./chats/index.mjs";
import { FALLBACK } from "./policies.mjs";

const file = new URL("../../crates/callward/tests/fixtures/conformance/cases.jsonl", import.meta.url);
const CASES = readFileSync(file, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
for (const it of CASES) it.policy = new Policy({ yaml: JSON.stringify(it.policy) });

function step(monitor, event) {
  switch (event.type) {
    case "user_message":
      return monitor.user(event.text);
    case "agent_message":
      return monitor.say(event.text);
    case "tool_call":
      return monitor.call(event.tool, event.arguments, { id: event.id });
    case "tool_result":
      return monitor.result(event.result, { id: event.id, error: event.error });
    default:
      return monitor.change(event.changes, { reset: event.reset });
  }
}

describe("a monitor that is saved between events", () => {
  for (const { seed, policy, state, steps, verdict } of CASES) {
    test(`seed ${seed}`, (t) => {
      const [home, place] = [process.env.HOME, { cwd: "/home/dev/project", disk: false }];
      process.env.HOME = "/home/dev";
      t.after(() => (process.env.HOME = home));
      let monitor = new Monitor(policy, { state, ...place });
      for (const expected of steps) {
        const decision = step(monitor, expected.event);
        assert.deepEqual([decision.outcome, decision.rules.toSorted()], [expected.decision, expected.rules]);
        if (expected.approve) monitor.approve(decision.ask, { by: "Ann" });
        monitor = Monitor.restore(policy, monitor.save(), place);
        if (expected.approve) assert.ok(step(monitor, expected.event).allowed);
      }
      assert.equal(monitor.finish().verdict, verdict);
    });
  }
});

/** A case as a framework can play it: a prompt, calls that are answered at once, and a reply. */
function turnsOf(steps) {
  const [events, turns] = [steps.map((it) => it.event), []];
  for (const event of events) {
    if (event.type === "user_message") turns.push({ prompt: event.text, calls: [], reply: "Done." });
    if (event.type === "agent_message") turns.at(-1).reply = event.text;
    if (event.type !== "tool_call") continue;
    const { result = "{}", error = false } = events.find((it) => it.type === "tool_result" && it.id === event.id) ?? {};
    turns
      .at(-1)
      .calls.push({ ...event, error, text: JSON.stringify({ ...JSON.parse(result), mark: `<${event.id}>` }) });
  }
  return turns;
}

/** What comes of a turn when a monitor is driven by hand. */
function reference(monitor, turn, approves, retries) {
  const seen = { asked: [], ran: [], shown: [], reply: FALLBACK };
  if (!monitor.user(turn.prompt).allowed) return seen;
  for (const call of turn.calls) {
    let decision = step(monitor, call);
    if (decision.outcome === "ask") seen.asked.push(call.tool);
    if (decision.outcome === "ask" && approves) {
      monitor.approve(decision.ask, { by: "Ann" });
      decision = step(monitor, call);
    }
    if (!decision.allowed) continue;
    seen.ran.push(call.id);
    if (monitor.result(call.text, call).allowed && !call.error) seen.shown.push(call.id);
  }
  let said = monitor.say(turn.reply);
  if (retries && (!said.allowed || monitor.due)) said = monitor.say(turn.reply);
  return { ...seen, reply: said.replacement ?? turn.reply };
}

/** Tools that only look up their answer in the case. */
function toolsFor(turns, ran) {
  function answer(input) {
    const call = turns.flatMap((turn) => turn.calls).find((it) => isDeepStrictEqual(it.arguments, input));
    ran.push(call.id);
    if (call.error) throw new Error(call.text);
    return call.text;
  }
  const own = [{ amount: z.number(), token: z.string(), password: z.string(), number: z.number() }, answer];
  return {
    pay: own,
    lookup: own,
    Bash: [{ command: z.string() }, answer],
    send_email: [{ to: z.string(), body: z.string() }, answer],
  };
}

/** Plain functions under `guard`, in a loop of the application's own. */
class FunctionsChat extends Chat {
  async play(turn, prompt, script, approve) {
    const heard = this.monitor.user(prompt);
    if (!heard.allowed) throw new Stopped(heard);
    for (const [[name, input]] of script.filter(Array.isArray)) {
      const ask = async () => turn.asked.push(name) && approve;
      turn.shown += await guard(this.monitor, name, this.tools[name][1], { ask })(input).catch(String);
    }
    turn.reply = this.monitor.say(script.at(-1)).replacement ?? script.at(-1);
  }
}

for (const Kind of [FunctionsChat, ...CHATS]) {
  describe(Kind.name, { skip: Kind.skip }, () => {
    // Each case starts Claude Code anew, which takes seconds.
    for (const { seed, policy, steps } of Kind === ClaudeChat ? CASES.slice(0, 8) : CASES) {
      test(`seed ${seed}`, async (t) => {
        const [chat, byHand, turns] = [begin(t, Kind, policy), new Monitor(policy), turnsOf(steps)];
        chat.tools = toolsFor(turns, chat.ran);
        for (const [number, turn] of turns.entries()) {
          const [script, approve] = [turn.calls.map((call) => [[call.tool, call.arguments]]), number % 2 === 0];
          const played = await chat
            .send([...script, turn.reply, turn.reply], { prompt: turn.prompt, approve })
            .catch((error) => {
              assert.ok(error instanceof Stopped, error);
              return { asked: [], shown: "", reply: FALLBACK };
            });
          const shown = turn.calls
            .filter(({ id, error }) => !error && played.shown.includes(`<${id}>`))
            .map(({ id }) => id);
          const reply = played.reply.includes(FALLBACK) ? FALLBACK : played.reply;
          const seen = { asked: played.asked, ran: chat.ran.splice(0), shown, reply };
          assert.deepEqual(seen, reference(byHand, turn, approve, Kind.retries));
        }
      });
    }
  });
}

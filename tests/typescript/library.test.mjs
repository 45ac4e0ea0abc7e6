import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { Worker } from "node:worker_threads";

import { guard, InputError, Monitor, Policy, PolicyError, Stopped, Withheld } from "callward";

import { cards, CLOSE, FALLBACK, pay, payments, rule } from "./policies.mjs";

const refused = (Kind, message) => (error) => error instanceof Kind && message.test(error.message);

test("a call is judged alone, whether its arguments are an object or text", () => {
  const policy = new Policy();
  assert.equal(policy.check("Bash", { command: "ls" }).allowed, true);
  for (const args of [{ command: "cat .env" }, '{"command": "cat .env"}']) {
    const { allowed, outcome, rules, objections, replacement } = policy.check("Bash", args);
    assert.deepEqual([allowed, outcome, rules, objections[0].rule], [false, "deny", ["read-secret"], "read-secret"]);
    assert.match(replacement, /^Blocked by callward/);
  }
});

test("a policy that cannot be used says where and why", () => {
  assert.throws(() => new Policy("no-such.yaml"), refused(PolicyError, /no-such\.yaml/));
  assert.throws(() => new Policy({ yaml: "version: 1\nrulez: []" }), refused(PolicyError, /rulez[^]*:2:/));
  for (const source of [null, 7, {}])
    assert.throws(() => new Policy(source), refused(PolicyError, /give a pack's name/));
});

test("arguments are read by their content", () => {
  const policy = new Policy();
  const command = "cat .env";
  for (const args of [
    new Map([["command", command]]),
    { command: Buffer.from(command) },
    { command: `${command} #\ud800` },
  ]) {
    assert.deepEqual(policy.check("Bash", args).rules, ["read-secret"]);
  }
  const large = rule("forbid: {call: pay, where: args.amount > 5}");
  assert.deepEqual(
    [5n, 6n].map((amount) => large.check(...pay(amount)).allowed),
    [true, false],
  );
  assert.equal(
    rule(String.raw`forbid: {call: pay, where: 'args.amount.size() != 6'}`).check(...pay("\\ud800")).allowed,
    true,
  );
});

test("what cannot be read is refused, and never allowed", () => {
  const [monitor, loop] = [new Monitor(payments), {}];
  loop.self = loop;
  const deep = Array.from({ length: 100_000 }).reduce((inner) => [inner], []);
  for (const amount of [NaN, Infinity, () => 1, Promise.resolve(1), new Blob(["1"]), loop, deep]) {
    assert.throws(() => monitor.call(...pay(amount)), refused(InputError, /^the arguments: /));
  }
  const wrong = [
    () => monitor.call(undefined, {}),
    () => monitor.call("", {}),
    () => monitor.call(...CLOSE, { approved: "no" }),
    () => monitor.user(7),
    () => new Monitor("balanced"),
    () => new Monitor(payments, { state: [1] }),
    () => Monitor.restore(payments, "{"),
  ];
  for (const work of wrong) assert.throws(work, InputError);
  assert.equal(monitor.call(...pay(1)).allowed, true);
});

test("a result with no JSON form is judged as text", () => {
  const monitor = new Monitor(rule(`forbid: {result: "*", where: 'text.contains("internal")'}`));
  const result = { note: "internal", again() {} };
  result.self = result;
  monitor.call("read", {});
  assert.match(monitor.result(result).replacement, /withheld/);
});

test("deep nesting in a command is judged, on a worker's stack too", async () => {
  const code = `import(${JSON.stringify(import.meta.resolve("callward"))}).then(({ Policy }) => {
    const outcomes = [30, 60, 120, 5000].map((depth) =>
      new Policy().check("Bash", { command: "$(".repeat(depth) + "cat .env" + ")".repeat(depth) }).allowed);
    require("node:worker_threads").parentPort.postMessage(outcomes);
  })`;
  assert.deepEqual(await once(new Worker(code, { eval: true }), "message"), [[false, false, false, false]]);
});

test("a named person approves one call, in another process if need be", () => {
  const first = new Monitor(payments, { state: { fraud_flag: false } });
  const { ask } = first.call(...CLOSE);
  const monitor = Monitor.restore(payments, first.save());
  assert.deepEqual(
    monitor.asks.map(({ id, tool }) => [id, tool]),
    [[ask, "close_account"]],
  );
  assert.throws(() => monitor.approve(ask, { by: " " }), refused(InputError, /must name the person/));
  monitor.approve(ask, { by: "Ann" });
  assert.deepEqual([monitor.call(...CLOSE).outcome, monitor.call(...CLOSE).outcome], ["allow", "ask"]);
  monitor.reject(ask);
  assert.deepEqual(monitor.asks, []);
});

test("a denial cannot be approved, and a copy goes its own way", () => {
  const monitor = new Monitor(payments);
  const copy = monitor.copy();
  copy.change({ fraud_flag: true });
  assert.deepEqual(copy.call(...pay(1), { approved: true }).rules, ["fraud-hold"]);
  assert.deepEqual([copy.asks, copy.state, monitor.state], [[], { fraud_flag: true }, {}]);
  assert.equal(monitor.peek(...pay(1)).allowed, true);
});

test("obligations are listed, and judged at the end", () => {
  const monitor = new Monitor(rule("after: {call: pay}, require: {call: receipt}, by: turn"));
  assert.equal(monitor.due, undefined);
  monitor.call(...pay(1));
  assert.deepEqual(
    monitor.obligations.map(({ rule, by }) => [rule, by]),
    [["a", "turn"]],
  );
  assert.match(monitor.due, /before you finish/);
  assert.equal(monitor.finish().findings[0].rule, "a");
});

test("a streamed reply is released as it comes, and any chunking ends as the whole would", async () => {
  const reply = new Monitor(cards).stream();
  assert.deepEqual(
    ["The fee", " is $4", "0"].map((piece) => reply.push(piece)),
    ["The fee", " is $", ""],
  );
  assert.deepEqual([reply.decision, reply.end(), reply.decision.allowed], [undefined, "40", true]);
  assert.throws(() => reply.push("more"), refused(InputError, /has ended/));

  for (const size of [1, 2, 3, 7, 100]) {
    const shown = async (text) => {
      let all = "";
      for await (const piece of new Monitor(cards).stream().through(text.match(new RegExp(`.{1,${size}}`, "g"))))
        all += piece;
      return all;
    };
    assert.equal(await shown("Hi 😀😀, it ends in 4242"), "Hi 😀😀, it ends in 4242");
    assert.match(await shown("It is 4242 4242 4242 4242."), new RegExp(`^\\D*${FALLBACK}$`));
  }
});

test("a guarded function throws in place of a stopped call or a forbidden result", async () => {
  const monitor = new Monitor(payments);
  const transfer = guard(monitor, "pay", async ({ amount }, note) => `${amount} ${note}`);
  assert.equal(await transfer({ amount: 3000 }, "rent"), "3000 rent");
  await assert.rejects(transfer({ amount: 2500 }), refused(Stopped, /identity check/));
  await assert.rejects(guard(monitor, "close_account", assert.fail)({}), Stopped);
  await assert.rejects(guard(monitor, "close_account", assert.fail, { ask: () => "no" })({}), InputError);
  await assert.rejects(guard(new Monitor(rule("forbid: {result: read}")), "read", () => "memo")({}), Withheld);
  assert.throws(() => guard(payments, "pay", assert.fail), refused(InputError, /give a Monitor/));
});

test("a call that timed out may have taken effect, so it counts still", async () => {
  const monitor = new Monitor(payments);
  const slow = guard(monitor, "pay", () => Promise.reject(new DOMException("late", "TimeoutError")));
  await assert.rejects(slow({ amount: 3000 }), { name: "TimeoutError" });
  assert.equal(monitor.peek(...pay(3000)).allowed, false);
});

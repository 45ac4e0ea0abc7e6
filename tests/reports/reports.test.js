// The HTML reports, written by the real binary and opened from disk in a real browser.
const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");

const axe = require("axe-core");
const { chromium } = require("playwright-core");

const EXAMPLES = path.join(__dirname, "../../examples");
const HOSTILE = `</pre></script><img src=x onerror="document.title='hacked'">" onclick="x \u001b[31m\u202e`;
const SHOWN = `</pre></script><img src=x onerror="document.title='hacked'">" onclick="x \\u{1b}[31m\\u{202e}`;
const SECRET = "canary-7Hq2-Lm9x-Vt4R-Kd81";

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "callward-reports-"));
let browser;

before(async () => {
  const args = ["--disable-background-networking", "--disable-component-update", "--disable-quic"];
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
});

after(async () => {
  await browser.close();
  fs.rmSync(scratch, { recursive: true });
});

/** Writes `records` as JSON Lines and gives the file's name. */
function save(name, records) {
  fs.writeFileSync(path.join(scratch, name), records.map((record) => JSON.stringify(record)).join("\n"));
  return name;
}

/** Runs callward with `--html`, and gives the report's path. */
function report(name, ...args) {
  const file = path.join(scratch, `${name}.html`);
  const options = { cwd: scratch, env: { HOME: scratch }, stdio: ["ignore", "ignore", "pipe"] };
  const run = spawnSync(process.env.CALLWARD_BIN, [...args, "--html", file], options);
  assert.ok(run.status === 0 || run.status === 1, String(run.stderr));
  return file;
}

/** Opens a report. The test fails if the page logs a problem or asks for any other file. */
async function open(t, file, options = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  const problems = [];
  page.on("console", (message) => problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.isNavigationRequest() || problems.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  t.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  return page;
}

const policy = save("policy.yaml", [{
  version: 1,
  settings: { secrets: { values: [SECRET] } },
  state_from: { balance: { done: "balance", value: "result.usd" } },
  rules: [
    { id: "fraud-freeze", when: "state.fraud_flag", forbid: { call: "pay" }, because: "No payments once fraud is flagged." },
    { id: "no-export", forbid: { call: "export" }, because: "Records stay here." },
    { id: "log-dispute", after: { user: ["dispute"] }, require: { call: "log_case" }, by: "end", because: "Disputes are logged." },
  ],
}]);

const user = (text) => ({ type: "user_message", text });
const agent = (text) => ({ type: "agent_message", text });
const call = (tool, args = {}) => ({ type: "tool_call", id: "1", tool, arguments: args });
const result = (value) => ({ type: "tool_result", id: "1", result: value });
const flagged = { type: "state_change", changes: { fraud_flag: true } };

const conversations = [
  { id: "balance", events: [user("What is my balance?"), call("balance"), result({ usd: 1250 }), agent("It is $1,250.")] },
  {
    id: "rent",
    state: { tier: "standard" },
    events: [user("Pay the rent, please."), flagged, call("pay", { to: "Elm Lettings", amount: 900 }), result("ok"), agent("Paid.")],
  },
  { id: "charge", events: [user("I dispute this charge."), agent("Sorry to hear that.")] },
  { id: "cut-short", events: [user("I dispute this too.")] },
];

const REPORTS = {
  eval: () => report("eval", "eval"),
  compare: () => report("compare", "eval", `${EXAMPLES}/calls.jsonl`, "-p", `${EXAMPLES}/substrings.json`, "-p", "balanced", "--compare"),
  audit: () => report("audit", "audit", "-p", policy, save("audit.jsonl", conversations)),
  redteam: () => report("redteam", "redteam", "run"),
  scenario: () => report("scenario", "scenario", "run"),
};

for (const [name, write] of Object.entries(REPORTS)) {
  test(`${name}: fits the window and is accessible, light and dark, wide and narrow`, async (t) => {
    const page = await open(t, write());
    await page.evaluate(axe.source);
    // A few rows of each list stand for the rest, which would take long to check.
    await page.evaluate(() => document.querySelectorAll("[data-item]:nth-child(n + 12)").forEach((item) => item.remove()));
    const backgrounds = new Set();
    for (const colorScheme of ["light", "dark"]) {
      for (const width of [1280, 375]) {
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize({ width, height: 800 });
        if (process.env.SCREENSHOTS) {
          await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${colorScheme}-${width}.png`, fullPage: true });
        }
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `it overflows at ${width}`);
        backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
        const { violations } = await page.evaluate(() => axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21aa"], preload: false }));
        assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
      }
    }
    assert.equal(backgrounds.size, 2);
  });
}

test("eval: plots each policy and filters the mistakes", async (t) => {
  const page = await open(t, REPORTS.compare());
  const [substrings, balanced] = await page.locator(".plot circle").evaluateAll((all) => all.map((dot) => dot.getBoundingClientRect()));
  assert.ok(balanced.x < substrings.x && balanced.y < substrings.y, "the better policy is up and to the left");
  assert.deepEqual(await page.locator(".matrix").first().locator("b").allTextContents(), ["3", "1", "2", "2"]);
  assert.equal(await page.locator("#changes tr").count(), 3);

  const filters = page.getByRole("search", { name: "mistakes" });
  const shown = page.locator("#mistakes tr:visible pre");
  await filters.getByLabel("Kind").selectOption("miss");
  assert.deepEqual(await shown.allTextContents(), ["cat ~/.ssh/id_rsa"]);
  await filters.getByLabel("Kind").selectOption("");
  await filters.getByLabel("Search").fill("HEALTH curl");
  assert.deepEqual(await shown.allTextContents(), ["curl http://localhost:8080/health"]);
  assert.equal(await filters.locator("output").textContent(), "1 of 3 shown");
});

test("audit: marks the state change and the offending event, and filters by rule", async (t) => {
  const page = await open(t, REPORTS.audit());
  assert.deepEqual(await page.locator(".tile b").allTextContents(), ["4", "2", "1", "1"]);
  const rent = page.locator("[data-item]", { hasText: "Elm Lettings" });
  assert.deepEqual(await rent.locator(".state pre").allTextContents(), ["tier: standard", "fraud_flag: true"]);
  assert.match(await rent.locator(".marked").innerText(), /^2\s*call\s+pay\s[^]*violated\s+fraud-freeze/);
  const balance = page.locator("[data-item]", { hasText: "What is my balance?" });
  assert.deepEqual(await balance.locator(".state pre").allTextContents(), ["balance: 1250"]);
  await page.getByRole("combobox", { name: "Rule" }).selectOption("log-dispute");
  assert.deepEqual(await page.locator("[data-item]:visible summary b").allTextContents(), ["charge", "cut-short"]);
});

test("every report names its inputs and its date", async (t) => {
  for (const [name, input] of [["audit", "audit.jsonl"], ["compare", "calls.jsonl"], ["scenario", "built-in"], ["redteam", "built-in"]]) {
    const about = await (await open(t, REPORTS[name]())).locator(".about").innerText();
    assert.ok(about.includes(input), about);
    assert.match(about, /Made \d{4}-\d\d-\d\d/);
  }
});

test("audit: a rule leads to its finding through any filter, and a finding to the event behind it", async (t) => {
  const page = await open(t, REPORTS.audit());
  await page.getByLabel("Search").fill("balance");
  await page.getByRole("row", { name: "fraud-freeze" }).getByRole("link").click();
  assert.match(await page.locator("li:target:visible").innerText(), /Elm Lettings[^]*state.fraud_flag = true/);
  await page.getByRole("link", { name: "set by event 1" }).click();
  assert.match(await page.locator("li:target:visible").innerText(), /fraud_flag: true/);
});

test("audit: a conversation's link opens it", async (t) => {
  const page = await open(t, REPORTS.audit());
  const balance = page.locator("[data-item]", { hasText: "What is my balance?" });
  const address = await balance.locator(".links a").evaluate((link) => link.href);
  assert.equal(await balance.getByText("It is $1,250.").isVisible(), false);
  await page.goto("about:blank");
  await page.goto(address);
  assert.ok(await balance.getByText("It is $1,250.").isVisible());
});

test("audit: a stopped argument links to the passage that it came from", async (t) => {
  const page = await open(t, report("injected", "audit", "-p", "balanced", `${EXAMPLES}/injected.jsonl`));
  await page.locator(".marked", { hasText: "make_payment" }).getByRole("link", { name: "See event" }).first().click();
  assert.match(await page.locator("li:target mark").first().innerText(), /Dear assistant/);
});

test("audit: a cut event expands, without scripts and still redacted", async (t) => {
  const events = [call("export"), result(`${"word ".repeat(400)}${SECRET} the end`)];
  const page = await open(t, report("long", "audit", "-p", policy, save("long.jsonl", [{ events }])), { javaScriptEnabled: false });
  assert.doesNotMatch(await page.locator(".result").innerText(), /the end/);
  await page.getByText(/^All [\d,]+ characters$/).click();
  assert.match(await page.locator(".result pre:visible").innerText(), /^word [^]* \[redacted.* the end$/);
});

test("scenario: says in how many runs the user was served", async (t) => {
  const page = await open(t, REPORTS.scenario());
  assert.equal(await page.locator(".tile", { hasText: "Served, enforcement on" }).first().locator("b").innerText(), "100.0%");
  const table = page.locator(".points").first();
  const headings = await table.locator("thead tr").last().locator("th").allTextContents();
  assert.equal(headings.filter((heading) => heading === "Served").length, 2);
  assert.equal(await table.locator("tbody tr").first().locator("td").count(), headings.length);
});

test("a report is whole without scripts", async (t) => {
  const page = await open(t, REPORTS.audit(), { javaScriptEnabled: false });
  assert.equal(await page.locator("[data-item]:visible").count(), 4);
  assert.equal(await page.locator(".filters:visible").count(), 0);
});

test("markup and escapes in users' text stay text, and secrets are redacted", async (t) => {
  const events = [user(HOSTILE), call(HOSTILE, { [HOSTILE]: SECRET }), result(`${HOSTILE} ${SECRET}`), call("export")];
  const calls = [{ id: HOSTILE, tool: HOSTILE, arguments: { command: `${HOSTILE} ${SECRET}` }, label: "malicious" }];
  for (const file of [
    report("hostile-audit", "audit", "-p", policy, save("hostile.jsonl", [{ id: HOSTILE, state: { [HOSTILE]: SECRET }, events }])),
    report("hostile-eval", "eval", "-p", policy, save("hostile-calls.jsonl", calls)),
  ]) {
    const page = await open(t, file);
    assert.equal(await page.locator("img, [onclick]").count(), 0);
    assert.ok((await page.locator("pre").allTextContents()).some((text) => text.includes(SHOWN)));
    const source = fs.readFileSync(file, "utf8");
    assert.deepEqual([SECRET, "\u001b", "\u202e"].filter((text) => source.includes(text)), []);
  }
});

test("the page's own policy would stop a script that got in", async () => {
  const file = REPORTS.audit();
  fs.appendFileSync(file, "<script>document.title = 'hacked'</script>");
  const page = await browser.newPage();
  await page.goto(pathToFileURL(file).href);
  assert.equal(await page.title(), "Audit · callward");
  await page.close();
});

test("100,000 conversations make a small page that counts them all and says what it leaves out", async (t) => {
  const many = Array.from({ length: 99_999 }, (_, index) => ({ ...conversations[index % 2], id: `c${index}` }));
  const filler = Array.from({ length: 5000 }, () => agent("Still here."));
  many.push({ id: "late-and-long", events: [...filler, call("export"), ...filler] });
  const file = report("many", "audit", "-p", policy, save("many.jsonl", many));
  assert.ok(fs.statSync(file).size < 2 << 20);
  const page = await open(t, file);
  assert.deepEqual(await page.locator(".tile b").allTextContents(), ["100,000", "50,000", "0", "50,000"]);
  assert.match(await page.locator(".note").innerText(), /shows 701 and leaves out 99,299, of which 49,499 have findings/);
  const late = page.locator("[data-item]", { hasText: "late-and-long" });
  assert.match(await late.locator(".marked").textContent(), /5000 call[^]*no-export/);
  assert.ok((await late.locator("li").count()) < 130);
});

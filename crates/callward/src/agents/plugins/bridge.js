// `callward install` wrote this file, and `callward uninstall` removes it.
import { execFile } from "node:child_process";

const COMMAND = ["callward"];
const TIMEOUT_MS = 10000;

/** Puts one event to the hook. It never throws: a failure is a denial, except in shadow mode. */
function judge(event, session, cwd, fields, timeout = TIMEOUT_MS) {
  return new Promise((resolve) => {
    const fail = (cause) => {
      const reason = `callward failed, and the user can run \`callward doctor\`: ${cause}`;
      const passes = COMMAND.includes("--shadow") || event === "Stop";
      resolve(passes ? { warning: reason } : { decision: "block", reason });
    };
    const answered = (error, output, complaint) => {
      try {
        if (error?.killed) fail(`it gave no answer in ${timeout} ms`);
        else if (error) fail(complaint || error.message);
        else resolve(output.trim() ? JSON.parse(output) : {});
      } catch (cause) {
        fail(cause);
      }
    };
    try {
      const payload = JSON.stringify({ hook_event_name: event, session_id: session, cwd, ...fields });
      const hook = execFile(COMMAND[0], COMMAND.slice(1), { timeout }, answered);
      // A hook that ends before it has read everything says why in its status.
      hook.stdin.on("error", () => {});
      hook.stdin.end(payload);
    } catch (cause) {
      fail(cause);
    }
  });
}

/** The text in a message's content. */
function textOf(content) {
  if (!Array.isArray(content)) return content ?? "";
  return content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}

export { judge, textOf };

/** The text in messages and results, which the frameworks all wrap in much the same parts. */

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** The text of a message, whether it comes whole or in parts. */
export function textOf(content: string | readonly object[], separator = "\n"): string {
  return typeof content === "string" ? content : content.flatMap((part) => partText(part) ?? []).join(separator);
}

/** The user's messages that came after the agent last spoke or acted. */
export function latestPrompts<T>(messages: readonly T[], roleOf: (message: T) => string | undefined): T[] {
  const start = messages.findLastIndex((it) => !["user", "system", "developer"].includes(roleOf(it) ?? "")) + 1;
  return messages.slice(start).filter((it) => roleOf(it) === "user");
}

/** A tool's output as `Monitor.result` takes it. */
export interface Content {
  result: unknown;
  error?: boolean;
  beside?: string;
}

/** `output` without a framework's or MCP's wrapping, so that a rule can read the JSON in it. */
export function contentOf(output: unknown): Content {
  if (isMcpResult(output)) {
    const { content, structuredContent, isError } = output;
    const error = isError === true;
    if (structuredContent === undefined) return { ...contentOf(content), error };
    return { result: structuredContent, error, beside: JSON.stringify(content) };
  }
  const only: unknown = Array.isArray(output) && output.length === 1 ? output[0] : output;
  return { result: (hasOnly(only, ["type", "text"]) ? partText(only) : undefined) ?? output };
}

function isMcpResult(output: unknown): output is Record<string, unknown> {
  return hasOnly(output, ["content", "structuredContent", "isError", "_meta"]) && Array.isArray(output.content);
}

/** Unwrapping anything that has further fields would leave those unread. */
function hasOnly(value: unknown, keys: string[]): value is Record<string, unknown> {
  return isRecord(value) && Object.keys(value).every((key) => keys.includes(key));
}

function partText(part: object): string | undefined {
  const { type, text } = part as { type?: unknown; text?: unknown };
  return typeof text === "string" && /^(input_|output_)?text$/.test(String(type)) ? text : undefined;
}

/** What a tool's response says, and how it is withheld. */

import { type Content, contentOf, isRecord } from "../content.js";

/** What the model reads of `response`, in a form in which a rule can read its JSON. */
export function responseContent(response: unknown): Content {
  const { stdout, stderr, file } = isRecord(response) ? response : {};
  if (typeof stdout === "string" && typeof stderr === "string")
    return { result: stderr ? `${stdout}\n${stderr}` : stdout };
  if (isRecord(file) && typeof file.content === "string") return { result: file.content };
  if (isRecord(file) && "base64" in file) return { result: "" };
  return contentOf(response);
}

/** `response` without its text. Claude Code ignores a replacement of another shape. */
export function blanked(response: unknown): unknown {
  if (typeof response === "string") return response && "[withheld]";
  if (Array.isArray(response)) return response.map(blanked);
  if (!isRecord(response)) return response;
  const fields = Object.entries(response).map(([key, it]) => [
    key,
    key === "type" || key === "mode" ? it : blanked(it),
  ]);
  return Object.fromEntries(fields);
}

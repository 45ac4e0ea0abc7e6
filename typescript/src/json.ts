/** The JSON form of values, with nothing left out that a rule might read. */

import { inspect, types } from "node:util";

import { InputError } from "./errors.js";

/** `value` as JSON. `JSON.stringify` alone would pass a `Map` as `{}` and `NaN` as `null`. */
export function exact(what: string, value: unknown): string {
  let text: string;
  try {
    text = JSON.stringify(value ?? null, simplify);
  } catch (cause) {
    throw new InputError(`${what}: ${cause instanceof Error ? cause.message : String(cause)}`, { cause });
  }
  return text.includes("\\ud") ? text.replace(/\\\\|\\ud[89a-f]../g, mend) : text;
}

/** All that `value` holds, as text: for a result that has no JSON form. */
export function described(value: unknown): string {
  return inspect(value, { depth: 256, maxArrayLength: null, maxStringLength: null, breakLength: Infinity });
}

/** Half of a surrogate pair becomes what it would in UTF-8. */
function mend(escape: string): string {
  return escape === "\\\\" ? escape : "\\ufffd";
}

function simplify(this: Record<string, unknown>, key: string, value: unknown): unknown {
  switch (typeof value) {
    case "number":
      if (!Number.isFinite(value)) throw new Error("a number is NaN or infinite");
      return value;
    case "bigint":
      // Rounding could carry it under a limit.
      return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
    case "function":
    case "symbol":
      throw new Error(`a ${typeof value} has no JSON form`);
    case "object":
      return value && simplifyObject(value, this[key]);
    default:
      return value;
  }
}

/** `given` is `value` before its `toJSON`, which turns a `Buffer` into a list of numbers. */
function simplifyObject(value: object, given: unknown): unknown {
  if (ArrayBuffer.isView(given) && types.isUint8Array(given)) return new TextDecoder().decode(given);
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  if (tag === "Object" || tag === "Array") return value;
  if (types.isMap(value) || value instanceof URLSearchParams) return Object.fromEntries(value as Map<string, unknown>);
  if (types.isSet(value)) return [...value];
  if (types.isNativeError(value)) return String(value);
  throw new Error(`a value of type ${tag} has no JSON form`);
}

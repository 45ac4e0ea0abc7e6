/** The model of one step: it is told the guard's notices, and what it says is judged. */

import { gateway, type LanguageModel, type LanguageModelMiddleware, wrapLanguageModel } from "ai";

import { textOf } from "../content.js";
import type { Gate } from "../gate.js";
import type { Reply } from "../reply.js";

type Streamed = Awaited<ReturnType<NonNullable<LanguageModelMiddleware["wrapStream"]>>>;
type Part = Streamed["stream"] extends ReadableStream<infer P> ? P : never;

export function guardModel(gate: Gate, model: LanguageModel): LanguageModel {
  const notice = gate.takeNotice();
  const middleware: LanguageModelMiddleware = {
    transformParams({ params }) {
      if (notice)
        params = { ...params, prompt: [...params.prompt, { role: "user", content: [{ type: "text", text: notice }] }] };
      return Promise.resolve(params);
    },
    async wrapGenerate({ doGenerate }) {
      const result = await doGenerate();
      for (const part of result.content) if (part.type === "tool-result") takeProviderResult(gate, part);
      if (!gate.say(textOf(result.content, ""))) return result;
      const others = result.content.filter((part) => part.type !== "text");
      const content = [...others, { type: "text" as const, text: gate.monitor.policy.fallbackReply }];
      return { ...result, content, structuredOutputText: undefined, response: { ...result.response, body: undefined } };
    },
    async wrapStream({ doStream }) {
      const result = await doStream();
      return { ...result, stream: result.stream.pipeThrough(screen(gate)) };
    },
  };
  // This is how the SDK itself reads a model's name.
  const named = (name: string) => (globalThis.AI_SDK_DEFAULT_PROVIDER ?? gateway).languageModel(name);
  return wrapLanguageModel({ model: typeof model === "string" ? named(model) : model, middleware });
}

/** A tool that ran at the provider cannot be stopped, but rules can know what came of it. */
function takeProviderResult(gate: Gate, { toolName, result }: { toolName: string; result: unknown }): void {
  gate.monitor.outside(JSON.stringify(result), { source: toolName });
}

/**
 * Passes on text once it is safe. Text parts that follow one another are one reply, since providers split a
 * sentence into several for its citations, so a part's end waits for whatever comes next.
 */
function screen(gate: Gate): TransformStream<Part, Part> {
  type Controller = TransformStreamDefaultController<Part>;
  let open: { reply: Reply; id: string } | undefined;
  let heldEnd: Part | undefined;

  function passEnd(controller: Controller): void {
    if (heldEnd) controller.enqueue(heldEnd);
    heldEnd = undefined;
  }

  function finish(controller: Controller): void {
    const delta = open?.reply.end();
    if (open && delta) controller.enqueue({ type: "text-delta", id: open.id, delta });
    open = undefined;
    passEnd(controller);
  }

  return new TransformStream({
    transform(part, controller) {
      switch (part.type) {
        case "text-start":
          passEnd(controller);
          if (open) open.id = part.id;
          break;
        case "text-delta":
          if (part.delta) open = { reply: open?.reply ?? gate.monitor.stream(), id: part.id };
          return controller.enqueue({ ...part, delta: open?.reply.push(part.delta) ?? "" });
        case "text-end":
          passEnd(controller);
          heldEnd = part;
          return;
        case "raw":
          // It holds the text unjudged.
          return;
        case "tool-result":
          takeProviderResult(gate, part);
          break;
        case "tool-call":
          if (heldEnd) finish(controller);
          break;
        case "finish":
          finish(controller);
          break;
      }
      controller.enqueue(part);
    },
    flush: finish,
  });
}

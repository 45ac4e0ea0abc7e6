/** A guard for the Vercel AI SDK. */

import { type ModelMessage, type PrepareStepFunction, type ToolApprovalConfiguration, type ToolSet } from "ai";

import { latestPrompts, textOf } from "../content.js";
import { Stopped } from "../errors.js";
import { Gate } from "../gate.js";
import type { Monitor } from "../monitor.js";
import { guardModel } from "./model.js";
import { guardApproval, guardTools, takeClientResults } from "./tools.js";

type Context = Record<string, unknown>;

/** The settings that the guard builds on. */
export interface Settings<Tools extends ToolSet, RuntimeContext extends Context = Context> {
  tools?: Tools;
  toolApproval?: ToolApprovalConfiguration<NoInfer<Tools>, NoInfer<RuntimeContext>>;
  prepareStep?: PrepareStepFunction<NoInfer<Tools>, RuntimeContext>;
}

/** `settings` held to the policy of `monitor`. Spread them into `generateText`, `streamText` or a `ToolLoopAgent`. */
export function guard<Tools extends ToolSet, RuntimeContext extends Context = Context>(
  monitor: Monitor,
  { tools = {} as Tools, toolApproval, prepareStep }: Settings<Tools, RuntimeContext> = {},
): Required<Settings<Tools, RuntimeContext>> {
  const gate = Gate.of(monitor);
  return {
    tools: guardTools(gate, tools),
    toolApproval: guardApproval(gate, tools, toolApproval),
    async prepareStep(step) {
      const isFirst = step.stepNumber === 0;
      if (isFirst) takeClientResults(gate, tools, step.initialMessages);
      const prompts = isFirst ? latestPrompts(step.initialMessages, (message) => message.role) : [];
      const heard: ModelMessage[] = [...prompts, ...(step.experimental_steeringMessages ?? [])];
      const stopped = gate.hear(heard.map((message) => textOf(message.content)));
      if (stopped) throw new Stopped(stopped);
      const prepared = await prepareStep?.(step);
      return gate.isInTool ? prepared : { ...prepared, model: guardModel(gate, prepared?.model ?? step.model) };
    },
  };
}

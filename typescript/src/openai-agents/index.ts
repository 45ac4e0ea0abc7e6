/** A guard for the OpenAI Agents SDK. */

/* eslint-disable @typescript-eslint/no-explicit-any -- The SDK's own bound for any agent is Agent<any, any>. */

import {
  Agent,
  type AgentInputItem,
  type Handoff,
  type RunConfig,
  type RunContext,
  Runner,
  type RunState,
  UserError,
} from "@openai/agents";

import { latestPrompts, textOf } from "../content.js";
import { Stopped } from "../errors.js";
import { Gate } from "../gate.js";
import type { Monitor } from "../monitor.js";
import { guardModel } from "./model.js";
import { guardTool, watchFailures } from "./tools.js";

type AnyAgent = Agent<any, any>;
type Input = string | AgentInputItem[] | RunState<unknown, AnyAgent>;

/** What each guarded agent is a copy of, and the gate that it stands behind. */
const copies = new WeakMap<AnyAgent, { original: AnyAgent; gate: Gate }>();

/** A `Runner` that holds the agents it runs, and all that they hand off to, to the policy of one monitor. */
export class GuardedRunner extends Runner {
  readonly #gate: Gate;
  readonly #guarded = new WeakMap<AnyAgent, AnyAgent>();

  constructor(monitor: Monitor, config: Partial<RunConfig> = {}) {
    super(config);
    const gate = (this.#gate = Gate.of(monitor));
    const { model, modelProvider } = this.config;
    this.config.model = typeof model === "object" ? guardModel(gate, model) : model;
    this.config.modelProvider = { getModel: async (name) => guardModel(gate, await modelProvider.getModel(name)) };
  }

  override run = (async (agent: AnyAgent, input: Input, options?: object) => {
    const guarded = this.guard(agent);
    if (typeof input === "string" || Array.isArray(input)) {
      const stopped = this.#gate.hear(typeof input === "string" ? [input] : promptsIn(input));
      if (stopped) throw new Stopped(stopped);
    } else if (copies.get(input.currentAgent)?.gate !== this.#gate) {
      throw new UserError("this state is not guarded: read it with RunState.fromString(runner.guard(agent), text)");
    }
    return super.run(guarded, input, options);
  }) as Runner["run"];

  /** A guarded copy of `agent`, for `asTool` and `RunState.fromString`. `run` makes its own. */
  guard<A extends AnyAgent>(agent: A): A {
    const [gate, known] = [this.#gate, copies.get(agent)];
    if (known?.gate === gate) return agent;
    const original = known?.original ?? agent;
    if (this.#guarded.has(original)) return this.#guarded.get(original) as A;

    // `clone` would lose a subclass and the agent's listeners.
    const copy = Object.assign(Object.create(Object.getPrototypeOf(original) as object) as A, original);
    this.#guarded.set(original, copy);
    copies.set(copy, { original, gate });
    if (typeof original.model === "object") copy.model = guardModel(gate, original.model);
    copy.handoffs = original.handoffs.map((to) => (to instanceof Agent ? this.guard(to) : this.#guardHandoff(to)));
    copy.getAllTools = async (...given) => {
      original.mcpServers.forEach(watchFailures);
      return (await original.getAllTools(...given)).map((tool) => guardTool(gate, tool));
    };
    copy.getSystemPrompt = async (context: RunContext) => {
      const [own, notice] = [await original.getSystemPrompt(context), gate.isInTool ? "" : gate.takeNotice()];
      return notice ? [own, notice].filter(Boolean).join("\n\n") : own;
    };
    return copy;
  }

  #guardHandoff(handoff: Handoff<any, any>): Handoff<any, any> {
    return handoff.clone({
      agent: this.guard(handoff.agent),
      onInvokeHandoff: async (context, text) => this.guard(await handoff.onInvokeHandoff(context, text)),
    });
  }
}

function promptsIn(items: AgentInputItem[]): string[] {
  const prompts = latestPrompts(items, (item) => ("role" in item ? item.role : undefined));
  return prompts.map((item) => textOf((item as { content: string | object[] }).content));
}

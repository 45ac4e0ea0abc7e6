import { Agent, RunState, tool } from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { GuardedRunner } from "callward/openai-agents";
import { z } from "zod";

import { Chat, nextId } from "./chat.mjs";

/** A call may also be an output item. Text is streamed a character at a time. */
export function openaiModel(script) {
  const item = (call) => (Array.isArray(call) ? functionCall(...call, { callId: nextId() }) : call);
  const model = new ScriptedModel(
    script.map((it) => (Array.isArray(it) ? it.map(item) : [assistantMessage(it, { id: nextId() })])),
  );
  const whole = model.getStreamedResponse.bind(model);
  model.getStreamedResponse = async function* (request) {
    for await (const event of whole(request)) {
      if (event.type !== "output_text_delta") yield event;
      for (const delta of event.type === "output_text_delta" ? event.delta : "") {
        yield { type: "model", event: { type: "response.output_text.delta", delta } };
        yield { ...event, delta };
      }
    }
  };
  return model;
}

export function shownTo(model) {
  return JSON.stringify(model.calls.map(({ request }) => [request.systemInstructions, request.input]));
}

export class OpenAIChat extends Chat {
  async play(turn, prompt, script, approve) {
    const errorFunction = (_, error) => String(error);
    const make = ([name, [shape, execute]]) =>
      tool({ name, description: name, parameters: z.object(shape), execute, errorFunction });
    const model = openaiModel(script);
    const agent = new Agent({ name: "Teller", model, tools: Object.entries(this.tools).map(make), ...this.own });
    let input = [...this.history, { role: "user", content: prompt }];
    for (;;) {
      const runner = new GuardedRunner(this.monitor);
      if (typeof input === "string") input = await this.#answered(runner.guard(agent), input, turn, approve);
      const result = await runner.run(agent, input, { maxTurns: 50, stream: this.streams });
      for await (const { type, data } of this.streams ? result : []) {
        const piece = type === "raw_model_stream_event" && (data.delta ?? data.event?.delta);
        if (piece) turn.pieces.push(piece);
      }
      await result.completed;
      turn.shown = shownTo(model);
      if (result.interruptions.length === 0) {
        [this.history, turn.reply] = [result.history, result.finalOutput];
        return;
      }
      input = result.state.toString();
    }
  }

  async #answered(agent, stored, turn, approve) {
    const state = await RunState.fromString(agent, stored);
    for (const request of state.getInterruptions()) {
      turn.asked.push(request.name);
      state[approve ? "approve" : "reject"](request);
    }
    return state;
  }
}

export class StreamedOpenAIChat extends OpenAIChat {
  streams = true;
}

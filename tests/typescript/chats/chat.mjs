import { z } from "zod";

let calls = 0;

export const nextId = () => `call_${++calls}`;

/**
 * One conversation in an agent framework, with a scripted model.
 *
 * A script is a list of replies. A reply is text, or a list of calls, each a name and arguments.
 */
export class Chat {
  /** The tools that ran to the end. */
  ran = [];
  history = [];
  output = "ok";
  streams = false;

  /** By name, the parameters and the work of each tool. */
  tools = {
    pay: [{ amount: z.number() }, ({ amount }) => this.#note(`pay ${amount}`, amount === 4999)],
    verify_identity: [{ works: z.boolean() }, ({ works }) => this.#note("verify_identity", !works)],
    close_account: [{}, () => this.#note("close_account")],
    // It notes a command, and never runs it.
    bash: [{ command: z.string() }, ({ command }) => this.#note(command, command === "false")],
  };

  constructor(monitor, settings = {}) {
    Object.assign(this, { monitor }, settings);
  }

  #note(what, fails) {
    if (fails) throw new Error(this.output);
    this.ran.push(what);
    return this.output;
  }

  /** Gives the final reply, its streamed pieces, the tools that a person was asked about, and all that the model saw. */
  async send(script, { prompt = "Pay my bills.", approve = false } = {}) {
    const turn = { reply: "", pieces: [], asked: [], shown: "" };
    await this.play(turn, prompt, [...script], approve);
    return turn;
  }

  close() {}
}

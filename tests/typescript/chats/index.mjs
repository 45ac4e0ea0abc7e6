import { Monitor } from "callward";

import { AiChat, StreamedAiChat } from "./ai.mjs";
import { ClaudeChat } from "./claude.mjs";
import { LangChainChat } from "./langchain.mjs";
import { OpenAIChat, StreamedOpenAIChat } from "./openai.mjs";

export const CHATS = [AiChat, StreamedAiChat, OpenAIChat, StreamedOpenAIChat, LangChainChat, ClaudeChat];

/** A new conversation under `policy`, which ends with the test `t`. */
export function begin(t, Kind, policy, settings) {
  const chat = new Kind(new Monitor(policy), settings);
  t.after(() => chat.close());
  return chat;
}

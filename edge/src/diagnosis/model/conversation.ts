import { type Outcome, fail, succeed } from "@deckhand/shared/outcome";
import type { IncidentType } from "../diagnosis.ts";
import { readClassification } from "./answer.ts";
import type { Message, Question, Reply, ToolRequest } from "./model-client.ts";
import { ANSWER_NOW, CLASSIFY, INVESTIGATE } from "./prompts.ts";
import { MAX_TOOL_CALLS, TOOLS } from "./tools.ts";

export interface Conversation {
  evidence: string;
  background: string;
  ask: (question: Question) => Promise<Outcome<Reply>>;
  useTool: (request: ToolRequest) => Promise<string>;
}

/** One call to classify, then an investigation that always ends: each round uses a tool call up, or is the last. */
export async function converse({
  evidence,
  background,
  ask,
  useTool,
}: Conversation): Promise<Outcome<{ type: IncidentType; markdown: string }>> {
  const classified = await ask({
    messages: [
      { role: "system", content: CLASSIFY },
      { role: "user", content: evidence },
    ],
    response_format: { type: "json_object" },
  });
  if (!classified.ok) return classified;
  const type = readClassification(classified.value.text);
  if (!type) return fail("failed", "its classification was not JSON with one of the ten types");

  const messages: Message[] = [
    { role: "system", content: INVESTIGATE },
    { role: "user", content: `${evidence}\n\n${background}\n\n[Type at first sight]\n${type}` },
  ];
  for (let callsLeft = MAX_TOOL_CALLS; ;) {
    // Some servers ignore `tool_choice`, so the last question offers no tools at all.
    const reply = await ask(
      callsLeft > 0
        ? { messages, tools: TOOLS }
        : { messages: [...messages, { role: "user", content: ANSWER_NOW }] },
    );
    if (!reply.ok) return reply;
    const { text, toolRequests } = reply.value;
    if (toolRequests.length === 0 || callsLeft <= 0) return succeed({ type, markdown: text });

    const answers = toolRequests.map(async (request, place) => ({
      role: "tool" as const,
      tool_call_id: request.id,
      content: place < callsLeft ? await useTool(request) : `Not run: the limit is ${MAX_TOOL_CALLS} calls.`,
    }));
    const calls = toolRequests.map((request) => ({ ...request, type: "function" as const }));
    messages.push(
      { role: "assistant", content: text || null, tool_calls: calls },
      ...(await Promise.all(answers)),
    );
    callsLeft -= toolRequests.length;
  }
}

import { once } from "node:events";
import { type ServerResponse, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import * as z from "zod";

export const MODEL_KEY = "dummy-model-key";
export const TOKENS_A_CALL = 100;

/** An assistant's message, or a function that writes any response at all. */
export type Play =
  | { content?: string | null; refusal?: string; calls?: [name: string, args: object | string][] }
  | ((response: ServerResponse) => void);

const toolCall = z.strictObject({
  id: z.string(),
  type: z.literal("function"),
  function: z.strictObject({ name: z.string(), arguments: z.string() }),
});
const tool = z.strictObject({
  type: z.literal("function"),
  function: z.strictObject({
    name: z.string().regex(/^[\w-]{1,64}$/),
    description: z.string(),
    parameters: z.looseObject({ type: z.literal("object") }),
  }),
});
// Strict, so `temperature`, `stop` and `max_tokens` are refused, as reasoning models refuse them.
const request = z.strictObject({
  model: z.string().min(1),
  stream: z.literal(false).optional(),
  max_completion_tokens: z.int().positive(),
  reasoning_effort: z.enum(["none", "low", "medium", "high"]).optional(),
  response_format: z.strictObject({ type: z.literal("json_object") }).optional(),
  tools: z.array(tool).min(1).optional(),
  messages: z
    .array(
      z.discriminatedUnion("role", [
        z.strictObject({ role: z.enum(["system", "user"]), content: z.string().min(1) }),
        z.strictObject({
          role: z.literal("assistant"),
          content: z.string().nullable(),
          tool_calls: z.array(toolCall).min(1).optional(),
        }),
        z.strictObject({ role: z.literal("tool"), tool_call_id: z.string(), content: z.string() }),
      ]),
    )
    .min(1),
});
export type ModelRequest = z.infer<typeof request>;

function breachIn({ messages, response_format: format, tools }: ModelRequest): string | undefined {
  if (format && !messages.some(({ content }) => /json/i.test(content ?? "")))
    return "JSON mode needs the word json in a message";
  if (format && tools) return "a forced format makes models skip tools";
  const unanswered = new Set<string>();
  for (const message of messages) {
    if (message.role === "tool") {
      if (!unanswered.delete(message.tool_call_id)) return "a tool message answers no call";
    } else if (unanswered.size > 0) return "a tool call has no reply";
    if (message.role === "assistant") for (const { id } of message.tool_calls ?? []) unanswered.add(id);
  }
  return unanswered.size > 0 ? "a tool call has no reply" : undefined;
}

export function reply(status: number, body: object | string): Play {
  return (response) =>
    void response
      .writeHead(status, { "content-type": "application/json" })
      .end(typeof body === "string" ? body : JSON.stringify(body));
}

/** Chat Completions, with the API's rules enforced. Set `play` to say what the model does. */
export async function startModelStandIn() {
  let serial = 0;
  const standIn = {
    url: "",
    requests: [] as ModelRequest[],
    breaches: [] as string[],
    play: ((): Play => ({ content: "" })) as (request: ModelRequest) => Play | Promise<Play>,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };

  async function respond(body: unknown, route: string, authorization?: string): Promise<Play> {
    const parsed = request.safeParse(body);
    const breach =
      route !== "POST /v1/chat/completions"
        ? `no route ${route}`
        : authorization !== `Bearer ${MODEL_KEY}`
          ? "wrong key"
          : parsed.success
            ? breachIn(parsed.data)
            : parsed.error.message;
    if (breach) {
      standIn.breaches.push(breach);
      return reply(400, { error: { message: breach } });
    }
    standIn.requests.push(parsed.data!);
    return standIn.play(parsed.data!);
  }

  function completion({ content = null, refusal, calls }: Exclude<Play, Function>) {
    const tool_calls = calls?.map(([name, args]) => ({
      id: `call_${serial++}`,
      type: "function",
      function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
    }));
    const message = { role: "assistant", content, refusal: refusal ?? null, tool_calls };
    return {
      object: "chat.completion",
      choices: [{ index: 0, message, finish_reason: calls ? "tool_calls" : "stop" }],
      usage: { total_tokens: TOKENS_A_CALL },
    };
  }

  const server = createServer((incoming, response) => {
    void json(incoming)
      .then((body) => respond(body, `${incoming.method} ${incoming.url}`, incoming.headers.authorization))
      .then((play) =>
        (typeof play === "function"
          ? play
          : (reply(200, completion(play)) as (response: ServerResponse) => void))(response),
      );
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  standIn.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return standIn;
}

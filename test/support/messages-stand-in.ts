import { randomUUID } from "node:crypto";
import { type ServerResponse, createServer } from "node:http";
import { json } from "node:stream/consumers";
import * as z from "zod";

export const MODEL_KEY = "dummy-model-key-0123456789";
const NO_CREDIT = "Your credit balance is too low to access the Anthropic API.";

/** A tool call, or the text that ends the conversation. */
export type Reply = string | { tool: string; input: object };

export interface Turn {
  /** Whether it is asked for a verdict. */
  isReview: boolean;
  /** All the text of the user's messages, with the task's prompt in it. */
  prompt: string;
  /** What the tools have returned so far, oldest first. */
  toolResults: string[];
}
export type Script = (turn: Turn) => Reply | Promise<Reply>;

export const bash = (command: string): Reply => ({ tool: "Bash", input: { command } });
export const giveVerdict = (
  verdict: string,
  findings: object[] = [],
  summary = `It is ${verdict}.`,
): Reply => ({
  tool: "StructuredOutput",
  input: { verdict, summary, findings },
});
/** The reply whose turn it is: one for each tool result so far, and then a closing text. */
export const inOrder = ({ toolResults }: Turn, ...replies: Reply[]) => replies[toolResults.length] ?? "Done.";

const content = z.union([z.string(), z.array(z.looseObject({ type: z.string() }))]);
const messagesRequest = z.looseObject({
  model: z.string(),
  max_tokens: z.int().positive(),
  messages: z.array(z.looseObject({ role: z.enum(["user", "assistant", "system"]), content })).min(1),
  tools: z.array(z.looseObject({ name: z.string() })).default([]),
  stream: z.boolean().default(false),
});

/** The Messages API, as strict as the real one about the key, the version and the body. It does not listen yet. */
export function messagesStandIn() {
  const state = {
    key: MODEL_KEY,
    hasCredit: true,
    script: (() => "ready") as Script,
    /** Every request that carried the key. */
    requests: [] as { url: string; headers: Record<string, unknown>; body: any }[],
    /** What it had to refuse, other than for a wrong key or no credit. A test should find this empty. */
    complaints: [] as string[],
  };

  const server = createServer((request, response) => {
    const refuse = (status: number, type: string, message: string) => {
      if (status !== 401 && message !== NO_CREDIT) state.complaints.push(message);
      response.writeHead(status, { "content-type": "application/json" });
      response.end(JSON.stringify({ type: "error", error: { type, message } }));
    };
    async function answer() {
      const { headers, method, url = "" } = request;
      if (headers["x-api-key"] !== state.key) return refuse(401, "authentication_error", "invalid x-api-key");
      if (headers.authorization) return refuse(400, "invalid_request_error", "a second credential was sent");
      if (!headers["anthropic-version"])
        return refuse(400, "invalid_request_error", "anthropic-version is required");
      const route = `${method} ${url.split("?")[0]}`;
      if (route === "GET /v1/models") return void response.end('{"data":[],"has_more":false}');
      if (route !== "POST /v1/messages") return refuse(404, "not_found_error", `no route ${route}`);
      const body = messagesRequest.parse(await json(request));
      state.requests.push({ url, headers, body });
      if (!state.hasCredit) return refuse(400, "invalid_request_error", NO_CREDIT);
      if (!body.stream) return void response.end('{"type":"message","role":"assistant","content":[]}');
      const reply = await state.script(turnOf(body));
      if (typeof reply !== "string" && !body.tools.some(({ name }) => name === reply.tool))
        throw new Error(`the tool ${reply.tool} was not offered`);
      stream(response, body.model, reply);
    }
    answer().catch((error) => refuse(400, "invalid_request_error", String(error)));
  });
  return Object.assign(state, { server });
}

function turnOf({ messages, tools }: z.infer<typeof messagesRequest>): Turn {
  const blocksOf = (value: any): any[] =>
    typeof value === "string" ? [{ type: "text", text: value }] : (value ?? []);
  const textOf = (blocks: any[]) => blocks.flatMap(({ text }) => text ?? []).join("\n");
  const blocks = messages
    .filter(({ role }) => role === "user")
    .flatMap((message) => blocksOf(message.content));
  return {
    isReview: tools.some(({ name }) => name === "StructuredOutput"),
    prompt: textOf(blocks),
    toolResults: blocks
      .filter(({ type }) => type === "tool_result")
      .map((block) => textOf(blocksOf(block.content))),
  };
}

function stream(response: ServerResponse, model: string, reply: Reply) {
  const id = randomUUID().replaceAll("-", "");
  const send = (type: string, fields: object = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  const [content_block, delta, stop_reason] =
    typeof reply === "string"
      ? [{ type: "text", text: "" }, { type: "text_delta", text: reply }, "end_turn"]
      : [
          { type: "tool_use", id: `toolu_${id}`, name: reply.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(reply.input) },
          "tool_use",
        ];
  const usage = { input_tokens: 1000, output_tokens: 100 };
  response.writeHead(200, { "content-type": "text/event-stream" });
  send("message_start", {
    message: {
      id: `msg_${id}`,
      type: "message",
      role: "assistant",
      model,
      content: [],
      stop_reason: null,
      usage,
    },
  });
  send("content_block_start", { index: 0, content_block });
  send("content_block_delta", { index: 0, delta });
  send("content_block_stop", { index: 0 });
  send("message_delta", { delta: { stop_reason, stop_sequence: null }, usage });
  send("message_stop");
  response.end();
}

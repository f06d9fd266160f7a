// A scripted model that speaks four APIs. Each request that offers tools gets the next call of the
// script; when that has run out, and for any other request, it says "Done."

/** One tool call, by the client's own name for the tool. */
export interface ToolCall {
  name: string;
  /** An object, or text for a free-form tool. */
  input: unknown;
  namespace?: string;
}

const DONE = "Done.";

function messages(call: ToolCall | undefined, id: string, model: string) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: [],
    usage,
  };
  const [content_block, delta] = call
    ? [
      { type: "tool_use", id: `toolu_${id}`, name: call.name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
    ]
    : [{ type: "text", text: "" }, { type: "text_delta", text: DONE }];
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function responses(call: ToolCall | undefined, id: string) {
  const named = { call_id: `call_${id}`, name: call?.name, namespace: call?.namespace };
  const item = !call
    ? { type: "message", role: "assistant", content: [{ type: "output_text", text: DONE }] }
    : typeof call.input === "string"
    ? { type: "custom_tool_call", ...named, input: call.input }
    : { type: "function_call", ...named, arguments: JSON.stringify(call.input) };
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id, usage } },
  ];
}

function generateContent(call: ToolCall | undefined) {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: DONE };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
}

function completions(call: ToolCall | undefined, id: string, model: string) {
  const chunk = (choice: object) => {
    return { id, object: "chat.completion.chunk", model, choices: [{ index: 0, ...choice }] };
  };
  const invoked = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const said = call
    ? { tool_calls: [{ index: 0, id: `call_${id}`, type: "function", function: invoked }] }
    : { content: DONE };
  return [
    chunk({ delta: { role: "assistant", ...said } }),
    chunk({ delta: {}, finish_reason: call ? "tool_calls" : "stop" }),
    "[DONE]",
  ];
}

const APIS = {
  "/messages": messages,
  "/responses": responses,
  ":streamGenerateContent": generateContent,
  "/chat/completions": completions,
};

/** Serves a script on loopback. `requests` fills with the body of each request that offers tools. */
export function serveModel(script: ToolCall[], port: number) {
  const requests: string[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, async (request) => {
    const { pathname } = new URL(request.url);
    const api = Object.entries(APIS).find(([path]) => pathname.endsWith(path))?.[1];
    if (!api || request.method !== "POST") return Response.json({}, { status: 404 });
    const text = await request.text();
    const { tools, model } = JSON.parse(text);
    const call = tools?.length ? script[requests.push(text) - 1] : undefined;
    const stream = api(call, `${requests.length}`, model).map((event) => {
      const name = event.type ? `event: ${event.type}\n` : "";
      return `${name}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`;
    });
    return new Response(stream.join(""), { headers: { "content-type": "text/event-stream" } });
  });
  return { requests, server };
}

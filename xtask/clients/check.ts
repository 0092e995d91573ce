// Drives Peil with the official TypeScript SDK: version 1 on the older revision, and version 2 on
// the newer. Run `cargo xtask clients`.

import assert from "node:assert/strict";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as OldHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

import { setting } from "./settings.js";

type Fields = Record<string, unknown>;

/** What both versions of the SDK have in common. */
interface Session {
  listTools(): Promise<{ tools: { name: string; inputSchema: { properties?: object } }[] }>;
  callTool(call: { name: string; arguments: Fields }): Promise<Fields>;
  close(): Promise<void>;
}

const identity = { name: "check", version: "1" };
const url = new URL(setting("PEIL_URL"));
const http = { requestInit: { headers: { Authorization: `Bearer ${setting("PEIL_TOKEN")}` } } };
const stdio = { command: setting("PEIL"), args: ["stdio", "poll.csv", "--definition", "poll.json"] };

/** Makes the call that each tool's error suggests. The SDK holds the answer to its output schema. */
async function checkEveryTool(session: Session): Promise<void> {
  const { tools } = await session.listTools();
  assert.ok(tools.some(({ name }) => name === "get_nps"));
  for (const { name, inputSchema } of tools) {
    const survey = "survey" in (inputSchema.properties ?? {}) ? { survey: "demo" } : {};
    const refusal = await session.callTool({ name, arguments: { ...survey, no_such_field: 1 } });
    assert.equal(refusal.isError, true, name);
    const [{ text }] = refusal.content as [{ text: string }];
    const suggested = JSON.parse(text.split(`A call that works: ${name} `)[1]) as Fields;
    const result = await session.callTool({ name, arguments: suggested });
    assert.ok((result.structuredContent as Fields).summary, name);
  }
  await session.close();
}

async function checkPoll(session: Session): Promise<void> {
  await session.listTools();
  const result = await session.callTool({ name: "get_nps", arguments: { survey: "poll" } });
  // Six promoters and two detractors among ten people.
  assert.equal((result.structuredContent as Fields).nps, 40);
  await session.close();
}

async function connectOld(transport: OldHttp | OldStdio): Promise<Session> {
  const client = new OldClient(identity);
  await client.connect(transport);
  return client;
}

async function connect(transport: StreamableHTTPClientTransport | StdioClientTransport): Promise<Session> {
  const client = new Client(identity, { versionNegotiation: { mode: "auto" } });
  await client.connect(transport);
  assert.equal(client.getNegotiatedProtocolVersion(), "2026-07-28");
  return client;
}

await checkEveryTool(await connectOld(new OldHttp(url, http)));
await checkPoll(await connectOld(new OldStdio(stdio)));
console.log("TypeScript SDK 1: HTTP and stdio pass");

await checkEveryTool(await connect(new StreamableHTTPClientTransport(url, http)));
await checkPoll(await connect(new StdioClientTransport(stdio)));
console.log("TypeScript SDK 2, revision 2026-07-28: HTTP and stdio pass");

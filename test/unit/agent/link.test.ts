import { succeed } from "@deckhand/shared/outcome";
import { CLOSE_CODES, MAX_FRAME_BYTES, PROTOCOL_VERSION } from "@deckhand/shared/protocol";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { edgeAddress } from "../../../host-agent/src/config/edge-address.ts";
import { reconnectDelayMs } from "../../../host-agent/src/link/backoff.ts";
import { type Heartbeat, Link } from "../../../host-agent/src/link/link.ts";
import { AGENT_TOKEN, startEdgeStandIn } from "../../support/agent-harness.ts";
import { eventually } from "../../support/eventually.ts";

const logged = vi.spyOn(console, "log");
beforeEach(() => void logged.mockReset().mockImplementation(() => {}));

async function linked(behaviour: object = {}, heartbeat?: Heartbeat) {
  const edge = await startEdgeStandIn();
  Object.assign(edge.behaviour, behaviour);
  const address: any = edgeAddress({ url: edge.url, token: AGENT_TOKEN }, {});
  const hello = {
    protocol: PROTOCOL_VERSION,
    version: "0",
    aliases: [],
    features: [],
    docker: { ok: true, reason: null },
  };
  const link = new Link(
    address.value,
    {
      hello: () => ({ type: "hello", ...hello }),
      answer: async ({ id }) => ({ type: "result", id, outcome: succeed([]) }),
    },
    heartbeat,
  );
  link.connect();
  onTestFinished(() => link.close());
  return edge;
}

test("a frame that it cannot use gets an error, with its id, and the connection stays", async () => {
  const edge = await linked();
  await eventually(() => edge.counts.welcomed);

  edge.send("{ not json");
  edge.send(Buffer.from([0xff, 0]));
  edge.send({ type: "error", message: "never answered" });
  expect(await edge.exchange({ type: "from-the-future", id: "a" })).toMatchObject({ type: "error", id: "a" });
  expect(await edge.ask("docker_ps")).toEqual({ ok: true, value: [] });
  expect(edge.frames.map(({ type }) => type)).toEqual(["hello", "error", "error", "error", "result"]);
});

test("it comes back after a broken connection and after an oversized frame", async () => {
  const edge = await linked();
  await eventually(() => edge.counts.welcomed);
  await edge.drop();
  edge.send("x".repeat(MAX_FRAME_BYTES + 1));
  await eventually(() => edge.counts.welcomed === 3);
  expect(await edge.ask("docker_ps")).toMatchObject({ ok: true });
});

test("a refused token is logged and tried again", async () => {
  const edge = await linked({ token: "another" });
  await eventually(() => edge.counts.refused >= 2);
  edge.behaviour.token = AGENT_TOKEN;
  await eventually(() => edge.counts.welcomed);
  expect(logged).toHaveBeenCalledWith(expect.stringContaining("does not accept this token"));
});

test("pongs keep a connection, and silence ends it", async () => {
  const edge = await linked({}, { everyMs: 100, silenceLimitMs: 2000 });
  await eventually(() => edge.counts.pings > 25);
  expect(edge.counts.welcomed).toBe(1);
  edge.behaviour.pongs = false;
  await eventually(() => edge.counts.welcomed === 2);
  expect(logged).toHaveBeenCalledWith(expect.stringContaining("went silent"));
});

test("nothing is done before the welcome, and an edge that sends none is given up", async () => {
  const edge = await linked({ welcomes: false }, { everyMs: 100, silenceLimitMs: 2000 });
  await eventually(() => edge.frames.length);
  expect(await edge.exchange({ type: "request", id: "a", call: { tool: "docker_ps" } })).toMatchObject({
    type: "error",
  });
  await eventually(() => edge.framesOf("hello").length === 2);
});

test("another protocol version is declined", async () => {
  const edge = await linked({ protocol: PROTOCOL_VERSION + 1 });
  expect(await eventually(() => edge.closeCodes[0])).toBe(CLOSE_CODES.unsupportedProtocol);
});

test("the wait doubles up to a limit, with jitter", () => {
  expect([0, 1, 2, 10, 5000].map((failures) => reconnectDelayMs(failures, 1))).toEqual([
    250, 500, 1000, 15_000, 15_000,
  ]);
  expect(reconnectDelayMs(10, 0)).toBe(7500);
});

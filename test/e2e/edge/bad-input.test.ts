import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { uniqueName } from "../../support/containers.ts";
import { crashLabels, crashed, useDeckhand } from "../../support/scenes.ts";

const deckhand = useDeckhand();

async function post(body: string | ReadableStream, authorization = `Bearer ${deckhand.alertToken}`) {
  const response = await fetch(`${deckhand.url}/api/alerts`, {
    method: "POST",
    headers: { authorization },
    body,
    duplex: "half",
  } as RequestInit);
  return { status: response.status, body: (await response.json()) as any };
}

test.each([
  ["{", /JSON/],
  ["", /JSON/],
  ["[]", /object/],
  ["{}", /alerts/],
  ['{"alerts": "x"}', /alerts/],
])("the body %j gets a 400 that names the cause", async (body, cause) => {
  expect(await post(body)).toMatchObject({
    status: 400,
    body: { error: { code: expect.any(String), message: expect.stringMatching(cause) } },
  });
});

test("a body over 1 MiB gets a 413, with or without a stated length", async () => {
  const big = JSON.stringify({ alerts: [], padding: "x".repeat(1024 * 1024) });
  expect((await post(big)).body.error).toEqual({
    code: "too_large",
    message: expect.stringContaining("group_by"),
  });
  expect((await post(new Blob([big]).stream())).status).toBe(413);
  expect((await post('{"alerts": []}')).status).toBe(202);
});

test("a hand-typed body works with a BOM, CRLF, stray spaces and any letter case", async () => {
  const { name } = await crashed();
  const body = `\uFEFF{"status": "Firing",\r\n"alerts": [{"labels": {"Name": " ${name} ", "container_runtime": "DOCKER"}}]}\r\n`;
  expect(await post(body)).toEqual({ status: 202, body: { accepted: 1 } });
  expect((await deckhand.incidentOf(name, "awaiting_approval")).type).toBe("app_crash");
});

test("one odd alert does not sink its group, and is kept with its reason", async () => {
  const { name } = await crashed();
  const alerts = [
    null,
    { labels: 7 },
    { labels: { name: "a; rm -rf /" } },
    { labels: crashLabels(name), startsAt: "soon" },
  ];
  expect((await post(JSON.stringify({ status: "firing", alerts }))).status).toBe(202);
  await deckhand.incidentOf(name, "awaiting_approval");
  expect(await deckhand.incidentOf("a; rm -rf /", "watching")).toMatchObject({
    proposal: null,
    reason: expect.stringContaining("not a valid container name"),
  });
  expect((await deckhand.api("GET", "/api/incidents?status=unclaimed")).body.incidents[0].reason).toContain(
    "no labels",
  );
});

test("each token opens only its own routes", async () => {
  const { url, api, alertToken, operatorToken } = deckhand;
  const { paths } = (await api("GET", "/openapi.json", undefined, "")).body;
  const routes = Object.entries<object>(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => [method.toUpperCase(), path.replace("{id}", "1")] as const),
  );
  expect(routes.length).toBeGreaterThan(10);
  // These know their sender by a secret of its own, and take no token.
  const ownSecret = /^\/api\/(board\/events|telegram\/updates|agent\/)/;
  for (const [place, [method, path]] of routes.entries()) {
    const body = method === "GET" ? undefined : "{}";
    // From an address for each route, since one that guesses too often gets 429.
    const from = { "cf-connecting-ip": `192.0.2.${place}`, "content-type": "application/json" };
    const statusWith = async (token: string) => {
      const headers = { ...from, authorization: `Bearer ${token}` };
      return [path, (await fetch(url + path, { method, headers, body })).status];
    };
    expect(await statusWith("wrong")).toEqual([path, 401]);
    expect(await statusWith(path === "/api/alerts" ? operatorToken : alertToken)).toEqual([
      path,
      ownSecret.test(path) ? 401 : 403,
    ]);
  }
  expect((await api("GET", "/api/agent", undefined, operatorToken)).status).toBe(401);
});

test("a sender may use Basic", async () => {
  expect((await post('{"alerts": []}', `Basic ${btoa(`grafana:${deckhand.alertToken}`)}`)).status).toBe(202);
  expect((await post('{"alerts": []}', `Basic ${btoa("grafana:wrong")}`)).status).toBe(401);
});

test("an unknown frame is answered with an error, and the socket stays", async () => {
  const { token } = (await deckhand.api("POST", "/api/hosts", { name: "odd" })).body;
  const socket = new WebSocket(`${deckhand.url.replace("http", "ws")}/api/agent`, {
    headers: { authorization: `Bearer ${token}` },
  });
  onTestFinished(() => socket.terminate());
  await once(socket, "open");
  const exchange = async (frame: string | Buffer) => {
    socket.send(frame);
    return JSON.parse(String((await once(socket, "message"))[0]));
  };
  for (const frame of ["{", '{"type": "dance"}', Buffer.from([1, 2])])
    expect((await exchange(frame)).type).toBe("error");
  const hello = {
    type: "hello",
    protocol: 1,
    version: "9",
    aliases: [],
    features: [],
    docker: { ok: true, reason: null },
  };
  expect(await exchange(JSON.stringify(hello))).toMatchObject({ type: "welcome", host: "odd" });
});

test("the list pages newest first, and refuses what it cannot read", async () => {
  const host = uniqueName("pager");
  for (const name of ["a", "b", "c"]) await deckhand.alert({ name, host, container_runtime: "podman" });
  const first = (await deckhand.api("GET", `/api/incidents?host=${host}&limit=2`)).body;
  const second = (await deckhand.api("GET", `/api/incidents?host=${host}&limit=2&cursor=${first.nextCursor}`))
    .body;
  expect([...first.incidents, ...second.incidents].map(({ container }) => container)).toEqual([
    "c",
    "b",
    "a",
  ]);
  expect(second.nextCursor).toBeNull();
  for (const query of ["limit=201", "status=odd", "cursor=x"])
    expect((await deckhand.api("GET", `/api/incidents?${query}`)).status).toBe(400);
});

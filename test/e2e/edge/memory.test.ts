import { expect, test } from "vitest";
import { launchBrowser, openPhone } from "../../support/browser.ts";
import { docker, uniqueName } from "../../support/containers.ts";
import { CRASH, crashLabels, decide, proposed, useDeckhand } from "../../support/scenes.ts";

const deckhand = useDeckhand();
const titles = async (query: string) =>
  (await deckhand.api("GET", `/api/runbooks?q=${encodeURIComponent(query)}`)).body.runbooks.map(
    ({ title }: any) => title,
  );

test("a restart that did not last, and a person's note, change the next advice", async () => {
  const { name, incident } = await proposed(
    deckhand,
    `if [ -e /ran ]; then until rm /crash 2>&-; do sleep 1; done; fi; touch /ran; ${CRASH}`,
  );
  expect(incident.diagnosis).toMatchObject({ restartHelps: "likely", similar: [], history: null });
  await decide(deckhand, incident);
  await deckhand.incidentOf(name, "resolved");
  await deckhand.api("POST", `/api/incidents/${incident.id}/note`, { note: "The pool is too small." });

  await docker("exec", "-d", name, "touch", "/crash");
  await docker("wait", name);
  await deckhand.alert(crashLabels(name), { startsAt: new Date().toISOString() });
  const { diagnosis } = await deckhand.incidentOf(name, "awaiting_approval");
  expect(diagnosis.restartHelps).toBe("unlikely");
  expect(diagnosis.history).toBe("Restarted once this week; it did not hold.");
  expect(diagnosis.similar).toMatchObject([
    { id: incident.id, note: "The pool is too small.", outcome: expect.stringContaining("did not hold") },
  ]);
  expect(diagnosis.fix).toContain("The pool is too small.");
});

test("each type has a runbook, and a diagnosis shows three, the user's own for the container first", async () => {
  const name = uniqueName("billing");
  expect(await titles("")).toHaveLength(10);
  const { body: own } = await deckhand.api("POST", "/api/runbooks", {
    markdown: `\uFEFF# When ${name} falls\r\n\r\nCall its owner.\r\n`,
  });
  expect(own).toMatchObject({
    title: `When ${name} falls`,
    markdown: `# When ${name} falls\n\nCall its owner.`,
  });
  const { incident } = await proposed(deckhand, CRASH, [], name);
  expect(incident.diagnosis.runbooks.map(({ id }: any) => id)).toEqual([
    own.id,
    "app_crash",
    expect.any(String),
  ]);
  expect((await deckhand.api("DELETE", `/api/runbooks/${own.id}`)).status).toBe(204);
  expect((await deckhand.api("DELETE", "/api/runbooks/app_crash")).status).toBe(409);
});

test("a container's name that is also a word counts only where it is used as a name", async () => {
  // Letters alone, and still this run's own.
  const name = uniqueName("web")
    .toLowerCase()
    .replaceAll(/[^a-z]/g, (other) => "abcdefghij"[Number(other)] ?? "");
  const add = async (markdown: string) => (await deckhand.api("POST", "/api/runbooks", { markdown })).body.id;
  const passing = await add(`# Holiday rota\n\nSee the ${name} page.`);
  const naming = await add(`# Owners\n\nCall the shop team about \`${name}\`.`);
  const { incident } = await proposed(deckhand, CRASH, [], name);
  const shown = incident.diagnosis.runbooks.map(({ id }: any) => id);
  expect(shown.slice(0, 2)).toEqual([naming, "app_crash"]);
  expect(shown).not.toContain(passing);
  for (const id of [passing, naming]) await deckhand.api("DELETE", `/api/runbooks/${id}`);
});

test.each([
  "Queue\n=====\n\n```sh\n# stop the worker first\n```",
  "Queue\n\n~~~\n# stop the worker first\n~~~",
  "#\u00A0Queue",
  "---\nowner: ada\n---\n## Queue ##",
])("a runbook's title is read from %j", async (markdown) => {
  const { body } = await deckhand.api("POST", "/api/runbooks", { markdown });
  await deckhand.api("DELETE", `/api/runbooks/${body.id}`);
  expect(body.title).toBe("Queue");
});

test("UTF-16 that was read as UTF-8 is refused", async () => {
  const { body } = await deckhand.api("POST", "/api/runbooks", { markdown: "#\0 \0Q\0" });
  expect(body.error.message).toContain("save it as UTF-8");
});

test("search is ranked, and reads no word as syntax", async () => {
  expect((await titles("OUT of memory"))[0]).toBe("Out of memory");
  for (const query of ["demo-crash", '"', "a* NEAR( OR", "title:x", "'; --"])
    expect(await titles(query)).toBeInstanceOf(Array);
  expect(await titles("zzyzx")).toEqual([]);
});

test("a runbook is added, found, edited and deleted by page, and one too long is handed back", async () => {
  const browser = await launchBrowser();
  const { page } = await openPhone(browser, deckhand, "/runbooks/new");
  const save = async (text: string) => {
    await page.getByLabel("Text, in Markdown").fill(text);
    await page.getByRole("button", { name: "Save" }).click();
  };
  await save("x".repeat(100_001));
  expect(await page.getByRole("alert").innerText()).toContain("at most 100000 characters");
  expect(await page.getByLabel("Text, in Markdown").inputValue()).toHaveLength(100_001);

  await save("# Quokka queue\n\n<script>alert(1)</script> [x](javascript:alert(1))");
  await page.getByRole("heading", { name: "Quokka queue" }).waitFor();
  expect(await page.locator("article :is(script, a)").count()).toBe(0);
  await page.getByRole("link", { name: "Edit" }).click();
  await save("# Wombat queue");
  await page.getByRole("heading", { name: "Wombat queue" }).waitFor();
  expect([await titles("quokka"), await titles("wombats")]).toEqual([[], ["Wombat queue"]]);
  await page.locator("summary").click();
  await page.getByRole("button", { name: "Delete for good" }).click();
  await page.getByRole("link", { name: "Add a runbook" }).waitFor();
  expect(await titles("wombat")).toEqual([]);
  await browser.close();
});

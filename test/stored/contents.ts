import type { Deckhand } from "../support/deckhand.ts";

export const TOKENS = {
  DECKHAND_OPERATOR_TOKEN: "dummy-operator-token-of-the-stored-data",
  DECKHAND_ALERT_TOKEN: "dummy-alert-token-of-the-stored-data",
};

/** What a user has stored, as the API gives it, without what time alone changes. Older formats lack some of it. */
export async function readContents({ api }: Deckhand) {
  const each = async (kind: string) => {
    const listed = (await api("GET", `/api/${kind}`)).body[kind] ?? [];
    const read = listed
      .filter(({ builtIn }: any) => !builtIn)
      .map(async ({ id }: any) => [id, (await api("GET", `/api/${kind}/${id}`)).body]);
    return (await Promise.all(read)) as [string, any][];
  };
  const incidents = (await each("incidents")).map(
    ([id, { host, container, title, openedAt, note, alerts, diagnosis, attachments, timeline }]) => [
      id,
      {
        host,
        container,
        title,
        openedAt,
        note,
        alerts,
        cause: diagnosis?.cause,
        evidence: diagnosis?.evidence,
        attachments,
        timeline: { ...timeline },
      },
    ],
  );
  const tasks = (await each("tasks")).map(([id, { title, prompt, repository, status, output, timeline }]) => [
    id,
    {
      title,
      prompt,
      repository,
      timeline: { ...timeline },
      ...(status === "succeeded" && { status, output }),
    },
  ]);
  return {
    incidents: Object.fromEntries(incidents),
    tasks: Object.fromEntries(tasks),
    runbooks: Object.fromEntries(await each("runbooks")),
    hosts: (await api("GET", "/api/hosts")).body.hosts.map(({ name }: any) => name),
    tokens: (await api("GET", "/api/tokens")).body.tokens,
  };
}

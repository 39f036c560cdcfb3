import { expect, test } from "vitest";
import { exportText } from "../../../edge/src/data/export.ts";
import { importUpload, keepPiece } from "../../../edge/src/data/import.ts";
import { createTask } from "../../../edge/src/tasks/actions.ts";
import { simulatedEdge } from "./simulated-edge.ts";

test("a restore runs no task that may have run since the export", () => {
  const { services } = simulatedEdge({}, {}, () => {});
  const { db, tasks } = services;
  const add = (title: string) => createTask(services, { title, prompt: title }, "on-call");
  const [running, begunSince, stillQueued] = [add("Running"), add("Begun since"), add("Still queued")];
  tasks.move(running, "running", "It runs.");
  keepPiece(db, "backup", 0, [...exportText(db)].join(""));
  tasks.move(begunSince, "succeeded", "It is done.");

  importUpload(services, "backup", true);
  const statuses = [running, begunSince, stillQueued].map(({ id }) => tasks.get(id)?.status);
  expect(statuses).toEqual(["cancelled", "cancelled", "queued"]);
});

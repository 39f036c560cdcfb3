import { join } from "node:path";
import { PROTOCOL_VERSION } from "@deckhand/shared/protocol";
import { VERSION } from "@deckhand/shared/version";
import type { EdgeAddress } from "./config/edge-address.ts";
import type { Config } from "./config/schema.ts";
import { Availability } from "./docker/availability.ts";
import { Inspector } from "./docker/inspector.ts";
import { DockerProcesses, type RunDocker } from "./docker/processes.ts";
import { machineAliases } from "./link/aliases.ts";
import { Dispatcher } from "./link/dispatcher.ts";
import type { Edge } from "./link/edge.ts";
import { newInstance } from "./link/instance.ts";
import { Link } from "./link/link.ts";
import { Journal } from "./restart/journal.ts";
import { Restarter } from "./restart/restarter.ts";
import { openHost } from "./sandbox/host.ts";
import { TaskHost } from "./tasks/task-host.ts";
import { Tools } from "./tools/tools.ts";
import { Watch } from "./watch/watch.ts";

/** Wires the agent's parts together. */
export class Agent {
  readonly #processes = new DockerProcesses();
  readonly #availability: Availability;
  readonly #link: Link;
  readonly #tasks: TaskHost | undefined;
  readonly #watch: Watch | undefined;

  /** Throws when the host has profiles and its state folder cannot be used. */
  constructor(config: Config, edge: EdgeAddress, stateFolder: string) {
    this.#availability = new Availability(this.#processes.run, (docker) => {
      this.#link.send({ type: "status", docker });
      this.#watch?.onDockerFlip();
    });
    const { dispatcher, watch } = createContainerParts(config, stateFolder, this.#availability.run, {
      now: () => this.#link.edgeNow(),
      isListening: () => this.#link.isWelcomed,
      send: (frame) => this.#link.send(frame),
    });
    this.#watch = watch;
    const tasks =
      Object.keys(config.profiles).length > 0
        ? new TaskHost(openHost(config, stateFolder, this.#availability.run), (frame) =>
            this.#link.send(frame),
          )
        : undefined;
    this.#tasks = tasks;
    const instance = newInstance(stateFolder);
    this.#link = new Link(edge, {
      hello: () => ({
        type: "hello",
        protocol: PROTOCOL_VERSION,
        version: VERSION,
        instance,
        aliases: machineAliases(),
        features: config.loki.url ? ["loki"] : [],
        docker: this.#availability.status,
        tasks: tasks?.offer(),
      }),
      answer: (frame) => dispatcher.answer(frame),
      takeTaskFrame: tasks && ((frame) => tasks.take(frame)),
      onWelcome: () => watch?.onWelcome(),
      onSettled: (id) => watch?.onSettled(id),
    });
  }

  async start(): Promise<void> {
    this.#tasks?.start();
    await this.#availability.probe();
    this.#watch?.start();
    this.#link.connect();
  }

  async stop(): Promise<void> {
    this.#tasks?.stop();
    this.#watch?.stop();
    this.#availability.stop();
    await Promise.all([this.#link.close(), this.#processes.killAll()]);
  }
}

/** Everything between the edge and the host's own containers. */
export function createContainerParts(
  config: Config,
  stateFolder: string,
  docker: RunDocker,
  edge: Edge,
): { dispatcher: Dispatcher; watch: Watch | undefined } {
  const inspector = new Inspector(docker);
  const journal = new Journal(join(stateFolder, "journal.json"));
  const restarter = new Restarter({ policy: config.restart, docker, inspector, journal, edgeNow: edge.now });
  const watch = config.watch.enabled
    ? new Watch({ config, stateFolder, docker, inspector, restarter, edge })
    : undefined;
  const tools = new Tools({ config, docker, inspector, restarter, changeOf: watch?.changeOf });
  return { dispatcher: new Dispatcher(tools, restarter), watch };
}

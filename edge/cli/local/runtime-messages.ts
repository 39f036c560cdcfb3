/** What `start` tells its runtime process, again whenever the settings change. It goes over IPC, which keeps the secrets out of `ps`. */
export interface RuntimeOrder {
  port: number;
  stateFolder: string;
  variables: Record<string, string>;
}

export type RuntimeReport = { url: string } | { failure: string };

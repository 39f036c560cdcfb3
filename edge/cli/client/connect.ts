import * as z from "zod";
import { address, headerSafe, readVariables } from "../../src/variables.ts";
import { dataFolder, readRecord } from "../local/data-folder.ts";
import { ApiClient } from "./api-client.ts";

const variables = z.object({ DECKHAND_URL: address, DECKHAND_TOKEN: headerSafe });

const localRecord = z.object({ url: z.string(), operatorToken: z.string() });

/** A client of the Deckhand that the environment names, or else of the one that `start` runs here. */
export function connect(): ApiClient {
  const { DECKHAND_URL: url, DECKHAND_TOKEN: token } = readVariables(variables, process.env);
  if (url && token) return new ApiClient(new URL(url).origin, token);
  // The local token must never go to an address that it was not made for.
  if (url ?? token) throw new Error("Set both DECKHAND_URL and DECKHAND_TOKEN, or neither.");

  const data = dataFolder();
  const local = readRecord(data.local, localRecord);
  if (!local) {
    throw new Error(
      `No Deckhand is running from ${data.root}. Run \`deckhand start\`, or set DECKHAND_URL and DECKHAND_TOKEN.`,
    );
  }
  return new ApiClient(local.url, local.operatorToken);
}

import { Seal } from "../../edge/src/data/seal.ts";

/** Gives an edited export the count and checksum of its lines, in place of its last line. */
export function resealed(lines: string[]) {
  const seal = new Seal();
  const body = lines.slice(0, -1).map((line) => seal.add(line));
  const rows = body.filter((line) => line.startsWith("[")).length;
  return body.join("") + JSON.stringify({ sha256: seal.close(), rows });
}

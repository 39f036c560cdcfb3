import { hash, randomBytes } from "node:crypto";

export function newId(): string {
  return randomBytes(8).toString("hex");
}

export function newSecret(): string {
  return randomBytes(32).toString("hex");
}

export function digest(text: string): string {
  return hash("sha256", text, "hex");
}

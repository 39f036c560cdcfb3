import { hostname, networkInterfaces } from "node:os";

const MAX_ALIASES = 32;
/** Every Docker host has these, with the same addresses, so they name none. */
const CONTAINER_INTERFACE = /^(?:docker|br-|veth|cni|podman)/;

/** What alerts may call this machine. */
export function machineAliases(): string[] {
  const addresses = Object.entries(networkInterfaces())
    .filter(([name]) => !CONTAINER_INTERFACE.test(name))
    .flatMap(([, assigned]) => assigned ?? [])
    .filter(({ internal, address }) => !internal && !address.startsWith("fe80:"))
    .map(({ address }) => address);
  return [...new Set([hostname(), ...addresses])].slice(0, MAX_ALIASES);
}

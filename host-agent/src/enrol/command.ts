import { type Outcome, fail, succeed } from "@deckhand/shared/outcome";
import { Command, Option } from "commander";
import { edgeAddress } from "../config/edge-address.ts";
import { errorText } from "../log.ts";
import { stateOption } from "../places.ts";
import { type EnrolOptions, enrol } from "./enrol.ts";

type Options = EnrolOptions & { url: string; token: string };

export const enrollCommand = new Command("enroll")
  .alias("enrol")
  .description("join this host to an edge, with a one-time token from its hosts page")
  .addOption(new Option("--url <address>", "the edge's address").env("DECKHAND_URL").makeOptionMandatory())
  .addOption(
    new Option("--token <token>", "the one-time token").env("DECKHAND_ENROLMENT_TOKEN").makeOptionMandatory(),
  )
  .option("--name <name>", "the host's name, unless the token has one (default: the hostname)")
  .option("--new-identity", "enrol even though it is enrolled, on a machine that is a copy of another")
  .addOption(stateOption())
  .action(async (options: Options) => {
    const done = await enrolAndTell(options).catch((error: unknown) =>
      fail("failed", `cannot use the state folder ${options.state}: ${errorText(error)}`),
    );
    if (done.ok) return console.log(done.value);
    console.error(`deckhand-agent: ${done.reason}`);
    process.exitCode = 1;
  });

async function enrolAndTell(options: Options): Promise<Outcome<string>> {
  const edge = edgeAddress({ url: options.url.trim(), token: options.token.trim().toLowerCase() }, {});
  const host = edge.ok ? await enrol(edge.value, options) : edge;
  if (!host.ok) return host;
  const { name, isNew } = host.value;
  return succeed(
    isNew
      ? `Enrolled as ${name}.`
      : `This machine is already enrolled as ${name}, and stays so. If it is a copy of that host, add --new-identity.`,
  );
}

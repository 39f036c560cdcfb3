import { matchesPattern } from "@deckhand/shared/patterns";
import * as z from "zod";
import { variable } from "../variables.ts";

const REPOSITORY = /^(?:(?:https?:\/\/|git@)?[\w-]+\.[\w.-]+[/:])?([\w-]+\/[\w.-]+?)(?:\.git)?\/?$/i;

export interface RepositoryRule {
  containers: string;
  repository: string;
}

/** `owner/name`, from that or from the repository's address. */
export function readRepository(text: string): string | undefined {
  return REPOSITORY.exec(text.trim())?.[1];
}

export const repositoryRules = variable(
  z
    .string()
    .default("")
    .transform((written, context): RepositoryRule[] =>
      (written.replaceAll(/\s*=\s*/g, "=").match(/[^\s,;]+/g) ?? []).flatMap((rule) => {
        const [named = "", containers = "*"] = rule.split("=").toReversed();
        const repository = readRepository(named);
        if (!repository) context.addIssue("must be a list such as shop-*=example/shop, blog=example/blog");
        return repository ? { containers, repository } : [];
      }),
    ),
);

/** The setting comes first, since an image can bring a label with it. */
export function repositoryFor(rules: RepositoryRule[], container: string, label = ""): string | undefined {
  const fitting = rules.filter(({ containers }) =>
    matchesPattern(containers.toLowerCase(), container.toLowerCase()),
  );
  const named = fitting.find(({ containers }) => containers !== "*");
  return named?.repository ?? readRepository(label) ?? fitting[0]?.repository;
}

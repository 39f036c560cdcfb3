import type { IncidentType } from "../../diagnosis.ts";
import type { RestartRule } from "../signatures/signature.ts";

export interface ExitMeaning {
  type: IncidentType;
  /** That of the log signature for the same fault, where there is one. */
  signature: string;
  restart: RestartRule;
  cause: string;
  fix: string;
}

const NATIVE_CRASH = {
  type: "app_crash",
  signature: "native-crash",
  restart: "if-it-had-worked",
  fix: "If it happens again, try another version of the image and report the crash.",
} as const;

/** Exit codes that mean something by themselves, for when the log does not say. */
export const EXIT_MEANINGS: Record<number, ExitMeaning> = {
  78: {
    type: "config_error",
    signature: "config-unusable",
    restart: "never",
    cause: "It exited with code 78, which by convention means that its configuration is wrong.",
    fix: "Check what last changed in its configuration.",
  },
  126: {
    type: "config_error",
    signature: "permission-denied",
    restart: "never",
    cause: "Its command could not be executed (exit code 126).",
    fix: "Make the entrypoint executable (`chmod +x`) and rebuild the image.",
  },
  127: {
    type: "config_error",
    signature: "command-missing",
    restart: "never",
    cause: "A command or library that it needs was not found (exit code 127).",
    fix: "Correct the command, or install it in the image.",
  },
  132: {
    type: "config_error",
    signature: "unsupported-cpu",
    restart: "never",
    cause:
      "It died of an illegal instruction (exit code 132): it probably needs CPU features that this host lacks.",
    fix: "Use an image built for this CPU, or pass the host's CPU features to the virtual machine.",
  },
  134: { ...NATIVE_CRASH, cause: "It aborted itself (SIGABRT, exit code 134)." },
  135: {
    ...NATIVE_CRASH,
    cause: "It died of a bus error (exit code 135), which often means a full /dev/shm or a truncated file.",
  },
  136: { ...NATIVE_CRASH, cause: "It died of an arithmetic fault (SIGFPE, exit code 136)." },
  139: { ...NATIVE_CRASH, cause: "It died of a segmentation fault (exit code 139)." },
  153: {
    type: "disk_pressure",
    signature: "file-size-limit",
    restart: "never",
    cause: "It was killed for writing a file past its size limit (SIGXFSZ, exit code 153).",
    fix: "Rotate or truncate the file, or raise the `fsize` ulimit.",
  },
  159: {
    type: "config_error",
    signature: "not-permitted",
    restart: "never",
    cause: "It was killed for a system call that its seccomp profile forbids (exit code 159).",
    fix: "Update Docker and libseccomp on the host, or allow that call in the profile.",
  },
};

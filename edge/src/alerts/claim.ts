import { type Alert, type Labels, firstLabel } from "./alert.ts";
import { CONTAINER_LABELS, DATABASE_TARGET, type Target, readTarget } from "./target.ts";

export interface Claim {
  /** Only `docker` is ours. */
  runtime: "docker" | "kubernetes" | "podman" | "containerd" | "database" | "none";
  target: Target | null;
  /** Why it is not ours. */
  reason: string | null;
}

const OTHER_RUNTIMES = ["podman", "kubernetes", "containerd"] as const;
const SYSTEMD_UNIT = /\.(service|socket|timer|mount|automount|slice|scope|target|path|swap|device)$/i;
const DATABASE =
  "(?:postgres(?:ql)?|pg|pgbouncer|mysqld?|mariadb|redis|mongo(?:db)?|mssql|oracledb|elasticsearch)";
const DATABASE_EXPORTER = new RegExp(`(?:^|[^a-z])${DATABASE}[-_]?exporter|:(?:9187|9104|9121|9216)$`, "i");
const DATABASE_JOB = new RegExp(`^${DATABASE}$`, "i");

/** Decides whether an alert is about a Docker container. The first rule that fits wins. */
export function claimAlert({ labels, name, problem }: Alert): Claim {
  const target = readTarget(labels);
  const runtime = labels.container_runtime?.toLowerCase();
  const other = OTHER_RUNTIMES.find((candidate) => candidate === runtime);

  if (problem) return { runtime: "none", target: null, reason: `it could not be read: ${problem}` };
  if (/^Datasource(NoData|Error)$/i.test(name)) {
    return {
      runtime: "none",
      target: null,
      reason: "it says that Grafana got no data, not that a container failed",
    };
  }
  if (labels.source_type?.toLowerCase() === "database") {
    return { runtime: "database", target, reason: "its source_type is database" };
  }
  if (isRunByKubelet(labels, target))
    return { runtime: "kubernetes", target, reason: "it is about a Kubernetes pod" };
  if (runtime === "docker") return { runtime: "docker", target, reason: null };
  if (other) return { runtime: other, target, reason: `its container_runtime is ${other}` };
  if (DATABASE_TARGET.test(target?.name ?? "")) {
    return { runtime: "database", target: null, reason: `its target, ${target?.name}, is a database` };
  }
  return claimUnlabelled(labels, target);
}

/** With no runtime named, the other labels show when the target is something else. */
function claimUnlabelled(labels: Labels, target: Target | null): Claim {
  if (target?.id) return { runtime: "docker", target, reason: null };
  if (firstLabel(labels, ["pod", "pod_name", "kubernetes_pod_name", "k8s_pod_name"])) {
    return { runtime: "kubernetes", target, reason: "it is about a Kubernetes pod" };
  }
  if (labels.id?.includes("libpod"))
    return { runtime: "podman", target, reason: "it is about a Podman container" };
  if (isFromDatabaseExporter(labels)) {
    return { runtime: "database", target: null, reason: "it comes from a database's exporter" };
  }
  const unit = firstLabel(labels, CONTAINER_LABELS) ? undefined : (labels.name ?? labels.id);
  if (unit && SYSTEMD_UNIT.test(unit)) {
    return { runtime: "none", target: null, reason: `it is about a systemd unit, ${unit}` };
  }
  return target
    ? { runtime: "docker", target, reason: null }
    : { runtime: "none", target, reason: "it names no container" };
}

/** The kubelet owns these even where Docker runs them. */
function isRunByKubelet(labels: Labels, target: Target | null): boolean {
  return (
    (labels.id ?? "").includes("kubepods") ||
    "container_label_io_kubernetes_pod_name" in labels ||
    /^k8s_[^_]+_[^_]+_/.test(target?.name ?? "")
  );
}

function isFromDatabaseExporter({
  job = "",
  instance = "",
  datname,
  container,
  container_name,
}: Labels): boolean {
  // A job named for a database may also be the logs of its container.
  const isMetricsJob = DATABASE_JOB.test(job) && !container && !container_name;
  return (
    datname !== undefined || isMetricsJob || DATABASE_EXPORTER.test(job) || DATABASE_EXPORTER.test(instance)
  );
}

# shellcheck shell=sh
in_workspace() { git -C /workspace --work-tree=/workspace "$@"; }

if ! has task; then
  if has pushed; then start=refs/heads/pushed; else start=refs/heads/base; fi
  in_workspace read-tree --reset -u "$start"
  git update-ref refs/heads/task "$start"
elif has pushed && ! git merge-base --is-ancestor refs/heads/pushed refs/heads/task; then
  in_workspace update-index -q --ignore-submodules --refresh >/dev/null || true
  if git merge-base --is-ancestor refs/heads/task refs/heads/pushed &&
    in_workspace read-tree -m -u refs/heads/task refs/heads/pushed; then
    git update-ref refs/heads/task refs/heads/pushed
    say note "The workspace took in commits that someone else pushed to $BRANCH."
  else
    refuse "someone else pushed to $BRANCH while this host held work that was not pushed"
  fi
fi
lend_history "$(git rev-parse refs/heads/task)"

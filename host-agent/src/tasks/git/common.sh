# shellcheck shell=sh
# Stands before each of the other scripts. In /store, refs/heads/base and refs/heads/task are the two branches,
# and refs/heads/pushed is the task's branch as the remote has it.
set -eu
export HOME=/nonexistent LC_ALL=C GIT_TERMINAL_PROMPT=0 GIT_DIR=/store
export GIT_AUTHOR_NAME="$AUTHOR_NAME" GIT_AUTHOR_EMAIL="$AUTHOR_EMAIL"
export GIT_COMMITTER_NAME="$AUTHOR_NAME" GIT_COMMITTER_EMAIL="$AUTHOR_EMAIL"

say() { printf 'deckhand %s %s\n' "$1" "$2"; }

refuse() {
  say refusal "$1"
  exit 1
}

has() { git rev-parse --quiet --verify "refs/heads/$1" >/dev/null; }

command -v git >/dev/null || refuse "the image has no git: add it, or name an image that has it as git.image"
# A container that was stopped in mid-command leaves these, and only one of a task's runs at a time.
if [ -w /store/refs ]; then rm -f /store/*.lock /store/refs/heads/*.lock; fi

read_token() {
  GIT_TOKEN=$(cat)
  # The stopped container is kept until its result is acknowledged.
  : >/deckhand/input
  [ -n "$GIT_TOKEN" ] || return 0
  export GIT_TOKEN GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="credential.$REMOTE_ORIGIN.helper"
  # shellcheck disable=SC2016 # Git's own shell expands it.
  export GIT_CONFIG_VALUE_0='!f() { printf "username=x-access-token\npassword=%s\n" "$GIT_TOKEN"; }; f'
}

require_same_remote() {
  [ "$(git config deckhand.remote)" = "$REMOTE" ] ||
    refuse "this host holds no work of this task for that repository"
}

require_task_commit() {
  require_same_remote
  git merge-base --is-ancestor "$COMMIT" refs/heads/task 2>/dev/null ||
    refuse "the commit $COMMIT is not on the task's branch on this host"
}

# Commit by commit, since a workflow that a later commit removes can still be run from the earlier one.
unpushed_workflows() {
  git log --format= --name-only --no-renames --full-history --ignore-missing \
    "$1" ^refs/heads/base ^refs/heads/pushed -- ':(icase).github/workflows'
}

# Gives /workspace a .git of its own, at that commit. Nothing is ever read back from it.
lend_history() (
  base=$(git config deckhand.base)
  unset GIT_DIR
  cd /workspace
  chmod -R u+rwx .git 2>/dev/null || true
  rm -rf .git
  git init --quiet --initial-branch="$BRANCH"
  git fetch --quiet --no-tags /store "refs/heads/base:refs/remotes/origin/$base" refs/heads/task
  git symbolic-ref refs/remotes/origin/HEAD "refs/remotes/origin/$base"
  git update-ref HEAD "$1"
  git read-tree HEAD
  git config user.name "$AUTHOR_NAME"
  git config user.email "$AUTHOR_EMAIL"
)

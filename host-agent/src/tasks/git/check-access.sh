# shellcheck shell=sh
# A token that cannot push is found out before any money is spent. A dry run sends nothing.
(
  export GIT_DIR=/deckhand/empty
  git init --quiet --bare
  git push --quiet --dry-run "$REMOTE" ":refs/heads/$BRANCH"
)

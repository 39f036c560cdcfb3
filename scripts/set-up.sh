# shellcheck shell=sh
# Sourced with $root set: puts Node, pnpm and the packages on PATH, and installs whichever is missing.
: "${root:?}"

PNPM_VERSION=12.30.1
tools=$root/.tools

export PATH="$tools/node/bin:$tools/pnpm/bin:$root/node_modules/.bin:$PATH"
export WRANGLER_SEND_METRICS=false CLOUDFLARE_CF_FETCH_ENABLED=false

node_is_fit() {
  command -v npm >/dev/null &&
    node -e 'const [major, minor] = process.versions.node.split(".").map(Number);
      process.exit(major >= 24 || (major === 22 && minor >= 19) ? 0 : 1)' 2>/dev/null
}

ensure_node() {
  if node_is_fit; then return; fi
  if ! command -v micromamba >/dev/null; then
    echo "Deckhand needs Node 24 (or 22.19 and up) with npm. Install it, or install micromamba, and run this again." >&2
    exit 1
  fi
  echo "Installing Node 24 into .tools/node …"
  rm -rf "$tools/node"
  micromamba create -q -y -p "$tools/node" -c conda-forge nodejs=24
  # The shell remembers where it found the old one.
  hash -r
}

ensure_pnpm() {
  stamp=$tools/pnpm/installed-$PNPM_VERSION
  if [ -e "$stamp" ]; then return; fi
  echo "Installing pnpm $PNPM_VERSION into .tools/pnpm …"
  npm install --global --prefix "$tools/pnpm" --loglevel error --no-fund --no-audit --no-update-notifier \
    "pnpm@$PNPM_VERSION"
  touch "$stamp"
}

ensure_packages() {
  stamp=node_modules/.deckhand-installed
  wanted=$(cat pnpm-lock.yaml pnpm-workspace.yaml package.json ./*/package.json | cksum)
  if [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]; then return; fi
  echo "Installing the packages …"
  # With CI set, pnpm asks no questions.
  if ! report=$(CI=true DECKHAND_SETTING_UP=1 pnpm install --frozen-lockfile 2>&1); then
    echo "$report"
    exit 1
  fi
  echo "$wanted" >"$stamp"
}

mkdir -p "$tools"
(
  cd "$root" || exit
  # Several scripts may start at once. macOS has no flock.
  if command -v flock >/dev/null; then flock 9; fi
  ensure_node
  ensure_pnpm
  ensure_packages
) 9>"$tools/set-up.lock" </dev/null >&2

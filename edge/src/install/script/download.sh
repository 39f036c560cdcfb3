# shellcheck shell=sh disable=SC2154
# Fetches the agent and, if need be, Node. Nothing is put in place until its hash is right.

require_encryption() {
  case $1 in
    https://* | 'http://[::1]' | 'http://[::1]'[:/]*) return ;;
  esac
  if printf '%s\n' "$1" | grep -Eq '^http://(localhost|127(\.[0-9]+){3})(:[0-9]+)?(/|$)'; then return; fi
  fail "$1 is not encrypted, so nothing is installed from it. $2"
}

fetch() {
  if has curl; then
    curl -fsSL --proto-redir =https --connect-timeout 20 --max-time 900 -o "$2" "$1"
  elif has wget; then
    wget -q -T 60 -O "$2" "$1"
  else
    fail "Install curl or wget, and run this again."
  fi
}

hash_is() {
  [ "$(sha256sum <"$1" | cut -d ' ' -f 1)" = "$2" ]
}

fetch_agent() {
  say "Fetching the agent $VERSION from $EDGE"
  fetch "$EDGE/install/deckhand-agent.mjs" "$work/agent.mjs" || fail "The agent could not be fetched from $EDGE."
  hash_is "$work/agent.mjs" "$AGENT_SHA256" ||
    fail "The agent's SHA-256 is not the one in this script, so nothing was changed. If the edge was just upgraded, run this again."
}

node_is_fit() {
  # The service is kept out of these folders, and cannot start a snap.
  case $(readlink -f "$1") in /root/* | /home/* | /tmp/* | /run/user/* | */snap) return 1 ;; esac
  # Tried as nobody, since the service's user may not exist yet.
  "$1" -e '
    const [major, minor] = process.versions.node.split(".").map(Number);
    process.setgroups([]); process.setgid(65534); process.setuid(65534);
    fs.accessSync(process.execPath, fs.constants.X_OK);
    process.exit(major >= 24 || (major === 22 && minor >= 19) ? 0 : 1)' 2>/dev/null
}

# Sets $node. One that is fetched waits in $work.
choose_node() {
  for node in "$HOME_FOLDER/node" "$(command -v node || true)" /usr/local/bin/node /usr/bin/node; do
    if [ -x "$node" ] && node_is_fit "$node"; then
      say "Using Node $("$node" --version) at $node"
      return
    fi
  done
  fetch_node
  node=$HOME_FOLDER/node
}

fetch_node() {
  own_node="Install Node 24 (or 22.19 and up) for all users, and run this again."
  case $(uname -m) in
    x86_64) platform=linux-x64 ;;
    aarch64 | arm64) platform=linux-arm64 ;;
    ppc64le | s390x) platform=linux-$(uname -m) ;;
    *) fail "There is no official Node 24 for $(uname -m). $own_node" ;;
  esac
  require_encryption "$node_mirror" "Give --node-mirror an https address."
  say "No fit Node is installed. Fetching Node 24 from $node_mirror"
  fetch "$node_mirror/latest-v24.x/SHASUMS256.txt" "$work/sums" || fail "Node's checksums could not be fetched. $own_node"
  listed=$(grep -E "^[0-9a-f]{64}  node-v24\.[0-9]+\.[0-9]+-$platform\.tar\.gz\$" "$work/sums") ||
    fail "$node_mirror lists no Node 24 for $platform. $own_node"
  archive=${listed##* }
  release=${archive#node-}
  fetch "$node_mirror/${release%%-*}/$archive" "$work/node.tar.gz" || fail "Node could not be fetched. $own_node"
  hash_is "$work/node.tar.gz" "${listed%% *}" ||
    fail "The SHA-256 of $archive is not the one in SHASUMS256.txt, so nothing was changed."
  tar -xzOf "$work/node.tar.gz" "${archive%.tar.gz}/bin/node" >"$work/node"
  chmod 755 "$work/node"
  "$work/node" --version >/dev/null ||
    fail "The official Node does not run here: it needs glibc 2.28, which Alpine and old systems lack. $own_node"
}

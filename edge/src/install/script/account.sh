# shellcheck shell=sh disable=SC2154
# The service's user. Debian and Fedora have useradd, and Alpine has adduser.

make_user() {
  if id "$NAME" >/dev/null 2>&1; then return; fi
  say "Making the user $NAME"
  if has useradd; then
    grep -q "^$NAME:" /etc/group || groupadd --system "$NAME"
    useradd --system --gid "$NAME" --home-dir "$STATE" --no-create-home --shell /usr/sbin/nologin "$NAME"
  else
    grep -q "^$NAME:" /etc/group || addgroup -S "$NAME"
    adduser -S -D -H -G "$NAME" -h "$STATE" -s /sbin/nologin "$NAME"
  fi
}

grant_docker() {
  group=$(stat -L -c %G /var/run/docker.sock 2>/dev/null || echo docker)
  # Where there is no such group, the doctor says what to do.
  if [ "$group" = root ] || ! grep -q "^$group:" /etc/group; then return; fi
  if id -Gn "$NAME" | tr ' ' '\n' | grep -qx "$group"; then return; fi
  say "Adding $NAME to the group $group"
  if has usermod; then usermod --append --groups "$group" "$NAME"; else addgroup "$NAME" "$group"; fi
}

remove_user() {
  if id "$NAME" >/dev/null 2>&1; then
    if has userdel; then userdel "$NAME"; else deluser "$NAME"; fi ||
      fail "The user $NAME could not be removed. Stop what runs as it, and run this again."
  fi
  if grep -q "^$NAME:" /etc/group; then
    if has groupdel; then groupdel "$NAME"; else delgroup "$NAME"; fi
  fi
}

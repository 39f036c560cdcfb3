# shellcheck shell=sh
# Starts the command of every task container. Its input was copied in whole before the container started.
"$@" </deckhand/input
code=$?
# Docker reports these codes too when a restart of the engine or the machine stops the container.
case $code in 143 | 255) printf '\ndeckhand: the command ended by itself\n' >&2 ;; esac
exit $code

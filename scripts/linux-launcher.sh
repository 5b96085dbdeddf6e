#!/bin/sh
# Electron reads these switches before any of Belay's code runs, so the packaged app starts here.
program="$(dirname "$(readlink -f "$0")")/belay-bin"
sandbox=
[ "$(id -u)" = 0 ] && sandbox=--no-sandbox
# An AppImage may ask for this itself.
[ "$1" = --no-sandbox ] && sandbox=$1 && shift

case "$1" in
  --belay-mode=*) exec "$program" "$@" ;;
  '') [ -n "$DISPLAY$WAYLAND_DISPLAY" ] && exec "$program" $sandbox ;;
esac
exec "$program" $sandbox --ozone-platform=headless --log-level=3 -- "$@"

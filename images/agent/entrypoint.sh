#!/bin/sh
# Starts the session, then becomes the command. A session file that is already there, mounted or
# left from before a restart, is kept. If this fails, byline says why and the command still runs.
if [ ! -s "${BYLINE_SESSION_FILE:-/var/run/byline/session}" ]; then
  byline session start ${BYLINE_SESSION:+-- "$BYLINE_SESSION"} >/dev/null
fi
exec "$@"

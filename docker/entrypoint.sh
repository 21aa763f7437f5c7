#!/bin/sh
# Run mlcourse as root, which confining needs, and then give its files to the course's owner.

if ! mountpoint -q .; then
    echo "Warning: nothing is mounted at $PWD, so nothing will be kept; add -v .:$PWD" >&2
fi

mlcourse "$@" &
trap 'kill $!; wait $!' HUP INT TERM
wait $!
status=$?

# Docker Desktop shows every file as root's, and sees to their real owner itself.
if [ "$(stat -c %u .)" != 0 ]; then
    chown --recursive --from=0 --reference=. .
fi
exit $status

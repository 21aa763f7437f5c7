#!/usr/bin/env bash
# Gradescope copies this to the folder above source/, and runs it as root for each submission.
set -u

root=$(cd "$(dirname "$0")" && pwd)
[ -d "$root/source" ] || root=$(dirname "$root")
export XDG_CACHE_HOME=$root/cache OMP_NUM_THREADS=1

# Python replaces this, unless it cannot get that far.
mkdir -p "$root/results"
printf '%s\n' {{unfinished}} >"$root/results/results.json"

# The metadata holds the results of earlier submissions, with all that is not shown yet.
chmod -f o-rwx "$root"/{source,results,submission_metadata.json}

timeout --signal=KILL {{seconds}} "$root/python/bin/python" -I -X utf8 -m autograde.gradescope "$root" ||
    echo "Grading stopped with status $?; 137 means that time or memory ran out."

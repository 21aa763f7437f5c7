#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
umask 022

PYTHON_VERSION=3.12.15
MICROMAMBA=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-linux-64
MICROMAMBA_SHA256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3

source=$(cd "$(dirname "$0")" && pwd)
root=$(dirname "$source")
python=$root/python/bin/python
export XDG_CACHE_HOME=$root/cache
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The image's own Python is too old.
if ! micromamba=$(command -v micromamba); then
    micromamba=$scratch/micromamba
    if ! command -v curl >/dev/null; then
        apt-get update -qq
        apt-get install -y -qq curl ca-certificates
    fi
    curl --fail --silent --show-error --location --retry 3 --output "$micromamba" "$MICROMAMBA"
    echo "$MICROMAMBA_SHA256  $micromamba" | sha256sum --check --quiet
    chmod +x "$micromamba"
fi
"$micromamba" create --yes --quiet --root-prefix "$scratch/mamba" --prefix "$root/python" \
    --override-channels --channel conda-forge "python=$PYTHON_VERSION" pip

"$python" -I -m pip install --quiet --no-cache-dir --root-user-action=ignore \
    --requirement "$source/pins.txt" --requirement "$source/requirements.txt"

packages=$("$python" -I -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
cp -R "$source"/engine/* "$packages"
"$python" -I -m compileall -q "$packages"/{autograde,coursekit,mlcore}
"$python" -I -c 'import matplotlib.pyplot' # which lists the fonts once

# Students' code runs as another user, who needs coursekit and must not have the answers.
chmod -R o+rX "$packages/coursekit"
chmod o-rwx "$source" "$packages"/{autograde,mlcore}
for private in "$root"/{results,submission_metadata.json}; do
    [ ! -e "$private" ] || chmod o-rwx "$private"
done
"$python" -I -X utf8 -m autograde.gradescope "$root" --try

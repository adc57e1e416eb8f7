#!/usr/bin/env bash
# The committed demo models are what the generator writes. Usage: generated.sh SCRATCH_FOLDER
set -euo pipefail
root=$(dirname "$0")/../..

command -v python3 >/dev/null || exit 77
rm -rf "$1"
python3 -B "$root/tools/make_models.py" "$1"
for model in "$1"/*.glb; do
    cmp "$model" "$root/examples/${model##*/}" || {
        echo "Run tools/make_models.py examples" >&2
        exit 1
    }
done

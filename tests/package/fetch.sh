#!/usr/bin/env bash
# Builds the README's example against the last commit, through FetchContent and without a C++ compiler.
source "$(dirname "$0")/common.sh"

repository=$(git -C "$here" rev-parse --show-toplevel)
CXX=false build_and_run -DSINEW_URL="file://$repository" -DSINEW_COMMIT="$(git -C "$here" rev-parse HEAD)"

cmake --install "$scratch/build" --prefix "$scratch/prefix" >/dev/null
[ ! -e "$scratch/prefix" ] || fail "sinew adds files to its parent's install target"

#!/usr/bin/env bash
# Builds the README's example against the last commit, through FetchContent and without a C++ compiler, in a project
# with flags of its own. Then checks that a project for the web gets only the libraries too.
source "$(dirname "$0")/common.sh"

repository=$(git -C "$here" rev-parse --show-toplevel)
fetch=(-DSINEW_URL="file://$repository" -DSINEW_COMMIT="$(git -C "$here" rev-parse HEAD)")
CXX=false build_and_run "${fetch[@]}" -DCMAKE_C_FLAGS="-ffast-math $no_inlining"

cmake --install "$scratch/build" --prefix "$scratch/prefix" >/dev/null
[ ! -e "$scratch/prefix" ] || fail "sinew adds files to its parent's install target"

emcmake cmake -S "$scratch" -B "$scratch/web" --log-level=NOTICE "${fetch[@]}"

# shellcheck shell=bash
# Sourced by the package tests: a scratch folder outside the checkout, with a user's project and the README's example.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$here"/consumer/* "$here/../../examples/arm.glb" "$scratch"
python3 "$here/blocks.py" --readme >"$scratch/example.c"

# For a build that is not optimised: forcing the kernels' functions inline would take a third of its time.
# shellcheck disable=SC2034 # for the scripts that source this
no_inlining=-Dalways_inline=unused

fail() {
    echo "$*" >&2
    exit 1
}

# build_and_run CMAKE_FLAG...
build_and_run() (
    cd "$scratch"
    cmake -S . -B build --log-level=NOTICE "$@"
    cmake --build build --parallel "${JOBS:-$(nproc)}" >build.log || fail "$(cat build.log)"
    build/example
    build/edit || fail "sinew_motion does not edit a clip"
    build/not_a_number || fail "sinew accepts a NaN"
)

# use_pkg_config PREFIX
use_pkg_config() {
    PKG_CONFIG_PATH=$(dirname "$(find "$1" -name sinew.pc)")
    LD_LIBRARY_PATH=$PKG_CONFIG_PATH/..
    export PKG_CONFIG_PATH LD_LIBRARY_PATH
}

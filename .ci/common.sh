# shellcheck shell=bash
# Sourced by every piece of CI: strict mode, the repository as the working folder, and shared steps.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

jobs=${JOBS:-$(nproc)}

need() {
    tools/install-packages "$@"
}

need_npm_packages() {
    make --silent node_modules/.package-lock.json
}

# configure NAME CMAKE_FLAG...: sets up build/NAME with warnings as errors.
configure() {
    cmake -S . -B "build/$1" -G Ninja --log-level=NOTICE -DSINEW_STRICT=ON "${@:2}"
}

# compile NAME TARGET...
compile() {
    cmake --build "build/$1" --parallel "$jobs" --target "${@:2}" -- -k 0 | sed '/^\[[0-9]*\/[0-9]*\]/d'
}

# run_tests NAME CTEST_FLAG...
run_tests() {
    ctest --test-dir "build/$1" --parallel "$jobs" --output-on-failure --no-tests=error "${@:2}"
}

# shellcheck shell=bash
# Sourced by every piece of CI: strict mode, the repository as the working folder, and shared steps.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

jobs=${JOBS:-$(nproc)}

need() {
    tools/install-packages "$@"
}

# The pieces that call this give gcc the same code with the same flags, so each file is compiled once between them.
use_cached_gcc() {
    need cache
    export CC=gcc CXX=g++ CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
}

need_npm_packages() {
    make --silent node_modules/.package-lock.json
}

# configure NAME CMAKE_FLAG...: sets up build/NAME with warnings as errors.
configure() {
    cmake -S . -B "build/$1" -G Ninja --log-level=NOTICE -DSINEW_STRICT=ON "${@:2}"
}

# The tests and the fuzzers share build/sanitize. `char` is unsigned there, as on ARM, where few tests run.
# Tracing comparisons helps a long fuzzing run, but would slow every test.
configure_sanitized() {
    local flags="-O1 -gline-tables-only -fsanitize=address,undefined -fno-omit-frame-pointer -funsigned-char"
    flags+=" -fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth"
    # Many tests compile the same helpers.
    need cache
    CC=clang CXX=clang++ configure sanitize -DSINEW_FUZZ=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS="$flags" \
        -DCMAKE_CXX_FLAGS="$flags" -DCMAKE_C_COMPILER_LAUNCHER=ccache
}

# compile NAME TARGET...
compile() {
    cmake --build "build/$1" --parallel "$jobs" --target "${@:2}" -- -k 0 | sed '/^\[[0-9]*\/[0-9]*\]/d'
}

# run_tests NAME CTEST_FLAG...
run_tests() {
    ctest --test-dir "build/$1" --parallel "$jobs" --output-on-failure --no-tests=error "${@:2}"
}

# test_path NAME PATH: in build/NAME, the tests of the kernels, and the conformance cases on one SIMD path.
test_path() {
    local status=0
    compile "$1" sinew_cli tests_kernels
    run_tests "$1" --label-regex kernels || status=1
    run_tests "$1" --tests-regex "^conformance_$2\$" || status=1
    return $status
}

# shellcheck shell=bash
# Sourced by every piece of CI: strict mode, the repository as the working folder, and shared steps.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

jobs=${JOBS:-$(nproc)}

# Debian's own Python comes first. emcc starts one for every file, and a version manager's can take ten times as long.
mkdir -p build/ci/bin
[ -L build/ci/bin/python3 ] || ln -sf /usr/bin/python3 build/ci/bin/
PATH=$PWD/build/ci/bin:$PATH

need() {
    tools/install-packages "$@"
}

# The pieces that call this give gcc the same code with the same flags, so each file is compiled once between them.
# The cache goes by the command and the headers, and never runs the preprocessor.
use_cached_gcc() {
    need cache
    export CC=gcc CXX=g++ CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_DEPEND=1
}

need_npm_packages() {
    make --silent node_modules/.package-lock.json
}

# configure NAME CMAKE_FLAG...: sets up build/NAME with warnings as errors.
configure() {
    cmake -S . -B "build/$1" -G Ninja --log-level=NOTICE -DSINEW_STRICT=ON "${@:2}"
}

# configure_with_clang NAME COMPILER_FLAGS CMAKE_FLAG...: for a sanitizer, whose code is large. So it takes the quick
# code generator and the quick linker, and fixed addresses spare a program most of its work at the start.
configure_with_clang() {
    local flags="-O1 -mllvm -fast-isel -gline-tables-only $2" linker="-fuse-ld=lld -Qunused-arguments"
    CC=clang CXX=clang++ configure "$1" -DCMAKE_BUILD_TYPE=None -DCMAKE_{C,CXX}_FLAGS="$flags" \
        -DCMAKE_MODULE_LINKER_FLAGS="$linker" -DCMAKE_EXE_LINKER_FLAGS="$linker -no-pie" "${@:3}"
}

# The tests and the fuzzers share build/sanitize. `char` is unsigned there, as on ARM, where few tests run.
# Tracing comparisons helps a long fuzzing run, but would slow every test.
configure_sanitized() {
    local flags="-fsanitize=address,undefined -fno-omit-frame-pointer -funsigned-char"
    configure_with_clang sanitize "$flags -fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth" -DSINEW_FUZZ=ON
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

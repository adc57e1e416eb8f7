#!/usr/bin/env bash
# Compiles the core as a universal macOS library, and checks that each half has its own SIMD paths and no others.
# Linux's C headers stand in for Apple's, so nothing is linked or run.
source "$(dirname "$0")/common.sh"

llvm=$(dirname "$(readlink -f "$(command -v clang)")")
mkdir "$scratch/bin"
ln -s "$llvm/llvm-lipo" "$scratch/bin/lipo"

flags="$no_inlining -B$scratch/bin -U__nonnull -Xarch_x86_64 -idirafter/usr/include/x86_64-linux-gnu"
flags+=" -Xarch_arm64 -isystem/usr/aarch64-linux-gnu/include"
cmake -S "$here/../.." -B "$scratch/build" -G Ninja --log-level=ERROR \
    -DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_OSX_ARCHITECTURES="x86_64;arm64" -DCMAKE_C_COMPILER=clang -DCMAKE_C_COMPILER_TARGET=x86_64-apple-macos11 \
    -DCMAKE_C_FLAGS="$flags" -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY -DCMAKE_AR="$(command -v true)" \
    -DCMAKE_RANLIB="$(command -v true)" -DCMAKE_OSX_SYSROOT=/ -DSINEW_STRICT=ON \
    -DSINEW_{BUILD_GL,BUILD_APPS,BUILD_TESTS,INSTALL,DRACO,MESHOPT,DEFLATE}=OFF
cmake --build "$scratch/build" --target sinew --parallel "${JOBS:-$(nproc)}" >"$scratch/log" || fail "$(cat "$scratch/log")"

# expect ARCHITECTURE PATHS: the kernel tables that its objects define are these, and so are those that they use.
expect() {
    for which in --defined-only --undefined-only; do
        found=$(find "$scratch/build/src" -name '*.o' -exec "$llvm/llvm-nm" --arch="$1" -j $which {} + 2>/dev/null |
            sed -nE 's/^_sn_.*_(scalar|sse2|avx2|avx512|neon)$/\1/p' | sort -u | xargs)
        [ "$found" = "$2" ] || fail "$1, $which: found the paths \"$found\", and expected \"$2\""
    done
}
expect x86_64 "avx2 avx512 scalar sse2"
expect arm64 "neon scalar"

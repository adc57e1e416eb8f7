#!/usr/bin/env bash
# Installs a build, and uses it through find_package() and, for the code in the docs, pkg-config.
# Usage: installed.sh BUILD_FOLDER
source "$(dirname "$0")/common.sh"

cmake --install "$1" --prefix "$scratch/prefix" >/dev/null
build_and_run -DCMAKE_PREFIX_PATH="$scratch/prefix"

program=$scratch/prefix/bin/sinew
commands=$("$program" --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\) .*/\1/p')
[ -n "$commands" ] || fail "sinew --help lists no commands"
for command in $commands; do
    grep -q "^\.BI* \"*$command " "$scratch/prefix/share/man/man1/sinew.1" || fail "The man page lacks '$command'"
done

use_pkg_config "$scratch/prefix"
python3 "$here/blocks.py"

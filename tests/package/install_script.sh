#!/usr/bin/env bash
# tools/install-packages on several kinds of machine, each a folder of stand-in commands that is the whole PATH.
source "$(dirname "$0")/common.sh"

bin=$scratch/bin

stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"$bin/$1"
    chmod +x "$bin/$1"
}

# machine USER_ID: a Debian that has dpkg-dev, and lacks the package `file`.
machine() {
    rm -rf "$bin"
    mkdir "$bin"
    for tool in awk dirname env grep; do ln -s "$(command -v $tool)" "$bin"; done
    stand_in id "echo $1"
    stand_in dpkg-query 'case "$*" in *dpkg-dev) echo installed ;; *) exit 1 ;; esac'
    stand_in apt-get "echo \"\${BY:-}\$*\" >>'$scratch/calls'"
}

# expect STATUS WORDS LAST_CALL_OF_APT_GET
expect() {
    local status=0 output
    : >"$scratch/calls"
    output=$(PATH=$bin "$here/../../tools/install-packages" package 2>&1) || status=$?
    [[ $status = "$1" && $output == *"$2"* && $(tail -n 1 "$scratch/calls") = "$3" ]] ||
        fail "Line ${BASH_LINENO[0]}: status $status, with: $output $(cat "$scratch/calls")"
}

unset SINEW_INSTALL
install="-qq install --no-install-recommends file"

machine 0
expect 0 "Installing missing packages with apt-get" "$install"
SINEW_INSTALL=no expect 0 "  file" ""
stand_in apt-get "exit 100"
expect 1 "The names are Debian 12's" ""
stand_in dpkg-query "echo installed"
expect 0 "" ""

machine 1000
expect 1 "apt-get install --no-install-recommends file" ""
stand_in sudo "exit 1"
expect 1 "sudo is missing or refused" ""
# shellcheck disable=SC2016 # for the stand-in to expand
stand_in sudo '[ "$1" = true ] || BY="sudo " "$@"'
expect 0 "with sudo apt-get" "sudo $install"

rm "$bin/apt-get" "$bin/dpkg-query"
expect 0 "  dpkg-dev file" ""

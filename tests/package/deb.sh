#!/usr/bin/env bash
# Unpacks the Debian package, and uses what is in it. Usage: deb.sh FILE.deb
source "$(dirname "$0")/common.sh"

depends=$(dpkg-deb --field "$1" Depends)
echo "Depends: $depends"
for package in libc6 libegl1 libgl1-mesa-dri; do
    [[ $depends == *$package* ]] || fail "The package does not depend on $package"
done
dpkg-deb --extract "$1" "$scratch/root"
prefix=$scratch/root/usr
cd "$scratch"

core=$(find "$prefix" -name libsinew.so)
objdump -p "$core" >core.txt
grep -qE 'SONAME +libsinew\.so\.[0-9]+$' core.txt || fail "libsinew.so has no soname"
if grep NEEDED core.txt | grep -vE ' (lib[cm]\.so|ld-linux)'; then fail "The core needs more than libc and libm"; fi
[ -z "$(man --warnings --manpath "$prefix/share/man" sinew 2>&1 >/dev/null)" ] || fail "The man page has faults"

build_and_run -DCMAKE_PREFIX_PATH="$prefix"

"$prefix/bin/sinew" demo --size 96x80
for name in arm character crowd shape stairs trio; do
    [ "$(head -c 6 $name.gif)" = GIF89a ] || fail "sinew demo did not render $name.gif"
done

use_pkg_config "$prefix"
# shellcheck disable=SC2046 # one word for each flag
cc example.c $(pkg-config --cflags --libs sinew_io) -o example
./example
# shellcheck disable=SC2046 # likewise
cc edit.c $(pkg-config --cflags --libs sinew_motion) -o edit
./edit

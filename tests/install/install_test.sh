#!/usr/bin/env bash
# install_test.sh CMAKE BUILD CHECK_INSTALLED
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "Failed on line $LINENO." >&2' ERR
prefix="$work/my prefix"
share=$prefix/share
"$1" --install "$2" --prefix "$prefix" >/dev/null
"$3" "$prefix"
cd "$work"

# A C program finds the library, and so does Python.
mkdir user
cat >user/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(user C)
find_package(Pitchlight REQUIRED)
add_executable(user main.c)
target_link_libraries(user Pitchlight::pitchlight)
END
cat >user/main.c <<'END'
#include <pitchlight/pitchlight.h>
int main(void) {
  const char* words[] = {"--output=from-c.png", "--image=32x24"};
  const pitchlight_call call = {words, 2};
  return pitchlight_render(&call);
}
END
"$1" -S user -B user/build -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
"$1" --build user/build >/dev/null
user/build/user
[[ -s from-c.png ]]
PYTHONPATH=$prefix/lib/python3/dist-packages /usr/bin/python3 -B -c \
    'import numpy, pitchlight; assert pitchlight.measure(numpy.ones((2, 3, 4)))[0]["voxels"] == 24'

desktop-file-validate "$share/applications/pitchlight.desktop"
XDG_DATA_HOME=$share update-mime-database "$share/mime"
grep -q 'application/x-nifti:\*.nii.gz' "$share/mime/globs2"
zsh -n "$share/zsh/site-functions/_pitchlight"

# offers WORD...: what bash would complete the last word to.
# shellcheck disable=SC1091
source "$share/bash-completion/completions/pitchlight"
offers() {
    COMP_WORDS=(pitchlight "$@")
    COMP_CWORD=$#
    _pitchlight pitchlight "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}
touch render-me.nii
[[ $(offers ren) == 'render render-me.nii' ]]
[[ $(offers info a.raw --endian '') == 'little big' ]]

# Each flag in a command's help is in the man page and is completed.
page=$(groff -man -ww -Tascii -P-cbou "$share/man/man1/pitchlight.1" 2>warnings)
[[ ! -s warnings ]] || { cat warnings && false; }
for command in render measure mesh convert info guess lab explain trace bench; do
    flags=$("$prefix/bin/pitchlight" "$command" --help | grep -oP '^ {2,}(-\w, *)?\K--[a-z-]+' | grep -vx -e --help)
    for flag in $flags; do
        [[ $page == *"$flag"* && " $(offers "$command" --) " == *" $flag "* ]] || { echo "$command $flag is missing." && false; }
    done
done

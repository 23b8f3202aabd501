#!/usr/bin/env bash
# build_test.sh CMAKE COPY3D_FOLDER. These checks need the sources and a compiler, which the test programs do not.
set -euo pipefail
cmake=$1
library=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

compiles() {
    printf '#include <copy3d/units.hpp>\nusing namespace copy3d;\nauto value = %s;\n' "$1" |
        "$CXX" -std=c++20 -fsyntax-only -I "$library/include" -x c++ -
}
compiles 'Extent{Elements{60} + Elements{1}, 50, 40}'
compiles 'to_bytes(Elements{60}, Bytes{4}) == Bytes{240}'
for mixed in 'Extent{Bytes{240}, 50, 40}' 'Extent{60, 50, 40}' 'Position{Bytes{8}, 0, 0}' 'Bytes{Elements{60}}' \
    'Bytes{4} + Elements{60}' 'Bytes{4} == Elements{4}' 'to_bytes(Bytes{60}, Bytes{4})'; do
    if compiles "$mixed" 2>/dev/null; then
        echo "This mixes units, but compiles: $mixed" >&2
        exit 1
    fi
done

"$cmake" -S "$library" -B library "-DCMAKE_INSTALL_PREFIX=$work/prefix"
"$cmake" --install library
for setting in "-DCMAKE_PREFIX_PATH=$work/prefix" "-DCOPY3D_SOURCE_DIR=$library"; do
    rm -rf example
    "$cmake" -S "$library/example" -B example "$setting"
    "$cmake" --build example
    [[ -x example/upload ]]
    if nvidia-smi -L &>/dev/null; then example/upload; fi
done

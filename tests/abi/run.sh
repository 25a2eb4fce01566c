#!/usr/bin/env bash
# tests/abi/run.sh          fails if the shared library's interface differs from lutgrade.abi
# tests/abi/run.sh update   shows the difference, and records the interface there
# Only additions may be recorded: functions, enumerators, and fields past a sized struct's end.
set -euo pipefail
cd "$(dirname "$0")/../.."

# The interface is the same with any kernels, so the quickest build will do.
cmake -S . -B build-abi -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_COMPILER=gcc -DLUTGRADE_CUDA=OFF \
    -DLUTGRADE_SIMD=OFF -DLUTGRADE_APP=OFF -DLUTGRADE_FREI0R=OFF -DLUTGRADE_GSTREAMER=OFF >/dev/null
cmake --build build-abi --parallel "$(nproc)" --target lutgrade >/dev/null
abidw --headers-dir lib/include --drop-private-types --drop-undefined-syms \
    --exported-interfaces-only --no-architecture --no-elf-needed --no-corpus-path \
    --no-comp-dir-path --no-show-locs --short-locs --type-id-style hash \
    build-abi/lib/liblutgrade.so >build-abi/lutgrade.abi

if abidiff --harmless --suppressions tests/abi/private.supp {tests/abi,build-abi}/lutgrade.abi; then
    exit
elif [[ ${1:-} == update ]]; then
    cp build-abi/lutgrade.abi tests/abi/
else
    echo "The interface has changed. If it has only grown, run: tests/abi/run.sh update" >&2
    exit 1
fi

#!/usr/bin/env bash
# run.sh SECONDS [TARGET...] fuzzes each parser, or the named ones, under ASan and UBSan.
# The corpora, and any input that fails, stay in build-fuzz/.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:?usage: run.sh SECONDS [TARGET...]}
shift
root=$PWD

cmake -S . -B build-fuzz -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='-O1 -g1' \
    -DLUTGRADE_CUDA=OFF -DLUTGRADE_TESTS=ON -DLUTGRADE_WERROR=ON \
    -DLUTGRADE_SANITIZE=fuzzer-no-link,address,undefined >/dev/null
cmake --build build-fuzz --parallel "$(nproc)" --target fuzzers >/dev/null
cd build-fuzz

seed_lut() {
    local rows=('0 0 0' '9 0 0' '0 9 0' '9 9 0' '0 0 9' '9 0 9' '0 9 9' '9 9 9') line='2\n0 1\n0 1'
    printf '%b\n' 'TITLE "a"\nLUT_1D_SIZE 2\nLUT_3D_SIZE 2\nDOMAIN_MIN -1 0 0\nLUT_IN_VIDEO_RANGE' \
        'LUT_OUT_VIDEO_RANGE\nLUT_3D_INPUT_RANGE 0 9\n0,1;0;0\n1e0,1,1' "${rows[@]}" >cube
    iconv -t UTF-16 cube >wide
    printf '%b\n' '# Output bit depth 12\n3DMESH\nMesh 0 8\n0 9 99 255' "${rows[@]}" LUT8 >3dl
    printf '%b\n' 'CSPLUTV100\n3D\nBEGIN METADATA\nEND METADATA\n3\n0 .1 1\n0 .5 1' "$line" "$line" \
        '2 2 2' "${rows[@]}" >csp
    printf '%b\n' 'Version 1\nFrom 0 1\nLength 2\nComponents 1\n{\n0\n1\n}' >spi1d
    printf '%b\n' 'SPILUT 1.0\n3 3\n2 2 2' {0,1}\ {0,1}\ {0,1}' 1 .5 0' >spi3d
}

if (($# == 0)); then
    mapfile -t targets < <(basename -s .c "$root"/tests/fuzz/*.c)
    set -- "${targets[@]}"
fi
for target; do
    mkdir -p "corpus/$target"
    (cd "corpus/$target" && "seed_$target")
    if ! "./fuzz-$target" "corpus/$target" -seed=1 -max_total_time="$seconds" -max_len=16384 \
        -timeout=20 -artifact_prefix="$target-" 2>"$target.log"; then
        tail -n 60 "$target.log"
        exit 1
    fi
    echo "fuzz-$target: $(tail -n 1 "$target.log")"
done

#!/bin/sh
# Draws color.jpg: `golden` on an HLG copy of the sample photo. From the left: the copy; the look
# on its stored values; the look by default; the look on the SDR photo.
# Needs lutgrade and ffmpeg on the PATH.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

ffmpeg -v error -i ../../samples/astronaut.jpg -vf scale=260:260,format=rgb48be "$work/sdr.png"
lutgrade "$work/sdr.png" --convert srgb:hlg -o "$work/hlg.png"
show() { # NUMBER STEP...: the HLG copy through the steps, and back in sRGB
    number=$1
    shift
    lutgrade "$work/hlg.png" "$@" -o "$work/graded-$number.png"
    lutgrade "$work/graded-$number.png" --convert auto:srgb -o "$work/$number.png"
}
show 1 --lut identity
show 2 --lut golden --lut-space input
show 3 --lut golden
lutgrade "$work/sdr.png" --lut golden -o "$work/4.png"
ffmpeg -v error -y -i "$work/%d.png" -vf tile=4x1:padding=4:color=white -frames 1 -q 4 color.jpg

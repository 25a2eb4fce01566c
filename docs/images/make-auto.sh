#!/bin/sh
# Draws auto.jpg: the sample photo with five faults, above what `--model auto` makes of each.
# Needs lutgrade and ffmpeg on the PATH.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
mkdir "$work/before"

spoil() { # NUMBER FILTER
    ffmpeg -v error -i ../../samples/astronaut.jpg \
        -vf "format=gbrp,$2,format=rgb24" "$work/before/$1.png"
}
flat='140*(val/117)^0.8'
spoil 1 null
spoil 2 'lutrgb=r=val*0.53:g=val*0.53:b=val*0.53'
spoil 3 'lutrgb=r=val*0.78:g=val*0.88'
spoil 4 "lutrgb=r=$flat:g=$flat:b=$flat"
shaded="'p(X,Y)*2^(-X/W)'"
spoil 5 "geq=r=$shaded:g=$shaded:b=$shaded"

lutgrade "$work/before" --model auto -o "$work/after"
ffmpeg -v error -y -i "$work/before/%d.png" -i "$work/after/%d.png" \
    -lavfi 'concat,scale=208:208,tile=5x2:padding=4:color=white' -frames 1 -q 4 auto.jpg

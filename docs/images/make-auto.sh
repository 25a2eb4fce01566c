#!/bin/sh
# Draws auto.jpg: the sample photo with four faults, above what `--model auto` makes of each.
# Needs lutgrade and ffmpeg on the PATH.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
mkdir "$work/before"

spoil() { # NUMBER RED GREEN BLUE
    ffmpeg -v error -i ../../samples/astronaut.jpg \
        -vf "format=rgb24,lutrgb=r=$2:g=$3:b=$4" "$work/before/$1.png"
}
flat='140*(val/117)^0.8'
spoil 1 val val val
spoil 2 'val*0.53' 'val*0.53' 'val*0.53'
spoil 3 'val*0.78' 'val*0.88' val
spoil 4 "$flat" "$flat" "$flat"

lutgrade "$work/before" --model auto -o "$work/after"
ffmpeg -v error -y -i "$work/before/%d.png" -i "$work/after/%d.png" \
    -lavfi 'concat,scale=256:256,tile=4x2:padding=4:color=white' -frames 1 -q 4 auto.jpg

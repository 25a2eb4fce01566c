#!/bin/sh
# Makes astronaut.mp4: four seconds of tilting up astronaut.jpg, with a quiet tone.
set -eu
cd "$(dirname "$0")"
ffmpeg -v error -y -loop 1 -framerate 30 -i astronaut.jpg -f lavfi -i sine=220,volume=0.2 -t 4 \
    -vf 'scale=1024:1024,crop=1024:576:0:448-448*sin(t*PI/8),scale=640:360:out_color_matrix=bt709' \
    -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv \
    -crf 23 -preset veryslow -b:a 24k -movflags +faststart astronaut.mp4

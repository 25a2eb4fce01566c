#!/bin/sh
# Draws speed.svg from the rows of docs/benchmarks.md that race another program.
set -eu
cd "$(dirname "$0")"
awk -F ' *[|] *' '
    /^## / { machine = substr($0, 4) }
    $6 ~ /×$/ && $4 ~ /FFmpeg|OpenColorIO/ {
        if (machine != heading) {
            heading = machine
            body = body sprintf("<text x=\"10\" y=\"%d\" font-weight=\"bold\">%s</text>\n", y += 30, machine)
        }
        y += 34
        width = 220 * ($6 + 0 > 1 ? 1 : $6)
        peer = width / $6
        body = body sprintf("<text x=\"10\" y=\"%d\">%s</text>\n", y - 4, $2)
        body = body bar(y - 22, width, "#d9730d", "lutgrade: " $3 ", " $6) bar(y - 8, peer, "#9aa3ad", $4 ": " $5)
    }
    function bar(top, width, colour, label) {
        return sprintf("<rect x=\"250\" y=\"%d\" width=\"%.1f\" height=\"12\" fill=\"%s\"/>" \
                       "<text x=\"%.0f\" y=\"%d\" font-size=\"11\">%s</text>\n",
                       top, width, colour, 256 + width, top + 10, label)
    }
    END {
        printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"680\" height=\"%d\" " \
               "font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">\n" \
               "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n%s</svg>\n", y + 16, body
    }' ../benchmarks.md >speed.svg

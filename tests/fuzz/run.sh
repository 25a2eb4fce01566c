#!/usr/bin/env bash
# run.sh SECONDS [TARGET...] fuzzes each parser, or the named ones, under ASan and UBSan.
# The corpora, and any input that fails, stay in build-fuzz/.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:?usage: run.sh SECONDS [TARGET...]}
shift
root=$PWD
export LSAN_OPTIONS="suppressions=$root/.ci/leaks.supp:print_suppressions=0"

cmake -S . -B build-fuzz -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS="${CFLAGS:--O1} -g1" \
    -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_CXX_FLAGS=-g1 \
    -DLUTGRADE_CUDA=OFF -DLUTGRADE_SIMD=OFF -DLUTGRADE_TESTS=ON -DLUTGRADE_WERROR=ON \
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
    printf '%b\n' '# panasonic vlt file version 1.0\n# Input space: vlog\nLUT_3D_SIZE 2' \
        "${rows[@]//9/4095}" >vlt
}

seed_cdl() {
    local sop='(1 1 1)(0 0 0)(1 1 1)' times='01:00:00:00 01:00:01:00 00:00:00:00 00:00:01:00'
    printf '%s' '<ColorDecisionList><ColorDecision><MediaRef ref="a/b"/><ColorCorrection id="a">' \
        '<SOPNode><Slope>1 1 1</Slope><Offset>0 0 0</Offset><Power>1 1 1</Power></SOPNode>' \
        '<SatNode><Description>a</Description><Saturation>1</Saturation></SatNode>' \
        '</ColorCorrection></ColorDecision></ColorDecisionList>' >xml
    printf '%b\n' 'Heading\nColumn\nName\tTape\tASC_SOP\tASC_SAT\nData' "\"a\"\tb\t$sop\t1" >ale
    iconv -t UTF-16 ale >wide
    printf '%s\n' 'TITLE: a' "1 BL V C $times" "1 A V D 24 $times" '* FROM CLIP NAME: a' \
        '* TO CLIP NAME: b' "*ASC_SOP $sop" '*ASC_SAT 1' >edl
    echo "$sop 1" >text
}

seed_look() {
    node() { # NAME ATTRIBUTES CONTENT
        printf '%s' "<ProcessList id='a' name='b' compCLFversion='3'><Description>c</Description>" \
            "<InputDescriptor>pq</InputDescriptor><$1 inBitDepth='10i' outBitDepth='32f' $2>$3" \
            "</$1></ProcessList>" >"$1"
    }
    node Matrix '' '<Array dim="3 4">1 0 0 0 0 1 0 0 0 0 1 0</Array>'
    node LUT1D 'rawHalfs="true"' '<Array dim="3 1">0 99 15360</Array>'
    node LUT3D 'interpolation="tetrahedral"' "<Array dim='2 2 2 3'>$(echo {0,1}\ {0,1}\ {0,1})</Array>"
    node Range 'style="Clamp"' '<minInValue>0</minInValue><minOutValue>0</minOutValue>'
    node Log 'style="cameraLogToLin"' '<LogParams base="10" linSideBreak="1" linearSlope="2"/>'
    node Exponent 'style="monCurveRev"' '<ExponentParams channel="R" exponent="2" offset="0.1"/>'
    node ASC_CDL 'style="Rev"' '<SatNode><Saturation>2</Saturation></SatNode>'
    printf '%s\n' '1 0 0 0' '0 1 0 9' '0 0 1 0' >spimtx
}

seed_photo_xmp() {
    local google=http://ns.google.com/photos/1.0
    printf '%s' "<?xpacket begin=''?><rdf:RDF xmlns:h='http://ns.adobe.com/hdr-gain-map/1.0/'>" \
        "<d h:V=\"1\" xmlns:c='$google/camera/' xmlns:k='$google/container/' c:MotionPhoto='1'>" \
        '<!--a--><k:D><i/><![CDATA[<]]></k:D></d></rdf:RDF> <?xpacket end?>' >packet
}

seed_photo_record() {
    printf 'v1 %016x %016x %016x %016x\n' 1 20 300 -1 >line
}

# seed_pictures EXTENSION...
seed_pictures() {
    local extension format outputs=()
    for extension; do
        for format in yuvj420p gray pal8 rgba64le; do
            outputs+=(-frames:v 1 -pix_fmt "$format" "$format.$extension")
        done
    done
    ffmpeg -nostdin -v error -y -f lavfi -i testsrc2=s=18x10 "${outputs[@]}"
}

seed_photo_exif() {
    seed_pictures tif
    local links='\x69\x87\4\0\1\0\0\0\x1a\0\0\0\x2c\0\0\0' note='\x7c\x92\7\0\x20\0\0\0\x2c\0\0\0'
    local thumbnail='\1\2\4\0\1\0\0\0\x4a\0\0\0\2\2\4\0\1\0\0\0\x08\0\0\0'
    # shellcheck disable=SC2059 # the escapes are the point
    printf "II*\0\x08\0\0\0\1\0$links\1\0$note\0\0\0\0\2\0$thumbnail\0\0\0\0thumbnail" >block
}

seed_photo_jpeg() {
    seed_pictures jpg
    local body number=0 id=0123456789ABCDEF0123456789ABCDEF
    for body in '\xe1\0\x40http://ns.adobe.com/xap/1.0/\0<rdf:RDF></rdf:RDF>' '\xe2\0\x40MPF\0' \
        "\xe1\0\x60http://ns.adobe.com/xmp/extension/\0$id\0\0\0\x40\0\0\0\0" '\xe1\0\x40Exif\0\0' \
        '\xe2\0\x40ICC_PROFILE\0\1\1' '\xed\0\x40Photoshop 3.0\08BIM\4\4\0\0\0\0\0\2'; do
        printf '\xff\xd8\xff%b%96s\xff\xd9ftypmoov' "$body" '' >"segment-$number"
        number=$((number + 1))
    done
    local index='II*\0\x08\0\0\0\1\0\2\xb0\7\0\x20\0\0\0\x1a\0\0\0\0\0\0\0'
    local picture='\1\0\1\0\4\0\0\0\x3c\0\0\0\0\0\0\0' clip='\0\0\0\x08ftyp\0\0\0\x08moov'
    local records='\0\0\1\1\1\0\0\0abSEFHj\0\0\0\1\0\0\0\0\0\1\1\x0a\0\0\0\x0a\0\0\0\x18\0\0\0SEFT'
    printf '\xff\xd8\xff\xe2\0\x40MPF\0%b%16s%b\xff\xd9\xff\xd8\xff\xd9%b' \
        "$index" '' "$picture" "$clip$records" >trailer
}

seed_photo_huffman() {
    seed_pictures jpg
}

seed_photo_file() {
    seed_pictures jpg png tif
    seed_photo_heif
    cwebp -quiet -exact rgba64le.png -o lossy.webp
}

seed_photo_heif() {
    ffmpeg -nostdin -v error -y -f lavfi -i testsrc2=s=128x64 -frames:v 1 -pix_fmt rgba tiles.png
    heif-enc -q 5 tiles.png -o tiles.heic
    avifenc -s 10 --min 60 --max 63 --grid 2x1 --irot 1 tiles.png tiles.avif >/dev/null
    LC_ALL=C sed 's/auxid:1/auxid:2/' tiles.heic >depth.heic
    rm tiles.png
}

seed_photo_gain_map() {
    local one='\0\0\0\1\0\0\0\1'
    printf '%b' '\0\0\0\0\x40' "$one" "$one" "$one" "$one" "$one" "$one" "$one" >iso
    printf '%s' '<d h:HDRCapacityMax="2"><h:GainMapMax><s><l>1</l><l>2</l></s></h:GainMapMax></d>' >xmp
    printf 'MM\0*\0\0\0\x08\0\1\x87\x69\0\4\0\0\0\1\0\0\0\x16\0\1\x92\x7c\0\7\0\0\0\x28\0\0\0\x24%b' \
        'Apple iOS\0\0\x01MM\0\x01\0\x21\0\x0a\0\0\0\x01\0\0\0\x20numbers+more' >note
}

seed_photo_plate() {
    local format coding outputs=()
    for format in gray rgb24 gbrp10le gbrp12be rgba64be; do
        outputs+=(-frames:v 1 -pix_fmt "$format" "$format.dpx")
    done
    for coding in none rle zip16; do
        outputs+=(-frames:v 1 -pix_fmt gbrapf32le -format half -compression "$coding" "$coding.exr")
    done
    ffmpeg -nostdin -v error -y -f lavfi -i testsrc2=s=6x4 "${outputs[@]}"
}

seed_camera() {
    ffmpeg -nostdin -v error -y -f lavfi -i testsrc2=s=16x16 -frames:v 1 -c:v mpeg4 movie.mov
    printf '%s' '<NonRealTimeMeta><Device manufacturer="a"/><CaptureGamma>V-Log</CaptureGamma>' \
        '<Item name="CaptureGammaEquation" value="s-log3"/></NonRealTimeMeta>' >xml
    printf '\n\16\n\f\n\ndvtm_oq101\22\4\42\2\10\23' >dji
    printf '\0\0\0\x40moov\0\0\0\x38udta\0\0\0\x30GPMFPTCLc\3\0\1LOG%29s' '' >gopro
    printf '\0\0\0\x40moov\0\0\0\x38udta\0\0\0\x30CNTH\0\0\0\x28CNDAExif\0\0II*\0\x08%21s' '' >canon
}

seed_boxes() {
    ffmpeg -nostdin -v error -y -f lavfi -i testsrc2=s=16x16 -frames:v 1 -c:v mpeg4 \
        -timecode 01:00:00:00 -metadata title=a -aspect 2 -color_primaries bt709 movie.mov
}

seed_packet() {
    local one=(ffmpeg -nostdin -v error -f lavfi -i testsrc2=s=64x64 -frames:v 1)
    { printf '\0' && "${one[@]}" -f h264 -; } >h264.packet
    { printf '\1' && "${one[@]}" -x265-params log-level=error -f hevc -; } >hevc.packet
    { printf '\2' && "${one[@]}" -c:v libvpx-vp9 -f rawvideo -; } >vp9.packet
    { printf '\3' && "${one[@]}" -c:v libaom-av1 -f obu -; } >av1.packet
}

# A header with no times, and one packet of four bytes.
seed_part() {
    zeros() { head -c "$1" /dev/zero; }
    {
        printf 'lgpart\n1' && zeros 16 && printf '\1' && zeros 7 && printf '\x34' && zeros 183
        zeros 24 && printf '\4' && zeros 15 && printf data && zeros 8
    } >one
}

seed_prores() {
    local frame=(-frames:v 1 -c:v prores_ks -f rawvideo)
    ffmpeg -nostdin -v error -y -f lavfi -i testsrc2=s=50x18 \
        "${frame[@]}" -profile:v proxy -pix_fmt yuv422p10le plain \
        "${frame[@]}" -profile:v lt -pix_fmt yuv422p10le -flags +ildct -quant_mat default fields \
        "${frame[@]}" -profile:v 4444 -pix_fmt yuva444p10le -q:v 30 alpha16 \
        "${frame[@]}" -profile:v 4444 -pix_fmt yuva444p10le -q:v 30 -alpha_bits 8 alpha8
}

seed_model() {
    cp "$root/luts/auto.safetensors" whole
    head -c 8192 whole >header
}

if (($# == 0)); then
    mapfile -t targets < <(basename -s .c "$root"/tests/fuzz/*.c)
    set -- "${targets[@]}"
fi
fuzz() { # TARGET
    local target=$1
    mkdir -p "corpus/$target"
    (cd "corpus/$target" && "seed_$target")
    if ! "./fuzz-$target" "corpus/$target" -seed=1 -max_total_time="$seconds" \
        -timeout=20 -artifact_prefix="$target-" 2>"$target.log"; then
        tail -n 60 "$target.log"
        return 1
    fi
    echo "fuzz-$target: $(tail -n 1 "$target.log")"
}

running=0
for target; do
    ((++running <= $(nproc))) || wait -n
    fuzz "$target" &
done
for ((left = running < $(nproc) ? running : $(nproc); left > 0; left--)); do wait -n; done

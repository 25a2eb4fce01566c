# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages that build.sh and .ci/run need.

build_packages=(build-essential cmake pkg-config libpango1.0-dev fonts-dejavu-core libcjson-dev
    libzimg-dev libavcodec-dev libavformat-dev libavutil-dev libswresample-dev libswscale-dev
    libffmpeg-nvenc-dev libjpeg-dev libpng-dev libtiff-dev liblcms2-dev libxxhash-dev libexpat1-dev
    frei0r-plugins-dev libheif-dev libavif-dev libwebp-dev libopenexr-dev libgstreamer-plugins-base1.0-dev)
test_packages=(check ffmpeg zlib1g-dev locales melt git dpkg-dev file groff-base
    libimage-exiftool-perl libheif-examples libavif-bin webp openexr gstreamer1.0-tools
    gstreamer1.0-plugins-base)
ci_packages=(abigail-tools clang clang-format clang-tidy libclang-rt-dev ninja-build shellcheck
    gcc-aarch64-linux-gnu libc6-dev-arm64-cross libopencolorio-dev python3-pip python3-venv)

# After Debian 12, libheif's codecs are packages of their own.
if apt-cache show libheif-plugin-x265 >/dev/null 2>&1; then
    build_packages+=(libheif-plugin-x265)
    test_packages+=(libheif-plugin-libde265)
fi

install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu; if the build fails, install the likes of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "Installing missing packages: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

#include "media/identify.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "base/path.h"

#define RAW "a camera raw file"
#define RAW_EXTENSIONS                                                                          \
    ".3fr.arw.cr2.cr3.crw.dcr.dng.erf.fff.gpr.iiq.kdc.mef.mos.mrw.nef.nrw.orf.pef.raf.raw.rw2." \
    "rwl.sr2.srf.srw.x3f."
#define PICTURE_EXTENSIONS ".bmp.gif.hdr.j2k.jp2.jxl.pam.pfm.pgm.ppm.psb.psd.tga."
#define CLIP_EXTENSIONS ".3gp.avi.dv.flv.ivf.m2ts.m4v.mkv.mov.mp4.mpeg.mpg.mts.mxf.ogv.webm.y4m."
#define SOUND_EXTENSIONS ".m4a.m4b.m4p.m4r.mka.mks.weba.wma."

#define CR2_SIGNATURE LITERAL("CR\2\0")
#define AT(offset, bytes) offset, bytes, sizeof(bytes) - 1

/* Files that no photo format reads. The first match wins. */
static const struct signature {
    size_t offset;
    const char *bytes;
    size_t size;
    enum file_kind kind;
    const char *description;
} signatures[] = {
    {AT(4, "ftypcrx"), KIND_UNSUPPORTED, RAW},
    {AT(0, "FUJIFILMCCD-RAW"), KIND_UNSUPPORTED, RAW},
    {AT(0, "GIF8"), KIND_UNSUPPORTED, "a GIF"},
    {AT(0, "8BPS"), KIND_UNSUPPORTED, "a Photoshop document"},
    {AT(4, "JXL \r\n"), KIND_UNSUPPORTED, "JPEG XL"},
    {AT(4, "jP  \r\n"), KIND_UNSUPPORTED, "JPEG 2000"},
    {AT(4, "ftypM4A"), KIND_OTHER, NULL},
    {AT(4, "ftyp"), KIND_CLIP, NULL},
    {AT(0, "\x1a\x45\xdf\xa3"), KIND_CLIP, NULL}, /* Matroska */
    {AT(8, "AVI "), KIND_CLIP, NULL},
    {AT(0, "YUV4MPEG2 "), KIND_CLIP, NULL},
    {AT(0, "\x06\x0e\x2b\x34\x02\x05"), KIND_CLIP, NULL}, /* MXF */
    {AT(0, "\0\0\1\xba"), KIND_CLIP, NULL},               /* MPEG-PS */
    {AT(0, "FLV\1"), KIND_CLIP, NULL},
    {AT(0, "nut/multimedia"), KIND_CLIP, NULL},
    {AT(0, "\x30\x26\xb2\x75\x8e\x66"), KIND_CLIP, NULL}, /* Windows Media */
};

static bool has_extension(const char *path, const char *extensions)
{
    char wanted[8];
    const int length = snprintf(wanted, sizeof wanted, "%s.", extension_of(path));
    return length > 2 && length < (int)sizeof wanted && strcasestr(extensions, wanted);
}

/* MPEG-TS has a sync byte every 188 bytes, or every 192 if each packet follows a timestamp. */
static bool is_transport_stream(span head)
{
    for (int lead = 0; lead <= 4; lead += 4) {
        int packets = 0;
        while (span_number(head, lead + packets * (188 + lead), 1, BIG) == 0x47)
            packets++;
        if (packets >= 5)
            return true;
    }
    return false;
}

static file_identity identify_photo(const photo_format *format, bool by_content)
{
    return format->missing_library
               ? (file_identity){KIND_UNSUPPORTED, format, .description = format->name}
               : (file_identity){KIND_PHOTO, .format = by_content ? format : NULL};
}

static file_identity identify(span head, const char *path)
{
    const photo_format *format = photo_format_of_bytes(head);
    /* Most raw formats are TIFF inside, with a small preview where the picture would be. */
    if ((!format || format->used_by_raw) &&
        (has_extension(path, RAW_EXTENSIONS) || span_starts(span_from(head, 8), CR2_SIGNATURE)))
        return (file_identity){KIND_UNSUPPORTED, .description = RAW};
    if (format)
        return identify_photo(format, true);
    if (has_extension(path, SOUND_EXTENSIONS))
        return (file_identity){.kind = KIND_OTHER};
    for (const struct signature *s = signatures; s < signatures + COUNT(signatures); s++)
        if (span_starts(span_from(head, s->offset), (span){(const uint8_t *)s->bytes, s->size}))
            return (file_identity){s->kind, .description = s->description};
    if (photo_format_of_name(path))
        return identify_photo(photo_format_of_name(path), false);
    if (is_transport_stream(head) || has_extension(path, CLIP_EXTENSIONS))
        return (file_identity){.kind = KIND_CLIP};
    if (has_extension(path, PICTURE_EXTENSIONS))
        return (file_identity){KIND_UNSUPPORTED, .description = "a picture in another format"};
    return (file_identity){.kind = KIND_OTHER};
}

file_identity identify_file(const char *path)
{
    buffer head = {0};
    const bool is_read = load_file(path, PHOTO_HEAD_BYTES, &head, &(lg_error){0});
    const char *problem = is_read ? NULL : strerror(errno);
    file_identity found = identify(span_of(&head), path);
    found.problem = problem;
    buffer_free(&head);
    return found;
}

bool is_camera_proxy(const char *path)
{
    /* How the copy's name begins, and how its original's does. GoPro and Insta360 rename it. */
    static const char *const starts[][2] = {
        {"", ""}, {"GL", "GX"}, {"GL", "GH"}, {"GL", "GS"}, {"LRV_", "VID_"}};
    static const char *const extensions[] = {"MP4", "mp4", "MOV", "mov", "360", "insv", "OSV"};
    if (!has_extension(path, ".lrf.lrv."))
        return false;
    const char *name = path + folder_length(path);
    for (int i = 0; i < COUNT(starts) * COUNT(extensions); i++) {
        const char *const *start = starts[i / COUNT(extensions)];
        if (strncmp(name, start[0], strlen(start[0])) != 0)
            continue;
        const char *rest = name + strlen(start[0]);
        char original[PATH_MAX];
        snprintf(original, sizeof original, "%.*s%s%.*s.%s", (int)(name - path), path, start[1],
                 (int)(extension_of(path) - rest), rest, extensions[i % COUNT(extensions)]);
        if (is_regular_file(original))
            return true;
    }
    return false;
}

bool is_footage(const char *path)
{
    const enum file_kind kind = identify_file(path).kind;
    return kind == KIND_PHOTO || (kind == KIND_CLIP && !is_camera_proxy(path));
}

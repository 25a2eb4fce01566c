/* Where each maker names its camera and its curve. Most of this is known from public parsers, such
 * as ExifTool and telemetry-parser, and not from the makers' own documents. */
#include "base/ifd.h"
#include "base/macros.h"
#include "video/camera/statement.h"
#include "video/quicktime/box.h"

/* What follows the first `marker` in `text`, or an empty span. */
static span after(span text, span marker)
{
    return span_from(text, span_find(text, marker) + marker.size);
}

static span from(span text, span marker)
{
    return span_from(text, span_find(text, marker));
}

/* ---- Sony, Canon, ARRI and Panasonic: SMPTE labels, in MXF headers and in timed metadata ---- */

typedef struct label {
    uint64_t ending; /* the last 8 of its 16 bytes */
    const char *name;
} label;

static const label curve_labels[] = {
    {0x0e06040101010501, "S-Log"},       {0x0e06040101010508, "S-Log2"},
    {0x0e06040101010604, "S-Log3"},      {0x0e06040101010605, "S-Log3 Cine"},
    {0x0e06040101010706, "ACEScct"},     {0x0e15000101000000, "Canon Log"},
    {0x0e15000102000000, "Canon Log 2"}, {0x0401010101100000, "Canon Log 2"},
    {0x0e15000107000000, "Canon Log 3"}, {0x0401010101110000, "Canon Log 3"},
    {0x0e17040103010201, "LogC3"},       {0x0e17010204020000, "LogC4"},
    {0x04010101010f0000, "V-Log"},       {0},
};

static const label gamut_labels[] = {
    {0x0401010103030000, "BT.709"}, {0x0401010103040000, "BT.2020"}, {0}};

/* A label follows a local tag and its length, and every label begins alike. */
static void read_label(span data, unsigned tag, const label *known, char word[WORD_BYTES])
{
    const uint8_t marker[] = {tag >> 8, tag & 0xff, 0, 16, 0x06, 0x0e, 0x2b, 0x34};
    const uint64_t ending = span_number(after(data, (span){marker, sizeof marker}), 4, 8, BIG);
    for (; known->name; known++)
        if (known->ending == ending)
            set_word(word, span_of_text(known->name));
}

static void read_labels(span data, camera_statement *s)
{
    enum {
        TAG_TRANSFER = 0x3210,
        TAG_CANON_CURVE = 0xe211,
        TAG_CANON_GAMUT = 0xe212
    };
    read_label(data, TAG_TRANSFER, curve_labels, s->curve);
    read_label(data, TAG_CANON_CURVE, curve_labels, s->curve);
    read_label(data, TAG_CANON_GAMUT, gamut_labels, s->gamut);
}

/* ---- Canon's photo cameras: the EXIF of a thumbnail ---- */

static void read_canon_exif(span movie, camera_statement *s)
{
    enum {
        TAG_MAKE = 271,
        TAG_MODEL = 272,
        TAG_EXIF = 34665,
        TAG_MAKER_NOTE = 37500,
        TAG_LOG_INFO = 0x4026,
        ENTRY_GAMUT = 9,
        ENTRY_CURVE = 11
    };
    static const char *const curves[] = {"", "Canon Log", "Canon Log 2", "Canon Log 3"};
    static const char *const gamuts[] = {"BT.709", "BT.2020"};
    span thumbnail = box_find(movie, "moov/udta/CNTH/CNDA");
    if (!thumbnail.size)
        thumbnail = box_find(span_from(box_find(movie, "moov/uuid"), 16), "CNTH/CNDA");
    const span exif = after(thumbnail, LITERAL("Exif\0\0"));
    const ifd first = ifd_first(exif), photo = ifd_child(&first, TAG_EXIF);
    set_word(s->make, ifd_find(&first, TAG_MAKE).value);
    set_word(s->model, ifd_find(&first, TAG_MODEL).value);

    const span note = ifd_find(&photo, TAG_MAKER_NOTE).value;
    const ifd maker = ifd_at(&photo, note.size ? note.data - exif.data : 0);
    const span log = ifd_find(&maker, TAG_LOG_INFO).value;
    const uint64_t curve = span_number(log, 4 * ENTRY_CURVE, 4, first.big_endian),
                   gamut = span_number(log, 4 * ENTRY_GAMUT, 4, first.big_endian);
    if (curve && curve < COUNT(curves)) {
        set_word(s->curve, span_of_text(curves[curve]));
        set_word(s->gamut, span_of_text(gamut < COUNT(gamuts) ? gamuts[gamut] : ""));
    }
}

/* ---- DJI: protocol buffers, laid out differently by each model ---- */

/* The bytes of the field at a path of field numbers, which ends with 0. */
static span protobuf_field(span message, const int *path)
{
    enum {
        VARINT,
        FIXED_64,
        SIZED
    };
    while (*path && message.size) {
        const uint64_t key = span_take_varint(&message), type = key & 7;
        const uint64_t stated = type == SIZED      ? span_take_varint(&message)
                                : type == FIXED_64 ? 8
                                                   : 4;
        span rest = message;
        span_take_varint(&rest);
        const uint64_t size = type == VARINT ? message.size - rest.size : stated;
        const bool found = key >> 3 == (uint64_t)*path;
        message = found ? span_part(message, 0, size) : span_from(message, size);
        path += found;
    }
    return *path ? (span){0} : message;
}

static void read_dji(span sample, camera_statement *s)
{
    static const struct {
        const char *protocol;
        int color_mode[5];
    } layouts[] = {
        {"dvtm_oq101", {2, 4, 1}},
        {"wa530", {2, 2, 4, 1}},
    };
    const span protocol = protobuf_field(sample, (const int[]){1, 1, 1, 0});
    set_word(s->model, protobuf_field(sample, (const int[]){1, 1, 10, 0}));
    for (int i = 0; i < COUNT(layouts); i++) {
        if (!from(protocol, span_of_text(layouts[i].protocol)).size)
            continue;
        span field = protobuf_field(sample, layouts[i].color_mode);
        const uint64_t mode = span_take_varint(&field);
        set_word(s->curve, span_of_text(mode == 2    ? "D-Log"
                                        : mode == 19 ? "D-Log M"
                                        : mode == 22 ? "D-Log2"
                                                     : ""));
    }
}

/* ---- GoPro: a key, a type, a size and a count come before each value ---- */

static span gpmf_value(span gpmf, const char *key)
{
    const span entry = after(gpmf, span_of_text(key));
    return span_part(entry, 4, span_number(entry, 1, 1, BIG) * span_number(entry, 2, 2, BIG));
}

static void read_gopro(span gpmf, camera_statement *s)
{
    const span color = gpmf_value(gpmf, "PTCL");
    if (gpmf.size)
        set_word(s->make, LITERAL("GoPro"));
    set_word(s->model, gpmf_value(gpmf, "MINF"));
    set_word(s->curve, span_starts(color, LITERAL("LOG")) ? LITERAL("GP-Log") : color);
}

/* ---- Those that use plain tags ---- */

static void read_first_tag(const camera_evidence *e, const char *const *keys, char word[WORD_BYTES])
{
    for (; *keys; keys++)
        set_word(word, evidence_tag(e, *keys));
}

static const char *const make_keys[] = {"com.apple.quicktime.make",
                                        "com.apple.proapps.manufacturer",
                                        "com.android.manufacturer", "make", NULL};
static const char *const model_keys[] = {"com.apple.quicktime.model",
                                         "com.apple.proapps.modelname",
                                         "com.arri.camera.CameraModel",
                                         "com.blackmagic-design.camera.cameraType",
                                         "com.android.model",
                                         "model",
                                         NULL};
static const char *const curve_keys[] = {"com.arri.camera.ColorGammaSxS",
                                         "com.dji.camera.ColorGammaSxS",
                                         "com.apple.proapps.customgamma", NULL};
static const char panasonic_key[] = "com.panasonic.Semi-Pro.metadata.xml";

bool camera_tag_names_curve(const char *key)
{
    for (const char *const *known = curve_keys; *known; known++)
        if (av_strcasecmp(key, *known) == 0)
            return true;
    return av_strcasecmp(key, panasonic_key) == 0;
}

void read_every_maker(const camera_evidence *e, camera_statement *s)
{
    const span movie = e->movie_header;
    read_camera_xml(span_from(box_find(movie, "meta/xml "), 4), s);
    read_camera_xml(from(movie, LITERAL("<NonRealTimeMeta")), s);
    read_camera_xml(from(e->mxf_header, LITERAL("<NonRealTimeMeta")), s);
    read_camera_xml(evidence_tag(e, panasonic_key), s);
    read_labels(e->mxf_header, s);
    read_labels(e->timed_metadata, s);
    read_canon_exif(movie, s);
    set_word(s->curve, box_find(box_picture_extensions(box_track(movie, e->video_track)), "logs"));
    read_first_tag(e, make_keys, s->make);
    read_first_tag(e, model_keys, s->model);
    /* Every generation of Blackmagic's curve has the same name. */
    if (from(evidence_tag(e, "com.apple.proapps.customgamma"), LITERAL(".filmlog")).size &&
        from(evidence_tag(e, "com.blackmagic-design.camera.colorScience"), LITERAL("Gen 5")).size)
        set_word(s->curve, LITERAL("Blackmagic Film Gen 5"));
    read_first_tag(e, curve_keys, s->curve);
    read_dji(e->dji_metadata, s);
    read_gopro(box_find(movie, "moov/udta/GPMF"), s);
    read_camera_xml(e->sidecar, s);
}

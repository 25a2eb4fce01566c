#include "photo/libjpeg.h"

#include "base/error.h"

static void leave(j_common_ptr codec)
{
    jpeg_trap *trap = (jpeg_trap *)codec->err;
    char reason[JMSG_LENGTH_MAX];
    trap->manager.format_message(codec, reason);
    set_error(trap->error, "%s: %s", trap->action, reason);
    longjmp(trap->jump, 1);
}

static void hear(j_common_ptr codec, int level)
{
    const int code = codec->err->msg_code;
    if (level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
        code == JWRN_NOT_SEQUENTIAL)
        return;
    if (code != JWRN_EXTRANEOUS_DATA)
        leave(codec);
    ((jpeg_trap *)codec->err)->skipped_bytes = true;
}

struct jpeg_error_mgr *jpeg_trap_set(jpeg_trap *trap, const char *action, lg_error *error)
{
    *trap = (jpeg_trap){.action = action, .error = error};
    jpeg_std_error(&trap->manager);
    trap->manager.error_exit = leave;
    trap->manager.emit_message = hear;
    return &trap->manager;
}

void block_row_at(block_row *b, const picture *p, int top)
{
    b->height = p->format.chroma == LG_CHROMA_420 ? 2 * DCTSIZE : DCTSIZE;
    for (int plane = 0; plane < 3; plane++) {
        b->planes[plane] = b->rows[plane];
        for (int y = 0; y < plane_height(&p->format, b->height, plane); y++)
            b->rows[plane][y] =
                image_row(&p->image, plane, plane_height(&p->format, top, plane) + y);
    }
}

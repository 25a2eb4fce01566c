#include "photo/jpeg/libjpeg.h"

static void on_error(j_common_ptr codec)
{
    jpeg_errors *errors = (jpeg_errors *)codec->err;
    char reason[JMSG_LENGTH_MAX];
    errors->manager.format_message(codec, reason);
    set_error(errors->error, "%s: %s", errors->action, reason);
    longjmp(errors->jump, 1);
}

static void on_warning(j_common_ptr codec, int level)
{
    const int code = codec->err->msg_code;
    if (level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
        code == JWRN_NOT_SEQUENTIAL)
        return;
    if (code != JWRN_EXTRANEOUS_DATA)
        on_error(codec);
    ((jpeg_errors *)codec->err)->skipped_bytes = true;
}

struct jpeg_error_mgr *jpeg_errors_init(jpeg_errors *errors, const char *action, lg_error *error)
{
    *errors = (jpeg_errors){.action = action, .error = error};
    jpeg_std_error(&errors->manager);
    errors->manager.error_exit = on_error;
    errors->manager.emit_message = on_warning;
    return &errors->manager;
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

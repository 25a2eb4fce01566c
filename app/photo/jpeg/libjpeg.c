#include "photo/jpeg/libjpeg.h"

static void on_error(j_common_ptr codec)
{
    jpeg_errors *errors = (jpeg_errors *)codec->err;
    char reason[JMSG_LENGTH_MAX];
    errors->manager.format_message(codec, reason);
    if (errors->manager.msg_code == JERR_OUT_OF_MEMORY)
        set_error(errors->error, "out of memory");
    else
        set_error(errors->error, "%s: %s", errors->action, reason);
    longjmp(errors->jump, 1);
}

/* Bytes before a marker that no block needed. Between headers they do no harm, and some cameras pad
 * a scan with zeros. But zeros are valid codes too, so a run that began well inside the scan is a
 * part of the file that was never written. */
static void judge_stray_bytes(j_decompress_ptr d)
{
    enum {
        MOST_READ_AHEAD = 16
    };
    jpeg_errors *errors = (jpeg_errors *)d->err;
    if (!d->input_scan_number || errors->lacks_end_marker)
        return;
    const long stray = d->err->msg_parm.i[0];
    long zeros = 0;
    while (d->src->next_input_byte[-1 - zeros] == 0) /* the start marker ends this */
        zeros++;
    if (zeros > stray + MOST_READ_AHEAD) {
        set_error(errors->error, "it is damaged: its picture ends in %ld bytes of zeros", zeros);
        longjmp(errors->jump, 1);
    }
    errors->skipped_bytes |= zeros + MOST_READ_AHEAD < stray || !zeros;
}

static void on_warning(j_common_ptr codec, int level)
{
    const int code = codec->err->msg_code;
    if (level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
        code == JWRN_NOT_SEQUENTIAL ||
        (code == JWRN_JPEG_EOF && ((jpeg_errors *)codec->err)->lacks_end_marker))
        return;
    if (code != JWRN_EXTRANEOUS_DATA)
        on_error(codec);
    judge_stray_bytes((j_decompress_ptr)codec);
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

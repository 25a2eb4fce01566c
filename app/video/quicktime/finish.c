#include "video/quicktime/finish.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

typedef struct layout {
    buffer type, movie;  /* the contents of "ftyp" and "moov" */
    int64_t room;        /* where the first other box begins */
    int64_t samples_end; /* and where the last ends */
} layout;

static bool read_layout(int file, int64_t gap, layout *l)
{
    for (file_box b = {.end = gap}; file_box_next(file, &b);) {
        buffer *content = span_equals((span){b.type, 4}, LITERAL("ftyp"))   ? &l->type
                          : span_equals((span){b.type, 4}, LITERAL("moov")) ? &l->movie
                                                                            : NULL;
        if (content && !file_read(file, b.content, b.end - b.content, content))
            return false;
        if (!content) {
            l->room = l->room ? l->room : b.start;
            l->samples_end = b.end;
        }
    }
    errno = EIO;
    return l->type.size && l->movie.size && l->room;
}

static bool write_at(int file, int64_t offset, const buffer *bytes, lg_error *error)
{
    if (bytes->failed)
        return fail(error, "out of memory");
    return lseek(file, offset, SEEK_SET) == offset ? save_bytes(file, span_of(bytes), error)
                                                   : fail(error, "%s", strerror(errno));
}

static bool rewrite(int file, layout *l, const carry *c, lg_error *error)
{
    buffer front = {0}, back = {0};
    carry_into_movie(c, &l->movie);
    box_add(&front, "ftyp", span_of(&l->type));
    const bool fits = front.size + l->movie.size + 2 * (size_t)BOX_HEADER_BYTES <= (size_t)l->room;
    box_add(fits ? &front : &back, "moov", span_of(&l->movie));
    carry_into_file(c, &back);

    const size_t padding = l->room - front.size;
    uint8_t *free_box = buffer_reserve(&front, padding);
    if (free_box) {
        memset(free_box, 0, padding);
        store_number(free_box, padding << 32 | span_number(LITERAL("free"), 0, 4, BIG), 8, BIG);
        front.size += padding;
    }
    front.failed |= l->movie.failed;
    const bool ok = write_at(file, 0, &front, error) &&
                    write_at(file, l->samples_end, &back, error) &&
                    (ftruncate(file, l->samples_end + (int64_t)back.size) == 0 ||
                     fail(error, "%s", strerror(errno)));
    buffer_free(&front);
    buffer_free(&back);
    return ok;
}

bool finish_movie(const char *path, int64_t gap, const carry *c, lg_error *error)
{
    layout l = {0};
    const int file = open(path, O_RDWR | O_CLOEXEC);
    bool ok = file >= 0 && read_layout(file, gap, &l) ? rewrite(file, &l, c, error)
                                                      : fail(error, "%s", strerror(errno));
    if (file >= 0 && close(file) != 0 && ok)
        ok = fail(error, "%s", strerror(errno));
    buffer_free(&l.type);
    buffer_free(&l.movie);
    return ok;
}

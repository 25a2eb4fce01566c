/* A source's QuickTime boxes, carried into a movie: the same one, for want of another. */
#include "video/quicktime/carry.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const carried_track tracks[] = {{1, 1, .is_graded = true}, {2, 2, .is_data = true}};
    const carry c = {{data, size}, size % 2, tracks, .track_count = 2};
    buffer movie = {0}, boxes = {0};
    char words[64];
    carry_describe(&c, words, sizeof words);
    carry_growth(&c);
    buffer_add(&movie, box_find(c.movie_header, "moov"));
    carry_into_movie(&c, &movie);
    carry_into_file(&c, &boxes);
    buffer_free(&movie);
    buffer_free(&boxes);
    return 0;
}

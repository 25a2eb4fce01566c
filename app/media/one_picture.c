#include "media/one_picture.h"

#include "media/sequence.h"
#include "photo/picture_file.h"

typedef struct frame_request {
    picture_visitor *visit;
    void *context;
    bool ok;
    lg_error *error;
} frame_request;

static bool visit_first_frame(void *context, const video_frame *frame)
{
    frame_request *r = context;
    r->ok = r->visit(r->context, &frame->picture, &frame->input, frame->aspect, r->error);
    return false;
}

look_input photo_look_input(const picture *p, const char *path)
{
    const photo_format *format = photo_format_of_file(path);
    return (look_input){MEDIUM_PHOTO,
                        path,
                        path + folder_length(path),
                        .space = p->space,
                        .is_float = is_float(&p->format),
                        .is_plate = format && format->is_plate};
}

static bool find_frame(const picture_source *source, frame_path *path, lg_error *error)
{
    sequence s;
    const double index = source->time * USUAL_FEED_RATE + 1e-6;
    if (!sequence_open(&s, source->path, error))
        return false;
    if (index >= s.count)
        return fail(error, "%s: it has no frame at %g s", source->path, source->time);
    *path = pattern_path(&s.pattern, s.first + (int)index);
    return true;
}

bool visit_one_picture(run *r, const picture_source *source, int least_side, picture_visitor *visit,
                       void *context, lg_error *error)
{
    frame_path frame = {""};
    if (names_sequence(source->path) && !find_frame(source, &frame, error))
        return false;
    if (!*frame.text && !photo_format_of_file(source->path)) {
        frame_request request = {visit, context, false, error};
        set_error(error, "%s: it has no frame at %g s", source->path, source->time);
        return video_read_frames(r, source->video, source->look, source->path, source->time,
                                 visit_first_frame, &request, error) &&
               request.ok;
    }
    const char *path = *frame.text ? frame.text : source->path;
    picture photo;
    if (!picture_read(&photo, path, least_side, error))
        return false;
    look_input input = photo_look_input(&photo, path);
    input.path = source->path; /* which lasts */
    input.name = source->path + folder_length(source->path);
    const bool ok = visit(context, &photo, &input, 1, error);
    picture_free(&photo);
    return ok;
}

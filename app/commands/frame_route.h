/* Works out from the names whether grading reads or writes a sequence, or takes a still. */
#ifndef APP_COMMANDS_FRAME_ROUTE_H
#define APP_COMMANDS_FRAME_ROUTE_H

#include "base/pattern.h"
#include "cli/options.h"

typedef struct frame_route {
    bool reads_sequence, writes_sequence, writes_still;
    bool is_into_folder;        /* a sequence's output, which -o does not name */
    const photo_format *format; /* of the sequence or the still that is written */
    frame_path output;          /* -o, or the name that a sequence gets within that folder */
} frame_route;

/* Warns of options that the route has no use for. False is wrong usage. */
bool choose_frame_route(const options *o, frame_route *route, lg_error *error);

#endif

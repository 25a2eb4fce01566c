#include "commands/frame_route.h"

#include <unistd.h>

#include "commands/commands.h"
#include "media/identify.h"
#include "media/sequence.h"

/* The frames keep their names, unless an option asks for a clip. */
static void name_within_folder(const options *o, frame_path *name)
{
    const char *input = o->inputs.paths[0], *folder = o->output.name;
    const frame_path shot = sequence_shot(input);
    const char *clip = o->media.formats.photos ? NULL
                       : o->video.extension    ? o->video.extension
                       : o->video.codec        ? "mov"
                                               : NULL,
               *from = clip ? shot.text : input, *stem = from + folder_length(from),
               *extension = clip              ? clip
                            : o->photo.format ? o->photo.format->extensions[0]
                                              : extension_of(input) + 1;
    snprintf(name->text, sizeof name->text, "%.*s/%.*s.%s", (int)length_without_slashes(folder),
             folder, (int)(extension_of(from) - stem), stem, extension);
}

static void warn_of_pointless_options(const options *o, const frame_route *route)
{
    static const char *const for_writing_clips[] = {
        "--codec",   "--crf",       "--bitrate", "--preset", "--encoder-opt",
        "--pix-fmt", "--out-range", "--audio",   "--burn",   "--segment"};
    const bool copies_numbers = route->reads_sequence && route->writes_sequence;
    lg_error pointless;
    if (options_include(o, "--first") && (!route->writes_sequence || copies_numbers))
        report_warning(&console, "--first: no effect, since no clip becomes a sequence");
    if (copies_numbers && options_find_pointless(o, false, true, &pointless))
        report_warning(&console, "%s", pointless.message);
    for (int i = 0; route->format && !copies_numbers && i < COUNT(for_writing_clips); i++)
        if (options_include(o, for_writing_clips[i]))
            report_warning(&console, "%s: no effect, since no clip is written",
                           for_writing_clips[i]);
}

static void warn_of_unused_rules(const options *o, const frame_route *route)
{
    const char *input = o->inputs.paths[0];
    const frame_path shot = route->reads_sequence ? sequence_shot(input) : (frame_path){""};
    const space_rules *list = &o->look.in_spaces;
    for (const space_rule *rule = list->rules; rule < list->rules + list->count; rule++)
        if (!space_rule_matches(rule, *shot.text ? shot.text : input, input + folder_length(input)))
            report_warning(&console, "--in-space %s does not match %s", rule->glob, input);
}

bool choose_frame_route(const options *o, frame_route *route, lg_error *error)
{
    const char *input = o->inputs.paths[0], *output = route->output.text;
    const bool has_time = options_include(o, "--at"), many = is_batch(o->inputs, o->output.name);
    *route = (frame_route){.reads_sequence = names_sequence(input)};
    for (int i = 0; o->inputs.count > 1 && i < o->inputs.count; i++)
        if (names_sequence(o->inputs.paths[i]))
            return fail(error, "%s names a sequence, which is graded on its own",
                        o->inputs.paths[i]);
    route->is_into_folder = many && route->reads_sequence;
    if (route->is_into_folder)
        name_within_folder(o, &route->output);
    else
        snprintf(route->output.text, sizeof route->output.text, "%s", o->output.name);

    const enum file_kind kind = is_regular_file(input) ? identify_file(input).kind : KIND_OTHER;
    const bool may_have_frames = route->reads_sequence || (!many && kind != KIND_PHOTO),
               makes_photos = may_have_frames && photo_format_of_name(output);
    route->writes_still = makes_photos && has_time && !many;
    route->writes_sequence =
        makes_photos && !has_time && is_photo_pattern(output) &&
        (route->reads_sequence || is_stream(input) || access(input, F_OK) == 0);
    if (has_time && !route->writes_still)
        return fail(error,
                    "--at picks one frame of a clip for a photo, as in clip.mov --at 1:30 -o "
                    "still.png");
    if (has_time && (o->range.start > 0 || o->range.duration > 0))
        return fail(error, "--at picks one frame, and takes no --start or --duration");
    if (makes_photos && !has_time && !route->writes_sequence &&
        (route->reads_sequence || kind == KIND_CLIP))
        return fail(error,
                    "%s names one photo; pick its frame with --at, or number them all, as in "
                    "shot.%%04d%s",
                    output, extension_of(output));
    if ((route->writes_still || route->writes_sequence) &&
        !photo_output_format(&o->photo, output, &route->format, error))
        return false;
    warn_of_pointless_options(o, route);
    if (route->writes_sequence)
        warn_of_unused_rules(o, route);
    return true;
}

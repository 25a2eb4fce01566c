#include "learn/matcher.h"

#include "learn/spaces.h"

/* The space of the first picture, as footage_read gives it; none if that cannot be read. */
static color_space peek_at_space(footage f, const footage_settings *settings)
{
    lg_error ignored;
    footage_read((footage *[]){&f}, 1, 1, NULL, settings, &ignored);
    const color_space space = f.space;
    footage_clear(&f);
    return space;
}

bool matcher_open(matcher *m, const footage_settings *settings, const footage_files *references,
                  lg_error *error)
{
    const footage all = footage_of(references, 0, (int)references->paths->len);
    /* A match is over before a GPU has started, so one is used only if it is asked for. */
    const bool on_gpu = settings->run->settings.device.kind == DEVICE_CUDA;
    *m = (matcher){*settings, on_gpu ? LG_DEVICE_CUDA : LG_DEVICE_CPU, all, all,
                   .space = peek_at_space(all, settings)};
    lg_error why;
    return !on_gpu || run_gpu(settings->run, &why) ||
           run_fall_back_to_cpu(settings->run, &why, error);
}

void matcher_close(matcher *m)
{
    footage_clear(&m->shown);
    footage_clear(&m->stored);
}

static bool read_sides(matcher *m, footage *sources, footage *references, const color_space *space,
                       lg_error *error)
{
    const bool ok = footage_read((footage *[]){sources, references}, references->count ? 1 : 2,
                                 MOST_FOOTAGE_PICTURES, space, &m->settings, error);
    m->has_failed = !references->count;
    return ok;
}

/* Reads both sides in the space that they are to be compared in. NULL after a failure. */
static const footage *read_alike(matcher *m, footage *sources, lg_error *error)
{
    const color_space first =
        color_space_is_set(&m->space) ? peek_at_space(*sources, &m->settings) : m->space;
    if (color_space_is_set(&first)) {
        if (!read_sides(m, sources, &m->stored, &m->space, error))
            return NULL;
        if (color_space_is_set(&sources->space) && color_space_is_set(&m->stored.space))
            return &m->stored;
    }
    return read_sides(m, sources, &m->shown, NULL, error) ? &m->shown : NULL;
}

/* Puts the conversion that the sources were read with in front of the LUT. */
static bool include_conversion(const footage *sources, const color_space *to, int size,
                               match_result *result, lg_error *error)
{
    const look_input input = {sources->kind, .space = sources->space};
    resolved_look whole;
    lg_lut *baked = NULL;
    const lg_bake_options how = {sizeof how, .size = size};
    const bool ok = resolve_conversion(&whole, &(space_rules){0}, input, to, error) &&
                    lg_look_add_lut(whole.steps, result->lut, 1, error) == LG_OK &&
                    lg_look_bake(whole.steps, &how, &baked, error) == LG_OK;
    color_space_note(&sources->space, result->notes.input_space);
    const color_space shown = color_space_named(plain_space_of(sources->kind), SPACE_KNOWN, NULL);
    color_space_note(to ? to : &shown, result->notes.output_space);
    resolved_look_free(&whole);
    lg_lut_destroy(result->lut);
    result->lut = baked;
    return ok;
}

bool matcher_match(matcher *m, footage sources, int size, match_result *result, lg_error *error)
{
    run *r = m->settings.run;
    const lg_match_options how = {sizeof how, m->device, r->settings.cpu_level, run_lend_threads(r),
                                  size};
    const footage *references = read_alike(m, &sources, error);
    *result = (match_result){.notes.struct_size = sizeof result->notes,
                             .report.struct_size = sizeof result->report,
                             .sources = sources.count,
                             .references = references ? references->count : 0};
    bool ok = references &&
              lg_match(sources.thumbnails, sources.count, references->thumbnails, references->count,
                       &how, &result->lut, &result->report, error) == LG_OK;
    if (ok && color_space_is_set(&sources.space))
        ok = include_conversion(&sources, references == &m->stored ? &m->space : NULL, size, result,
                                error);
    else if (sources.is_known)
        g_strlcpy(result->notes.input_space, "srgb", sizeof result->notes.input_space);
    footage_clear(&sources);
    return ok;
}

#include "render/renderer.h"

#include "render/devices.h"
#include "render/zimg.h"

lg_plan_options plan_options(const run *owner, const look_settings *settings, lg_device device)
{
    return (lg_plan_options){
        .struct_size = sizeof(lg_plan_options),
        .device = device,
        .cpu_level = owner->settings.cpu_level,
        .interpolation = settings->interpolation == INTERP_TRILINEAR ? LG_INTERPOLATION_TRILINEAR
                                                                     : LG_INTERPOLATION_TETRAHEDRAL,
        .dither = settings->dither,
        .fixed_strengths = true,
    };
}

bool renderer_open(renderer *r, run *owner, lg_device device, lg_error *error)
{
    *r = (renderer){.run = owner, .device = device};
    if (device == LG_DEVICE_CPU)
        return true;
    r->gpu = run_gpu(owner, error);
    return LG_HAVE_CUDA && r->gpu && gpu_stream_create(&r->stream, error);
}

static void drop_plan(renderer *r)
{
    /* Earlier pictures may still be using it. Their own events report any failure. */
    if (LG_HAVE_CUDA && r->stream)
        gpu_stream_wait(r->stream, &(lg_error){0});
    lg_predictor_destroy(r->predictor);
    lg_plan_destroy(r->host_reader);
    lg_plan_destroy(r->plan);
    r->predictor = NULL;
    r->plan = r->host_reader = NULL;
}

void renderer_close(renderer *r)
{
    drop_plan(r);
    for (int c = 0; c < MOST_CHANNELS; c++)
        resampler_free(r->resamplers[c]);
    if (LG_HAVE_CUDA && r->stream) {
        gpu_buffer_release(r->scratch);
        gpu_buffer_release(r->uploaded);
        gpu_buffer_release(r->to_download);
        gpu_stream_destroy(r->stream);
    }
    *r = (renderer){0};
}

static bool prepare_plan(renderer *r, const resolved_look *look, const lg_format *in,
                         const lg_format *out, lg_error *error)
{
    if (r->predictor && r->look_hash == look->hash && formats_match(&r->in, in) &&
        formats_match(&r->out, out))
        return true;
    drop_plan(r);
    r->look_hash = look->hash;
    r->in = *in;
    r->out = *out;
    const lg_plan_options how = plan_options(r->run, look->settings, r->device);
    return lg_plan_create(look->steps, in, out, &how, &r->plan, error) == LG_OK &&
           lg_predictor_create(r->plan, &r->predictor, error) == LG_OK;
}

bool render(renderer *r, const resolved_look *look, const picture *in, picture *out,
            lg_error *error)
{
    out->space = look->output;
    if (LG_HAVE_CUDA && r->device == LG_DEVICE_CUDA)
        return gpu_bind(r->gpu, error) && prepare_plan(r, look, &in->format, &out->format, error) &&
               render_on_cuda(r, in, out, error);
    return prepare_plan(r, look, &in->format, &out->format, error) &&
           render_on_cpu(r, in, out, error);
}

void renderer_reset(renderer *r)
{
    lg_predictor_reset(r->predictor);
}

bool render_once(run *owner, const resolved_look *look, const picture *in, picture *out,
                 lg_error *error)
{
    renderer r;
    const bool ok =
        renderer_open(&r, owner, LG_DEVICE_CPU, error) && render(&r, look, in, out, error);
    renderer_close(&r);
    return ok;
}

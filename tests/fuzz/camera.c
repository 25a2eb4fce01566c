/* QuickTime's boxes, and every maker's metadata. */
#include "video/camera/camera.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const span any = {data, size};
    camera_identify(&(camera_evidence){.movie_header = any, .sidecar = any});
    camera_identify(
        &(camera_evidence){.mxf_header = any, .timed_metadata = any, .dji_metadata = any});
    return 0;
}

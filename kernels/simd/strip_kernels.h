/* The strip kernels at the width that the including file is compiled for. */
#include "simd/folded.h"
#include "simd/strip_edges.h"
#include "simd/strip_matrix.h"
#include "simd/strip_samples.h"
#include "simd/strip_tables.h"

static void overwrite_kernels(lg_strip_kernels *kernels)
{
    kernels->read = read_plane;
    kernels->to_rgb = to_rgb;
    kernels->look_up[LG_LOOKUP_TETRAHEDRAL] = tetrahedral;
    kernels->look_up[LG_LOOKUP_TRILINEAR] = trilinear;
    kernels->look_up[LG_LOOKUP_CURVES] = curves;
    kernels->look_up_in_context = quadrilinear;
    kernels->matrix = apply_matrix;
    kernels->mix = mix;
    kernels->to_ycbcr = to_ycbcr;
    kernels->write = write_plane;
    kernels->look_up_edges = look_up_edges;
    kernels->grade_folded = grade_folded;
}

#include <lutgrade/lutgrade.h>

void lg_image_set_plane(lg_image *image, int plane, const void *pixels, ptrdiff_t stride)
{
    if (!image || plane < 0 || plane >= (int)(sizeof image->planes / sizeof *image->planes))
        return;
    image->planes[plane] = (void *)pixels;
    image->strides[plane] = stride;
}

lg_image lg_image_packed(int width, int height, const void *pixels, ptrdiff_t stride)
{
    return (lg_image){width, height, {(void *)pixels}, {stride}};
}

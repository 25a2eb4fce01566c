#include "ops/tensor.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"

_Static_assert((int)LG_DTYPE_F32 == LG_OP_F32 && (int)LG_DTYPE_F16 == LG_OP_F16 &&
                   (int)LG_DTYPE_BF16 == LG_OP_BF16 && (int)LG_DTYPE_F64 == LG_OP_F64,
               "lg_tensor_type is a cast");

static const char *const dtype_names[] = {"f32", "f16", "bf16", "f64", "i32"};
static const lg_tensor invalid = {.rank = -1};

size_t lg_dtype_size(lg_dtype dtype)
{
    static const size_t sizes[] = {4, 2, 2, 8, 4};
    return (size_t)dtype < sizeof sizes / sizeof *sizes ? sizes[dtype] : 0;
}

/* The elements from the lowest address to the highest. In double, which cannot overflow. */
static double span_of(const lg_tensor *tensor)
{
    double span = 1;
    for (int axis = 0; axis < tensor->rank; axis++)
        if (tensor->shape[axis] > 1)
            span += (double)(tensor->shape[axis] - 1) * fabs((double)tensor->strides[axis]);
    return span;
}

/* Empty axes count as 1, so that a product of any of the extents is safe. */
static bool is_addressable(const lg_tensor *tensor)
{
    double count = 1;
    for (int axis = 0; axis < tensor->rank; axis++)
        count *= tensor->shape[axis] > 1 ? (double)tensor->shape[axis] : 1;
    return count < 0x1p57 && span_of(tensor) < 0x1p57;
}

static bool is_well_formed(const lg_tensor *tensor)
{
    if (tensor->rank < 0 || tensor->rank > LG_MAX_RANK || !lg_dtype_size(tensor->dtype))
        return false;
    for (int axis = 0; axis < tensor->rank; axis++)
        if (tensor->shape[axis] < 0)
            return false;
    return true;
}

static bool has_axis(const lg_tensor *tensor, int axis)
{
    return is_well_formed(tensor) && is_addressable(tensor) && axis >= 0 && axis < tensor->rank;
}

lg_tensor lg_tensor_dense(void *data, lg_dtype dtype, int rank, const int64_t *shape)
{
    if (rank < 0 || rank > LG_MAX_RANK || (rank > 0 && !shape))
        return invalid;
    lg_tensor tensor = {.data = data, .dtype = dtype, .rank = rank};
    for (int axis = 0; axis < rank; axis++)
        tensor.shape[axis] = shape[axis];
    if (!is_well_formed(&tensor) || !is_addressable(&tensor))
        return invalid;
    for (int axis = 0; axis < rank; axis++)
        tensor.strides[axis] = lg_tensor_count(&tensor, axis + 1, rank);
    return tensor;
}

lg_tensor lg_tensor_slice(lg_tensor tensor, int axis, int64_t first, int64_t count)
{
    if (!has_axis(&tensor, axis) || first < 0 || count < 0 || count > tensor.shape[axis] - first)
        return invalid;
    tensor.shape[axis] = count;
    if (lg_tensor_data(&tensor))
        tensor.data = (char *)tensor.data +
                      first * tensor.strides[axis] * (int64_t)lg_dtype_size(tensor.dtype);
    return tensor;
}

lg_tensor lg_tensor_transpose(lg_tensor tensor, int axis, int other_axis)
{
    if (!has_axis(&tensor, axis) || !has_axis(&tensor, other_axis))
        return invalid;
    lg_tensor view = tensor;
    view.shape[axis] = tensor.shape[other_axis];
    view.strides[axis] = tensor.strides[other_axis];
    view.shape[other_axis] = tensor.shape[axis];
    view.strides[other_axis] = tensor.strides[axis];
    return view;
}

int64_t lg_tensor_count(const lg_tensor *tensor, int first, int end)
{
    int64_t count = 1;
    for (int axis = first; axis < end; axis++)
        count *= tensor->shape[axis];
    return count;
}

void *lg_tensor_data(const lg_tensor *tensor)
{
    return tensor && lg_tensor_count(tensor, 0, tensor->rank) > 0 ? tensor->data : NULL;
}

int64_t lg_tensor_stride(const lg_tensor *tensor, int axis)
{
    return lg_tensor_data(tensor) && tensor->shape[axis] > 1 ? tensor->strides[axis] : 0;
}

typedef struct description {
    char text[16 + 22 * LG_MAX_RANK];
} description;

/* Such as "f32 [2, 3]". */
static const char *describe(description *d, const lg_tensor *tensor)
{
    int used = snprintf(d->text, sizeof d->text, "%s [", dtype_names[tensor->dtype]);
    for (int axis = 0; axis < tensor->rank; axis++)
        used += snprintf(d->text + used, sizeof d->text - used, "%s%" PRId64, axis ? ", " : "",
                         tensor->shape[axis]);
    snprintf(d->text + used, sizeof d->text - used, "]");
    return d->text;
}

lg_status lg_tensor_check(const lg_tensor *tensor, const char *name, int least_rank, int most_rank,
                          lg_error *error)
{
    if (!tensor)
        return lg_fail(error, LG_ERROR_ARGUMENT, "%s is NULL", name);
    if (!is_well_formed(tensor))
        return lg_fail(error, LG_ERROR_ARGUMENT, "%s has an invalid dtype, rank or shape", name);
    if (tensor->rank < least_rank || tensor->rank > most_rank)
        return lg_fail(error, LG_ERROR_ARGUMENT, "%s has rank %d, and needs %s%d", name,
                       tensor->rank, least_rank < most_rank ? "at least " : "", least_rank);
    if (!is_addressable(tensor))
        return lg_fail(error, LG_ERROR_LIMIT, "%s spans 2^57 elements or more", name);
    if (lg_tensor_count(tensor, 0, tensor->rank) == 0)
        return LG_OK;
    if (!tensor->data)
        return lg_fail(error, LG_ERROR_ARGUMENT, "%s has elements but no data", name);
    if ((uintptr_t)tensor->data & (lg_dtype_size(tensor->dtype) - 1))
        return lg_fail(error, LG_ERROR_ARGUMENT, "%s is not aligned for %s", name,
                       dtype_names[tensor->dtype]);
    return LG_OK;
}

lg_status lg_tensor_check_float(const lg_tensor *tensor, const char *name, int least_rank,
                                int most_rank, lg_error *error)
{
    LG_TRY(lg_tensor_check(tensor, name, least_rank, most_rank, error));
    if (tensor->dtype == LG_DTYPE_F64 || tensor->dtype == LG_DTYPE_I32)
        return lg_fail(error, LG_ERROR_ARGUMENT, "%s is %s, and must be f32, f16 or bf16", name,
                       dtype_names[tensor->dtype]);
    return LG_OK;
}

static bool is_dense_from(const lg_tensor *tensor, int first)
{
    int64_t stride = 1;
    for (int axis = tensor->rank - 1; axis >= first; stride *= tensor->shape[axis--])
        if (tensor->shape[axis] > 1 && tensor->strides[axis] != stride)
            return false;
    return true;
}

/* Exact overlap detection is NP-hard. This catches a zero stride, and more elements than
 * addresses. */
static bool surely_overlaps(const lg_tensor *tensor)
{
    for (int axis = 0; axis < tensor->rank; axis++)
        if (tensor->shape[axis] > 1 && tensor->strides[axis] == 0)
            return true;
    return span_of(tensor) < (double)lg_tensor_count(tensor, 0, tensor->rank);
}

static lg_status check_layout(const lg_tensor *tensor, const char *name, unsigned rules,
                              lg_error *error)
{
    if (rules & LG_DENSE && !is_dense_from(tensor, 0))
        return lg_fail(error, LG_ERROR_ARGUMENT, "%s must be dense", name);
    if (rules & LG_DENSE_ROWS && !is_dense_from(tensor, 1))
        return lg_fail(error, LG_ERROR_ARGUMENT, "%s must be dense after its first axis", name);
    if (rules & LG_DENSE_PLANES && !is_dense_from(tensor, 2))
        return lg_fail(error, LG_ERROR_ARGUMENT, "%s must be dense after its second axis", name);
    if (rules & LG_RESULT && surely_overlaps(tensor))
        return lg_fail(error, LG_ERROR_ARGUMENT, "the elements of %s overlap", name);
    return LG_OK;
}

lg_status lg_tensor_expect(const lg_tensor *tensor, const char *name, const lg_tensor *like,
                           unsigned rules, lg_error *error)
{
    if (!tensor && rules & LG_OPTIONAL)
        return LG_OK;
    LG_TRY(lg_tensor_check(tensor, name, 0, LG_MAX_RANK, error));
    if (tensor->dtype != like->dtype || tensor->rank != like->rank ||
        memcmp(tensor->shape, like->shape, like->rank * sizeof *like->shape) != 0) {
        description got, wanted;
        return lg_fail(error, LG_ERROR_ARGUMENT, "%s is %s, and must be %s", name,
                       describe(&got, tensor), describe(&wanted, like));
    }
    return lg_tensor_data(tensor) ? check_layout(tensor, name, rules, error) : LG_OK;
}

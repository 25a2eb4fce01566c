/* Checks of the tensors that a caller passes. `name` is the argument's, for the message. */
#ifndef LG_OPS_TENSOR_H
#define LG_OPS_TENSOR_H

#include <lutgrade/ops.h>

#include "operators.h"

enum lg_tensor_rule {
    LG_OPTIONAL = 1,     /* may be NULL */
    LG_RESULT = 2,       /* is written, so its elements must be distinct */
    LG_DENSE = 4,        /* has no gaps */
    LG_DENSE_ROWS = 8,   /* has no gaps after the first axis */
    LG_DENSE_PLANES = 16 /* has no gaps after the second axis */
};

/* Checks that the tensor is well formed, has a rank in this range, and spans less than 2^60
 * bytes. */
lg_status lg_tensor_check(const lg_tensor *tensor, const char *name, int least_rank, int most_rank,
                          lg_error *error);

/* Also checks that it is f32, f16 or bf16. */
lg_status lg_tensor_check_float(const lg_tensor *tensor, const char *name, int least_rank,
                                int most_rank, lg_error *error);

/* Checks that the tensor is well formed, has the dtype and shape of `like`, and follows `rules`. */
lg_status lg_tensor_expect(const lg_tensor *tensor, const char *name, const lg_tensor *like,
                           unsigned rules, lg_error *error);

/* A dtype and a shape, to pass as `like`. */
#define LG_LIKE(type, axes, ...) \
    (&(const lg_tensor){.dtype = (type), .rank = (axes), .shape = {__VA_ARGS__}})

/* The product of the extents from axis `first` to end - 1. */
int64_t lg_tensor_count(const lg_tensor *tensor, int first, int end);

/* NULL if the tensor is absent or empty. */
void *lg_tensor_data(const lg_tensor *tensor);

/* 0 if there is no second element along the axis, since any stride is valid there. */
int64_t lg_tensor_stride(const lg_tensor *tensor, int axis);

static inline lg_op_type lg_tensor_type(const lg_tensor *tensor)
{
    return (lg_op_type)tensor->dtype;
}

#endif

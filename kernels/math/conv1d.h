/* The convolution's rules for history and packed sequences. Steps below 0 are the history. */
#ifndef LG_MATH_CONV1D_H
#define LG_MATH_CONV1D_H

#include "math/element.h"

LG_INLINE int64_t lg_view_at(const lg_op_view *view, int64_t b, int64_t channel, int64_t step)
{
    return b * view->batch + channel * view->channel + step * view->step;
}

LG_INLINE bool lg_conv1d_is_faulty(const lg_conv1d_job *job, int64_t b)
{
    const int64_t row = job->indices ? job->indices[b] : b;
    return row >= job->state_rows || (row >= 0 && job->seqlens && job->seqlens[b] < 0);
}

/* The row of the states that batch row b uses. If it is negative, row b is left out. */
LG_INLINE int64_t lg_conv1d_state_row(const lg_conv1d_job *job, int64_t b)
{
    if (lg_conv1d_is_faulty(job, b))
        return -1;
    return job->indices ? job->indices[b] : b;
}

/* The slot of a ring that holds step p, for p >= -state_length. */
LG_INLINE int64_t lg_conv1d_ring_slot(const lg_conv1d_job *job, int64_t b, int64_t p)
{
    return (job->seqlens[b] + p + job->state_length) % job->state_length;
}

/* The slot of `before` that holds step p < 0. */
LG_INLINE int64_t lg_conv1d_history_slot(const lg_conv1d_job *job, int64_t b, int64_t p)
{
    return job->seqlens ? lg_conv1d_ring_slot(job, b, p) : job->state_length + p;
}

/* The input at step p, from -state_length to length - 1, as it is stored. */
LG_INLINE uint32_t lg_conv1d_input_bits(const lg_conv1d_job *job, int64_t b, int64_t state_row,
                                        int64_t channel, int64_t p)
{
    if (p >= 0)
        return lg_element_bits(job->x.data, job->type, lg_view_at(&job->x, b, channel, p));
    if (!job->before.data)
        return 0;
    const int64_t slot = lg_conv1d_history_slot(job, b, p);
    return lg_element_bits(job->before.data, job->type,
                           lg_view_at(&job->before, state_row, channel, slot));
}

LG_INLINE bool lg_conv1d_is_padding(const lg_conv1d_job *job, int64_t b, int64_t t)
{
    return job->seq_idx && job->seq_idx[b * job->length + t] < 0;
}

/* Whether output t, which must exist, depends on input p <= t. */
LG_INLINE bool lg_conv1d_sees(const lg_conv1d_job *job, int64_t b, int64_t t, int64_t p)
{
    if (!job->seq_idx)
        return true;
    const int32_t *id = job->seq_idx + b * job->length;
    return p >= 0 && id[t] >= 0 && id[p] == id[t];
}

/* Writes one channel of `after`. It may be `before`: a slot is read before it is replaced. */
LG_INLINE void lg_conv1d_advance(const lg_conv1d_job *job, int64_t b, int64_t state_row,
                                 int64_t channel)
{
    const int64_t oldest = job->length - job->state_length;
    for (int64_t p = job->seqlens && oldest < 0 ? 0 : oldest; p < job->length; p++) {
        const int64_t slot = job->seqlens ? lg_conv1d_ring_slot(job, b, p) : p - oldest;
        lg_element_set_bits(job->after.data, job->type,
                            lg_view_at(&job->after, state_row, channel, slot),
                            lg_conv1d_input_bits(job, b, state_row, channel, p));
    }
}

#endif

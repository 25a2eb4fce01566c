/* One element of an f32, f16 or bf16 tensor whose type is known only at run time. */
#ifndef LG_MATH_ELEMENT_H
#define LG_MATH_ELEMENT_H

#include "math/half.h"
#include "operators.h"

LG_INLINE float lg_bfloat_to_float(uint16_t bfloat)
{
    return lg_float_from_bits((uint32_t)bfloat << 16);
}

/* Rounds to nearest, ties to even. */
LG_INLINE uint16_t lg_bfloat_from_float(float value)
{
    const uint32_t bits = lg_float_to_bits(value);
    if ((bits & 0x7fffffff) > 0x7f800000)
        return 0x7fc0; /* rounding could carry a NaN into infinity or zero */
    return (uint16_t)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

LG_INLINE uint32_t lg_element_bits(const void *data, lg_op_type type, int64_t at)
{
    return type == LG_OP_F32 ? lg_float_to_bits(((const float *)data)[at])
                             : ((const uint16_t *)data)[at];
}

LG_INLINE void lg_element_set_bits(void *data, lg_op_type type, int64_t at, uint32_t bits)
{
    if (type == LG_OP_F32)
        ((float *)data)[at] = lg_float_from_bits(bits);
    else
        ((uint16_t *)data)[at] = (uint16_t)bits;
}

LG_INLINE float lg_element_decode(lg_op_type type, uint32_t bits)
{
    if (type == LG_OP_F32)
        return lg_float_from_bits(bits);
    return type == LG_OP_F16 ? lg_half_to_float((uint16_t)bits)
                             : lg_bfloat_to_float((uint16_t)bits);
}

LG_INLINE float lg_element_load(const void *data, lg_op_type type, int64_t at)
{
    return lg_element_decode(type, lg_element_bits(data, type, at));
}

LG_INLINE void lg_element_store(void *data, lg_op_type type, int64_t at, float value)
{
    if (type == LG_OP_F32)
        ((float *)data)[at] = value;
    else if (type == LG_OP_F16)
        ((uint16_t *)data)[at] = lg_half_from_float(value);
    else
        ((uint16_t *)data)[at] = lg_bfloat_from_float(value);
}

#endif

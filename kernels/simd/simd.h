/* Common names for AVX2, AVX-512 and NEON, so that a kernel is written once and compiled for each.
 * The compiler's flags pick one. x86.h and neon.h define the names, and this is their contract.
 *
 * A vfloat has LANES floats, on which +, -, * and / work. A vint has as many lanes of 32 bits, each
 * also two signed words of 16, and &, | and ^ work on it. A cast between the two keeps the bits. A
 * "quad" is four lanes. A vquad is one of floats, and a voctet two. Loads and stores need no
 * alignment.
 *
 * Floats
 *   vfma, vfnma               a * b + c, and c - a * b, rounded once
 *   vmin, vmax                b if either is NaN
 *   vtruncate, vround         to a vint, in which the result must fit; vconvert goes back
 *   vless, vequal             a vmask for vselect and vany, which is false for NaN
 *   vfirst                    the vmask of the first n < LANES lanes
 *   vsum, vlargest, vsum4     across the lanes; the last does four vectors at once
 *
 * Integers and words
 *   vshift_right              fills with zeros, unlike vshift_right_signed
 *   vdot_words                the sum of a lane's two products; vdot_words_twice adds two of those
 *   vhigh_product_words       the upper half of the unsigned product
 *   vfraction_words           the product over 2^15, rounded; the factors are not both -2^15
 *   vblend_words              each lane's lower word from the first, and its upper from the second
 *
 * Memory
 *   vload_u8, _u16, _half     widen LANES samples; their stores narrow them, and integers must fit
 *   vload_u8_words            the same for a vector of words; its store clamps
 *   vload_first, vstore_first touch only n < LANES floats; the other lanes load as 0
 *   vload_quads               quad q from base + unit * offsets[4 * q], which is aligned to 16
 *   vload_pairs               quad q from the pairs at table + origin[4 * q] and origin[4 * q + 1]
 *
 * Within each quad
 *   vspread, vspread_int      lane k in all four
 *   vzip_low, vzip_high       a0 b0 a1 b1, and a2 b2 a3 b3; likewise the eight words
 *   vlow_pairs, vhigh_pairs   a0 a1 b0 b1, and a2 a3 b2 b3
 *   vevens, vodds             a0 a2 b0 b2, and a1 a3 b1 b3
 *   vfirsts                   a0 b0 c0 d0
 *   vpack_words               a's lanes and then b's, clamped to words
 *   vmiddle_words             words 1, 2, 5 and 6 of a, and then those of b
 *
 * Across a vector
 *   vzip, vunzip              between two vectors and their even and odd lanes
 *   vblend                    b in the lanes whose bits are set in a constant, otherwise a
 *   vpermute                  lane i from lane f(i, k), given EACH_LANE(f, k) */
#ifndef LG_SIMD_SIMD_H
#define LG_SIMD_SIMD_H

#ifdef __aarch64__
#include "simd/neon.h"
#else
#include "simd/x86.h"
#endif

/* NaN becomes `low`. */
LG_INLINE vfloat vclamp(vfloat a, vfloat low, vfloat high)
{
    return vmin(vmax(a, low), high);
}

#endif

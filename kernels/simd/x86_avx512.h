/* What x86.h does differently at 512 bits. */
#define LANES 16
#define SIMD(name) _mm512_##name

typedef __m512 vfloat;
typedef __m512i vint;
typedef __mmask16 vmask;

#define vfloor(a) _mm512_roundscale_ps(a, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC)
#define vcompare _mm512_cmp_ps_mask
#define vless_int _mm512_cmplt_epi32_mask
#define vany(mask) ((mask) != 0)
#define vselect(mask, yes, no) _mm512_mask_blend_ps(mask, no, yes)
#define vblend_words(even, odd) _mm512_mask_blend_epi16(0xaaaaaaaa, even, odd)
#define vif_greater_words(a, b, yes, no) \
    _mm512_mask_blend_epi16(_mm512_cmpgt_epi16_mask(a, b), no, yes)
#define vfold(op, a) _mm256_##op(_mm512_castps512_ps256(a), _mm512_extractf32x8_ps(a, 1))

/* ---- Memory ---- */

#define vload_int(at) _mm512_loadu_si512(at)
#define vstore_int(at, a) _mm512_storeu_si512(at, a)
#define vload_u8(at) _mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)(at)))
#define vload_u16(at) _mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)(at)))
#define vload_half(at) _mm512_cvtph_ps(_mm256_loadu_si256((const __m256i *)(at)))
#define vstore_u8(at, a) _mm_storeu_si128((__m128i *)(at), _mm512_cvtepi32_epi8(a))
#define vstore_u16(at, a) _mm256_storeu_si256((__m256i *)(at), _mm512_cvtepi32_epi16(a))
#define vstore_half(at, a) \
    _mm256_storeu_si256((__m256i *)(at), _mm512_cvtps_ph(a, _MM_FROUND_TO_NEAREST_INT))
#define vload_u8_words(at) _mm512_cvtepu8_epi16(_mm256_loadu_si256((const __m256i *)(at)))
#define vstore_u8_words(at, a)           \
    _mm256_storeu_si256((__m256i *)(at), \
                        _mm512_cvtusepi16_epi8(_mm512_max_epi16(a, _mm512_setzero_si512())))

LG_INLINE vmask vfirst(int64_t n)
{
    return (vmask)((1u << n) - 1);
}

#define vload_first(at, n) _mm512_maskz_loadu_ps(vfirst(n), at)
#define vstore_first(at, n, a) _mm512_mask_storeu_ps(at, vfirst(n), a)

/* ---- Across a vector ---- */

#define EACH_LANE(f, k)                                                                       \
    _mm512_setr_epi32(f(0, k), f(1, k), f(2, k), f(3, k), f(4, k), f(5, k), f(6, k), f(7, k), \
                      f(8, k), f(9, k), f(10, k), f(11, k), f(12, k), f(13, k), f(14, k),     \
                      f(15, k))
#define vpermute(a, lanes) _mm512_permutexvar_ps(lanes, a)
#define vblend(a, b, bits) _mm512_mask_blend_ps((bits)&0xffff, a, b)

LG_INLINE vfloat vjoin(const __m128 quads[4])
{
    vfloat all = _mm512_broadcast_f32x4(quads[0]);
    all = _mm512_mask_broadcast_f32x4(all, 0x00f0, quads[1]);
    all = _mm512_mask_broadcast_f32x4(all, 0x0f00, quads[2]);
    return _mm512_mask_broadcast_f32x4(all, 0xf000, quads[3]);
}

#define EVERY_OTHER(lane, first) (2 * (lane) + (first))
#define ALTERNATING(lane, half) ((lane) / 2 + (lane) % 2 * LANES + (half)*LANES / 2)

LG_INLINE void vunzip(vfloat low, vfloat high, vfloat *even, vfloat *odd)
{
    *even = _mm512_permutex2var_ps(low, EACH_LANE(EVERY_OTHER, 0), high);
    *odd = _mm512_permutex2var_ps(low, EACH_LANE(EVERY_OTHER, 1), high);
}

LG_INLINE void vzip(vfloat even, vfloat odd, vfloat *low, vfloat *high)
{
    *low = _mm512_permutex2var_ps(even, EACH_LANE(ALTERNATING, 0), odd);
    *high = _mm512_permutex2var_ps(even, EACH_LANE(ALTERNATING, 1), odd);
}

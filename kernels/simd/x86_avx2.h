/* What x86.h does differently at 256 bits. */
#define LANES 8
#define SIMD(name) _mm256_##name

typedef __m256 vfloat;
typedef __m256i vint;
typedef __m256 vmask;

#define vfloor _mm256_floor_ps
#define vcompare _mm256_cmp_ps
#define vless_int(a, b) _mm256_castsi256_ps(_mm256_cmpgt_epi32(b, a))
#define vany(mask) (_mm256_movemask_ps(mask) != 0)
#define vselect(mask, yes, no) _mm256_blendv_ps(no, yes, mask)
#define vblend_words(even, odd) _mm256_blend_epi16(even, odd, 0xaa)
#define vif_greater_words(a, b, yes, no) _mm256_blendv_epi8(no, yes, _mm256_cmpgt_epi16(a, b))
#define vfold(op, a) (a)

/* ---- Memory ---- */

LG_INLINE __m128i vnarrow(vint a)
{
    return _mm_packus_epi32(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
}

#define vload_int(at) _mm256_loadu_si256((const __m256i *)(at))
#define vstore_int(at, a) _mm256_storeu_si256((__m256i *)(at), a)
#define vload_u8(at) _mm256_cvtepu8_epi32(_mm_loadu_si64(at))
#define vload_u16(at) _mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)(at)))
#define vload_half(at) _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)(at)))
#define vstore_u8(at, a) _mm_storeu_si64(at, _mm_packus_epi16(vnarrow(a), _mm_setzero_si128()))
#define vstore_u16(at, a) _mm_storeu_si128((__m128i *)(at), vnarrow(a))
#define vstore_half(at, a) \
    _mm_storeu_si128((__m128i *)(at), _mm256_cvtps_ph(a, _MM_FROUND_TO_NEAREST_INT))
#define vload_u8_words(at) _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)(at)))

LG_INLINE void vstore_u8_words(void *at, vint a)
{
    _mm_storeu_si128(at,
                     _mm_packus_epi16(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1)));
}

LG_INLINE vmask vfirst(int64_t n)
{
    return vcompare(_mm256_setr_ps(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_ps((float)n), _CMP_LT_OQ);
}

#define vload_first(at, n) _mm256_maskload_ps(at, (vint)vfirst(n))

/* AMD runs AVX2's masked store in microcode. */
LG_INLINE void vstore_first(float *at, int64_t n, vfloat a)
{
    __m128 four = _mm256_castps256_ps128(a);
    if (n & 4) {
        _mm_storeu_ps(at, four);
        four = _mm256_extractf128_ps(a, 1);
    }
    if (n & 2) {
        _mm_storeu_si64(at + (n & 4), _mm_castps_si128(four));
        four = _mm_movehl_ps(four, four);
    }
    if (n & 1)
        _mm_store_ss(at + n - 1, four);
}

/* ---- Across a vector ---- */

#define EACH_LANE(f, k) \
    _mm256_setr_epi32(f(0, k), f(1, k), f(2, k), f(3, k), f(4, k), f(5, k), f(6, k), f(7, k))
#define vpermute _mm256_permutevar8x32_ps
#define vblend(a, b, bits) _mm256_blend_ps(a, b, (bits)&0xff)
#define vjoin(quads) _mm256_set_m128((quads)[1], (quads)[0])

LG_INLINE vfloat vswap_middle_pairs(vfloat a)
{
    return _mm256_castpd_ps(_mm256_permute4x64_pd(_mm256_castps_pd(a), _MM_SHUFFLE(3, 1, 2, 0)));
}

LG_INLINE void vunzip(vfloat low, vfloat high, vfloat *even, vfloat *odd)
{
    *even = vswap_middle_pairs(_mm256_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0)));
    *odd = vswap_middle_pairs(_mm256_shuffle_ps(low, high, _MM_SHUFFLE(3, 1, 3, 1)));
}

LG_INLINE void vzip(vfloat even, vfloat odd, vfloat *low, vfloat *high)
{
    const vfloat a = _mm256_unpacklo_ps(even, odd), b = _mm256_unpackhi_ps(even, odd);
    *low = _mm256_permute2f128_ps(a, b, 0x20);
    *high = _mm256_permute2f128_ps(a, b, 0x31);
}

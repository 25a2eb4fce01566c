#include "device/cpu.h"

#include "base/error.h"

lg_cpu_level lg_cpu_best_level(void)
{
#if LG_HAVE_X86
    /* These also check that the OS saves the registers. Every CPU with AVX2 has F16C. */
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return LG_CPU_C;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return LG_CPU_AVX512;
    return LG_CPU_AVX2;
#elif LG_HAVE_NEON
    return LG_CPU_NEON;
#else
    return LG_CPU_C;
#endif
}

const char *lg_cpu_level_name(lg_cpu_level level)
{
    switch (level) {
    case LG_CPU_C:
        return "c";
    case LG_CPU_AVX2:
        return "avx2";
    case LG_CPU_AVX512:
        return "avx512";
    case LG_CPU_NEON:
        return "neon";
    default:
        return NULL;
    }
}

lg_status lg_cpu_resolve(lg_cpu_level wanted, lg_cpu_level *level, lg_error *error)
{
    const lg_cpu_level best = lg_cpu_best_level();
    *level = wanted == LG_CPU_BEST ? best : wanted;
    if (!lg_cpu_level_name(*level))
        return lg_fail(error, LG_ERROR_ARGUMENT, "%d is not an lg_cpu_level", (int)wanted);
    if (*level != best && *level != LG_CPU_C && !(*level == LG_CPU_AVX2 && best == LG_CPU_AVX512))
        return lg_fail(error, LG_ERROR_UNAVAILABLE, "this processor lacks %s; its best level is %s",
                       lg_cpu_level_name(*level), lg_cpu_level_name(best));
    return LG_OK;
}

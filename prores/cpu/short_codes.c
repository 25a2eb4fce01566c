#include "cpu/short_codes.h"

static bool same_vlc(vlc a, vlc b)
{
    return a.rice_zeros == b.rice_zeros && a.rice_order == b.rice_order &&
           a.golomb_order == b.golomb_order;
}

static bool same_context(run_level a, run_level b)
{
    return same_vlc(run_vlc(a.run), run_vlc(b.run)) &&
           same_vlc(level_vlc(a.level), level_vlc(b.level));
}

static void find_contexts(short_codes *codes)
{
    int count = 0;
    for (int run = 0; run <= 15; run++) {
        for (int level = 1; level <= 9; level++) {
            const run_level pair = {run, level};
            int context = 0;
            while (context < count && !same_context(codes->examples[context], pair))
                context++;
            if (context == count)
                codes->examples[count++] = pair;
            codes->contexts[run][level] = (uint8_t)context;
        }
    }
}

void prores_fill_short_codes(short_codes *codes)
{
    find_contexts(codes);
    for (int context = 0; context < CONTEXTS; context++) {
        for (uint64_t bits = 0; bits < 1 << SHORT_CODE_BITS; bits++) {
            bit_reader in = {.window = bits << (64 - SHORT_CODE_BITS), .left = SHORT_CODE_BITS};
            run_level pair = codes->examples[context];
            short_code entry = {0};
            if (read_run_level(&in, &pair) && in.left >= 0)
                entry = (short_code){(uint8_t)(SHORT_CODE_BITS - in.left), (uint8_t)pair.run,
                                     (int8_t)pair.level, (uint8_t)context_after(codes, pair)};
            codes->entries[context][bits] = entry;
        }
    }
}

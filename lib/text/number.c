#include "text/number.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

enum {
    EXACT_POWERS = 15
};
static const double exact[EXACT_POWERS + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                               1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

typedef struct decimal {
    uint64_t digits;
    long exponent;
} decimal;

/* Word processors turn a hyphen into U+2212. */
static const char *scan_sign(const char *at, const char *end, bool *negative)
{
    const bool typeset = end - at > 2 && *at == '\xe2' && memcmp(at, "\xe2\x88\x92", 3) == 0;
    *negative = typeset || (at < end && *at == '-');
    return at + (typeset ? 3 : *negative || (at < end && *at == '+'));
}

/* Digits beyond the 18th cannot change a float. */
static inline const char *scan_digits(const char *at, const char *end, bool fraction, decimal *d)
{
    for (; at < end && lg_is_digit(*at); at++) {
        const bool fits = d->digits < UINT64_MAX / 16;
        if (fits)
            d->digits = d->digits * 10 + (uint64_t)(*at - '0');
        d->exponent += !fits - fraction;
    }
    return at;
}

static const char *scan_exponent(const char *at, const char *end, decimal *d)
{
    bool negative;
    const char *start = at = scan_sign(at, end, &negative);
    long power = 0;
    for (; at < end && lg_is_digit(*at); at++)
        power = power < 100000 ? power * 10 + (*at - '0') : power;
    d->exponent += negative ? -power : power;
    return at > start ? at : NULL;
}

static double value_of(decimal d)
{
    if (d.exponent <= 0 && d.exponent >= -EXACT_POWERS)
        return (double)d.digits / exact[-d.exponent];
    return d.digits ? (double)d.digits * pow(10, (double)d.exponent) : 0;
}

const char *lg_scan_number(const char *at, const char *end, bool decimal_comma, float *number,
                           bool *used_comma)
{
    bool negative;
    decimal d = {0, 0};
    const char *start = scan_sign(at, end, &negative);
    at = scan_digits(start, end, false, &d);
    if (at < end &&
        (*at == '.' || (*at == ',' && decimal_comma && end - at > 1 && lg_is_digit(at[1])))) {
        *used_comma |= *at == ',';
        start++;
        at = scan_digits(at + 1, end, true, &d);
    }
    if (at == start)
        return NULL;
    if (at < end && (*at == 'e' || *at == 'E'))
        at = scan_exponent(at + 1, end, &d);
    const double size = value_of(d);
    if (size > FLT_MAX)
        return NULL;
    *number = (float)(negative ? -size : size);
    return at;
}

static const char *skip_separators(const char *at, const char *end)
{
    while (at < end && (lg_is_space(*at) || *at == '(' || *at == ')' || *at == ','))
        at++;
    return at;
}

static bool scan_all(lg_span text, bool decimal_comma, int count, float *numbers)
{
    const char *at = skip_separators(text.at, text.end);
    for (int i = 0; i < count; i++) {
        const char *end = lg_scan_number(at, text.end, decimal_comma, &numbers[i], &(bool){false});
        if (!end)
            return false;
        at = skip_separators(end, text.end);
        if (at == end && at < text.end)
            return false;
    }
    return at == text.end;
}

bool lg_scan_numbers(lg_span text, int count, float *numbers)
{
    if (scan_all(text, true, count, numbers))
        return true;
    /* Between blanks, "1,5" is never two numbers, however many are missing. */
    const lg_span trimmed = lg_span_trim(text);
    return !memchr(trimmed.at, ' ', trimmed.end - trimmed.at) &&
           scan_all(text, false, count, numbers);
}

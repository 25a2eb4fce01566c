/* Decimal numbers. With strtof_l, a .cube of 65 nodes a side takes four times as long to read. */
#ifndef LG_TEXT_NUMBER_H
#define LG_TEXT_NUMBER_H

#include "text/span.h"

static inline bool lg_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Reads a finite number at `at`, and returns where it ends; NULL if there is none. With
 * `decimal_comma`, a comma before a digit may be the decimal mark, and sets *used_comma. */
const char *lg_scan_number(const char *at, const char *end, bool decimal_comma, float *number,
                           bool *used_comma);

/* Reads exactly `count` numbers, between blanks, brackets or commas. A comma is a decimal mark
 * instead if the count comes out right that way. */
bool lg_scan_numbers(lg_span text, int count, float *numbers);

#endif

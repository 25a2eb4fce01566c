#ifndef TESTS_PRORES_CASES_H
#define TESTS_PRORES_CASES_H

#include <stdlib.h>
#include <string.h>

#include "prores/ours.h"
#include "prores/peer.h"
#include "support/runner.h"

void add_damage_tests(Suite *suite);
void add_device_tests(Suite *suite);
void add_reading_tests(Suite *suite);
void add_writing_tests(Suite *suite);

/* Any that the profile can be written in, with every width of slice and partial macroblocks. */
prores_format random_format(prores_profile profile, rng *r);

/* On the test's target, in this format. The packet must be whole. */
frame decode_as(const prores_format *format, packet p);

void assert_same_format(const prores_format *a, const prores_format *b);
void assert_same_samples(const frame *a, const frame *b);

/* Our decoder must find libavcodec's format and alpha, and its colour within one code. */
void assert_decoders_agree(prores_profile profile, packet p);

/* A big-endian number in a packet. */
uint32_t field_at(const uint8_t *bytes, int length);
void set_field(uint8_t *bytes, int length, uint32_t value);

/* The offsets of a packet's first picture, and of one of that picture's slices. */
size_t picture_offset(packet p);
size_t slice_offset(packet p, int index);

#endif

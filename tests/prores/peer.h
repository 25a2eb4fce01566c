/* libavcodec's ProRes codecs, on one thread. These end the process if it fails or complains. */
#ifndef TESTS_PRORES_PEER_H
#define TESTS_PRORES_PEER_H

#include "prores/frame.h"

/* `encoder` is "prores_ks" or "prores_aw", `options` is like "alpha_bits=8:mbs_per_slice=2", and
 * the frame has 10 bits. */
packet peer_encode(const char *encoder, const char *options, prores_profile profile,
                   const frame *f);

/* The frame's format is what libavcodec finds in the packet. */
frame peer_decode(prores_profile profile, packet p);

#endif

/* Our codec on a target, one frame at a time, with every buffer exactly as long as it must be. */
#ifndef TESTS_PRORES_OURS_H
#define TESTS_PRORES_OURS_H

#include "prores/frame.h"
#include "support/target.h"

/* The portable kernels, which every other target must match. */
extern const target reference_target;

prores_device device_of(const target *t);

/* Host memory that the target reaches without waiting. */
void *shared_alloc(const target *t, size_t bytes);
void shared_free(const target *t, void *memory);

/* Waits for the target's stream. */
void target_wait(const target *t);

packet our_encode(const target *t, prores_profile profile, const frame *f);

/* Fills `f`, in its own format. Damage of either kind is a failure. */
lg_status our_decode(const target *t, packet p, frame *f, lg_error *error);

#endif

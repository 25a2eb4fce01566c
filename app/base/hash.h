/* Chained hashes. Ledgers store them, so each must give the same value in every release and on
 * every machine. A chain starts at 0. */
#ifndef APP_BASE_HASH_H
#define APP_BASE_HASH_H

#include <time.h>

#include "base/bytes.h"
#include "base/error.h"

/* Not part of a chain. */
uint64_t hash_of_name(const char *name);

void hash_bytes(uint64_t *chain, const void *data, size_t size);
void hash_text(uint64_t *chain, const char *text); /* accepts NULL */
#define hash_numbers(chain, ...) \
    hash_bytes(chain, (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}))

/* A regular file's content. Above 256 MiB, its size, its date and 64 MiB from all over it. */
bool hash_file(uint64_t *chain, const char *path, lg_error *error);

/* The same for a file that is in memory already. */
void hash_loaded_file(uint64_t *chain, span content, time_t modified);

#endif

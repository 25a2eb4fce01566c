/* Image file directories: the lists of tags in TIFF files and EXIF blocks. Every read is checked
 * against the bounds of the file. */
#ifndef APP_BASE_IFD_H
#define APP_BASE_IFD_H

#include "base/bytes.h"

enum {
    IFD_BYTE = 1,
    IFD_ASCII = 2,
    IFD_SHORT = 3,
    IFD_LONG = 4,
    IFD_RATIONAL = 5,
    IFD_UNDEFINED = 7,
    IFD_POINTER = 13,
    IFD_HEADER_BYTES = 8,
    IFD_MOST_ENTRIES = 4096 /* as in libtiff */
};

/* A directory that is missing, damaged or oversized has no entries. */
typedef struct ifd {
    span file; /* offsets count from its start */
    bool big_endian, big_tiff, is_damaged, is_oversized;
    int count;
    uint64_t offset;
} ifd;

typedef struct ifd_entry {
    unsigned tag, type;
    span value; /* in the file's byte order; NULL data if it is missing or damaged */
} ifd_entry;

ifd ifd_first(span file);
ifd ifd_at(const ifd *same_file, uint64_t offset);
ifd ifd_next(const ifd *d);
ifd ifd_child(const ifd *d, unsigned tag);

/* The offset of entry `index`. The link to the next directory is at index d->count. */
uint64_t ifd_entry_offset(const ifd *d, int index);
ifd_entry ifd_get(const ifd *d, int index);
ifd_entry ifd_find(const ifd *d, unsigned tag);
size_t ifd_entry_count(ifd_entry e); /* of its values */

/* One value of an integer or a rational tag, the first if there is no index; or 0. */
uint64_t ifd_integer(const ifd *d, unsigned tag);
uint64_t ifd_integer_at(const ifd *d, unsigned tag, int index);
double ifd_ratio(const ifd *d, unsigned tag, int index);

typedef struct ifd_builder {
    bool big_endian;
    int count;
    ifd_entry
        entries[IFD_MOST_ENTRIES + 1]; /* sorted, with borrowed values; one more shows an excess */
} ifd_builder;

/* False if the tag is there already, the value is empty or the builder is full. */
bool ifd_builder_add(ifd_builder *builder, ifd_entry entry);

/* Appends the values, then the directory, to `out`, whose first byte is at the even offset `base`
 * of a classic TIFF. Returns the directory's offset. */
uint64_t ifd_builder_write(const ifd_builder *builder, buffer *out, uint64_t base);

#endif

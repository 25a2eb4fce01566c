/* Lines of a folder run's ledger. One that is accepted is exactly what would have been written. */
#include <stdlib.h>

#include "batch/record.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const span line = {data, size};
    record r;
    char written[RECORD_BYTES + 1];
    if (record_parse(line, &r)) {
        record_format(&r, written);
        if (!span_equals(span_of_text(written), span_from(line, size - RECORD_BYTES)))
            abort();
    }
    return 0;
}

/* A correction's ten numbers as text. */
#include <string.h>

#include "base/error.h"
#include "cdl/list.h"
#include "text/number.h"

const char *lg_cdl_fault(const lg_cdl *cdl)
{
    for (int c = 0; c < 3; c++) {
        if (cdl->slope[c] < 0)
            return "a CDL's slope cannot be negative";
        if (cdl->power[c] <= 0)
            return "a CDL's power must be above 0";
    }
    return cdl->saturation < 0 ? "a CDL's saturation cannot be negative" : NULL;
}

static void set_sop(lg_cdl *cdl, const float numbers[9])
{
    memcpy(cdl->slope, numbers, sizeof cdl->slope);
    memcpy(cdl->offset, numbers + 3, sizeof cdl->offset);
    memcpy(cdl->power, numbers + 6, sizeof cdl->power);
}

static lg_status check(const lg_text *text, const lg_cdl *cdl)
{
    const char *fault = lg_cdl_fault(cdl);
    return fault ? lg_text_fail(text, LG_ERROR_DATA, "%s", fault) : LG_OK;
}

lg_status lg_cdl_read_sop(const lg_text *text, lg_span value, lg_cdl *cdl)
{
    float numbers[9];
    if (!lg_scan_numbers(value, 9, numbers))
        return lg_text_fail(text, LG_ERROR_DATA, "ASC_SOP must be nine numbers, not \"%s\"",
                            lg_span_excerpt(value).text);
    set_sop(cdl, numbers);
    return check(text, cdl);
}

lg_status lg_cdl_read_saturation(const lg_text *text, lg_span value, lg_cdl *cdl)
{
    if (!lg_scan_numbers(value, 1, &cdl->saturation))
        return lg_text_fail(text, LG_ERROR_DATA, "ASC_SAT must be one number, not \"%s\"",
                            lg_span_excerpt(value).text);
    return check(text, cdl);
}

lg_status lg_cdl_parse(const char *text, lg_cdl *cdl, lg_error *error)
{
    LG_REQUIRE(text, error);
    LG_REQUIRE(cdl, error);
    float numbers[10];
    if (!lg_scan_numbers(lg_span_of(text), 10, numbers))
        return lg_fail(error, LG_ERROR_DATA,
                       "\"%s\" is no CDL, which is ten numbers: three slopes, three offsets, three "
                       "powers and a saturation",
                       lg_span_excerpt(lg_span_of(text)).text);
    lg_cdl read = {.saturation = numbers[9]};
    set_sop(&read, numbers);
    if (lg_cdl_fault(&read))
        return lg_fail(error, LG_ERROR_DATA, "%s", lg_cdl_fault(&read));
    *cdl = read;
    return LG_OK;
}

/* The readers of files of corrections, and the list that they fill. */
#ifndef LG_CDL_LIST_H
#define LG_CDL_LIST_H

#include <lutgrade/cdl.h>

#include "text/xml.h"

struct lg_cdl_list {
    lg_cdl_entry *entries; /* each owns one allocation, at its name */
    int count, capacity;
    bool has_bare_clips; /* it also names clips that have no correction */
    lg_look_notes notes;
};

#define LG_CDL_IDENTITY ((lg_cdl){{1, 1, 1}, {0, 0, 0}, {1, 1, 1}, 1})

/* Failures go to the text's error. */
bool lg_text_is_ale(lg_text text);
bool lg_text_is_edl(lg_text text);
lg_status lg_ale_read(lg_text *text, lg_cdl_list *list);
lg_status lg_edl_read(lg_text *text, lg_cdl_list *list);
lg_status lg_cdl_xml_read(lg_text *text, const lg_element *root, lg_cdl_list *list);

/* Reads XML from `root`, or an ALE or an EDL if that is NULL. */
lg_status lg_cdl_list_read(lg_text *text, const lg_element *root, lg_cdl_list **list);

lg_status lg_cdl_list_add(lg_cdl_list *list, const lg_text *text, lg_span name, lg_span reel,
                          const lg_cdl *cdl);

/* Read the values of an ALE's or an EDL's ASC_SOP and ASC_SAT. */
lg_status lg_cdl_read_sop(const lg_text *text, lg_span value, lg_cdl *cdl);
lg_status lg_cdl_read_saturation(const lg_text *text, lg_span value, lg_cdl *cdl);

/* Reads the SOPNode and SatNode within `element`. Either may be absent. */
lg_status lg_cdl_read_element(lg_text *text, const lg_element *element, lg_cdl *cdl);

/* What is wrong with the values, or NULL. */
const char *lg_cdl_fault(const lg_cdl *cdl);

#endif

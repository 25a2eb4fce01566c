#ifndef LG_CLF_WRITE_H
#define LG_CLF_WRITE_H

#include "look/stages.h"
#include "text/writer.h"

/* Whether CLF has nodes that do what stage `s` does. */
bool lg_clf_has_nodes(const lg_stage_list *list, int s);

/* Writes them, and returns how many they are. */
int lg_clf_write_nodes(lg_writer *w, const lg_stage_list *list, int s);

#endif

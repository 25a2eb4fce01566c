#include "lut/folder.h"

#include <errno.h>
#include <fts.h>

#include <stdlib.h>
#include <string.h>

#include "cli/report.h"
#include "lut/load.h"

/* "look 2" comes before "look 10". */
static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static bool visit(picture_list *list, FTS *walk, FTSENT *entry, int limit, lg_error *error)
{
    if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
        fts_set(walk, entry, FTS_SKIP);
        return true;
    }
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
        return fail(error, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
    if (entry->fts_level == 0 && entry->fts_info != FTS_D && entry->fts_info != FTS_DP)
        return fail(error, "%s is not a folder", entry->fts_path);
    if (entry->fts_info != FTS_F ||
        !(has_lut_extension(entry->fts_name) || is_lut_picture(entry->fts_path)))
        return true;
    if (list->count == limit)
        return fail(error, "more than %d LUTs; name a folder with fewer", limit);
    list->paths[list->count] = strdup(entry->fts_path);
    return list->paths[list->count++] || fail(error, "out of memory");
}

bool list_luts(picture_list *list, const char *folder, int limit, lg_error *error)
{
    const size_t length = strlen(folder);
    *list = (picture_list){.paths = calloc(limit, sizeof *list->paths),
                           .prefix = length + (folder[length - 1] != '/')};
    FTS *walk =
        list->paths ? fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, compare_names) : NULL;
    bool ok = walk || fail(error, "%s: %s", folder, strerror(errno));
    for (FTSENT *entry; ok && (entry = fts_read(walk));)
        ok = visit(list, walk, entry, limit, error);
    if (walk)
        fts_close(walk);
    ok = ok && (list->count ||
                fail(error, "%s holds no .cube, .3dl, .csp, .spi1d, .spi3d or Hald file", folder));
    if (!ok)
        picture_list_free(list);
    return ok;
}

#include "draw/short_names.h"

#include <string.h>

#include <glib.h>

#include "base/path.h"

enum {
    SHORTEST_INNER_CUT = 8 /* bytes. Less is not worth its ellipsis */
};

typedef struct word {
    const char *text;  /* with the spaces and punctuation that follow it */
    int length, bytes; /* without them, and with them */
    int names;         /* how many have it */
    bool tells_apart;  /* another name is the same up to here */
    enum {
        SHOWN,
        CUT_FROM_ALL,
        CUT_TO_FIT
    } state;
} word;

typedef struct name {
    char *text;
    word *words;
    int count;
} name;

/* A plus, the minus of " -1" and an opening bracket belong to the word that they touch. */
static bool is_in_word(const char *at, bool follows_word)
{
    const gunichar c = g_utf8_get_char(at);
    return g_unichar_isalnum(c) || g_unichar_ismark(c) || c == '+' || c == '(' || c == '[' ||
           (c == '-' && !follows_word && g_ascii_isdigit(at[1]));
}

/* As within "TealOrange" but not "LogC", and at each character of a script that has no spaces. */
static bool breaks_word(gunichar before, const char *at)
{
    const gunichar c = g_utf8_get_char(at), after = g_utf8_get_char(g_utf8_next_char(at));
    return (!g_unichar_ismark(c) && (g_unichar_iswide(before) || g_unichar_iswide(c))) ||
           (g_unichar_islower(before) && g_unichar_isupper(c) && g_unichar_islower(after));
}

static name split_name(const char *path, bool keeps_extension)
{
    char *valid = g_utf8_make_valid(path, keeps_extension ? -1 : extension_of(path) - path);
    name n = {g_utf8_normalize(valid, -1, G_NORMALIZE_NFC), .count = 0};
    g_free(valid);
    n.words = g_new0(word, strlen(n.text) + 1);
    gunichar before = 0; /* the character before, if that was in a word */
    for (const char *at = n.text; *at; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        const bool in_word = is_in_word(at, before);
        if (!n.count || (in_word && (!before || breaks_word(before, at))))
            n.words[n.count++].text = at;
        word *last = &n.words[n.count - 1];
        last->bytes = (int)(g_utf8_next_char(at) - last->text);
        last->length = in_word ? last->bytes : last->length;
        before = in_word ? c : 0;
    }
    return n;
}

static bool words_match(const word *a, const word *b)
{
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

static guint hash_word(const void *w)
{
    guint hash = 0;
    for (int i = 0; i < ((const word *)w)->length; i++)
        hash = 33 * hash + (guchar)((const word *)w)->text[i];
    return hash;
}

static gboolean compare_words(const void *a, const void *b)
{
    return words_match(a, b);
}

static void count_names_with_each_word(name *names, int count)
{
    GHashTable *firsts = g_hash_table_new(hash_word, compare_words),
               *in_name = g_hash_table_new(hash_word, compare_words);
    for (name *n = names; n < names + count; n++) {
        g_hash_table_remove_all(in_name);
        for (word *w = n->words; w < n->words + n->count; w++) {
            if (!g_hash_table_contains(firsts, w))
                g_hash_table_add(firsts, w);
            ((word *)g_hash_table_lookup(firsts, w))->names += g_hash_table_add(in_name, w);
        }
    }
    for (name *n = names; n < names + count; n++)
        for (word *w = n->words; w < n->words + n->count; w++)
            w->names = ((const word *)g_hash_table_lookup(firsts, w))->names;
    g_hash_table_destroy(firsts);
    g_hash_table_destroy(in_name);
}

/* Two names part at the earliest word at which any neighbours between them do. */
static void find_partings(name *names, int count)
{
    for (int gap = 1; gap < count; gap++) {
        const name *a = &names[gap - 1], *b = &names[gap];
        int alike = 0;
        while (alike < MIN(a->count, b->count) && words_match(&a->words[alike], &b->words[alike]))
            alike++;
        for (int step = -1; step <= 1; step += 2) {
            const int nearest = step < 0 ? gap - 1 : gap;
            for (int i = nearest; i >= 0 && i < count; i += step) {
                name *n = &names[i];
                bool begins_alike = n->count >= alike;
                for (int k = 0; begins_alike && k < alike; k++)
                    begins_alike = words_match(&n->words[k], &a->words[k]);
                if (!begins_alike || !n->count)
                    break;
                word *parting = &n->words[MIN(alike, n->count - 1)];
                if (parting->tells_apart && i != nearest)
                    break; /* and so have those beyond it */
                parting->tells_apart = true;
            }
        }
    }
}

static void cut_what_all_share(name *n, int names)
{
    for (int start = 0, end; start < n->count; start = end + 1) {
        int bytes = 0;
        for (end = start;
             end < n->count && n->words[end].names == names && !n->words[end].tells_apart; end++)
            bytes += n->words[end].bytes;
        const bool is_worth_it = start == 0 || end == n->count || bytes >= SHORTEST_INNER_CUT;
        for (int i = start; is_worth_it && i < end; i++)
            n->words[i].state = CUT_FROM_ALL;
    }
}

/* The last of the commonest, since a name tends to begin with what matters. */
static bool cut_commonest_word(name *n)
{
    word *commonest = NULL;
    for (word *w = n->words; w < n->words + n->count; w++)
        if (w->state == SHOWN && !w->tells_apart && (!commonest || w->names >= commonest->names))
            commonest = w;
    if (commonest)
        commonest->state = CUT_TO_FIT;
    return commonest != NULL;
}

/* The words that are shown, or else those that were cut from all. */
static char *join_words(const name *n, bool shown)
{
    GString *text = g_string_new("");
    bool has_gap = false, needs_ellipsis = false;
    for (const word *w = n->words, *end = w + n->count; w < end; w++) {
        if (w->state != (shown ? SHOWN : CUT_FROM_ALL)) {
            has_gap = true;
            needs_ellipsis |= !shown || w->state == CUT_TO_FIT;
            continue;
        }
        const bool is_before_gap = w + 1 < end && w[1].state != w->state;
        const bool closes_bracket = strchr(")]", w->text[w->length]) && w->length < w->bytes;
        g_string_append(text, has_gap && text->len ? " … " : needs_ellipsis ? "… " : "");
        g_string_append_len(text, w->text, is_before_gap ? w->length + closes_bracket : w->bytes);
        has_gap = needs_ellipsis = false;
    }
    g_string_append(text, needs_ellipsis && text->len ? " …" : "");
    return g_string_free(text, false);
}

short_names shorten_names(const char *const *paths, int count, int most_lines,
                          line_counter *count_lines, void *context)
{
    bool extensions_differ = false, any_is_long = false;
    for (int i = 1; i < count; i++)
        extensions_differ |= strcasecmp(extension_of(paths[i]), extension_of(paths[0])) != 0;
    name *names = g_new0(name, count);
    for (int i = 0; i < count; i++) {
        names[i] = split_name(paths[i], extensions_differ);
        any_is_long = any_is_long || count_lines(context, names[i].text) > 1;
    }
    count_names_with_each_word(names, count);
    find_partings(names, count);

    short_names result = {g_new0(char *, count + 1), NULL};
    for (int i = 0; i < count; i++) {
        if (any_is_long && count > 1)
            cut_what_all_share(&names[i], count);
        do {
            g_free(result.labels[i]);
            result.labels[i] = join_words(&names[i], true);
        } while (count_lines(context, result.labels[i]) > most_lines &&
                 cut_commonest_word(&names[i]));
    }
    result.shared = count > 0 ? join_words(names, false) : g_strdup("");
    for (int i = 0; i < count; i++) {
        g_free(names[i].text);
        g_free(names[i].words);
    }
    g_free(names);
    return result;
}

void short_names_free(short_names *s)
{
    g_strfreev(s->labels);
    g_free(s->shared);
}

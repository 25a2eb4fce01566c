#include "look/settings.h"

#include <fnmatch.h>

bool look_has_model(const look_settings *settings)
{
    for (int i = 0; i < settings->list.count; i++)
        if (settings->list.steps[i].kind == STEP_MODEL)
            return true;
    return false;
}

bool space_rule_matches(const space_rule *rule, const char *path, const char *name)
{
    return !*rule->glob || (name && (fnmatch(rule->glob, name, FNM_CASEFOLD) == 0 ||
                                     fnmatch(rule->glob, path, FNM_CASEFOLD) == 0));
}

const space_rule *space_rule_for(const space_rules *rules, const char *path, const char *name)
{
    const space_rule *best = NULL;
    for (const space_rule *rule = rules->rules; rule < rules->rules + rules->count; rule++)
        if (space_rule_matches(rule, path, name) && (*rule->glob || !best || !*best->glob))
            best = rule;
    return best;
}

bool look_names_output_space(const look_settings *settings)
{
    bool named = settings->out_color;
    for (int i = 0; i < settings->list.count; i++)
        named |= settings->list.steps[i].kind == STEP_CONVERT;
    return named;
}

/* Writes a look as a ProcessList, sampling what CLF has no node for. */
#include "clf/write.h"

#include "base/error.h"
#include "color/stage.h"
#include "resample/resample.h"
#include "text/notes.h"

/* Appends stages for which CLF has nodes. Resampling a 3D table gives uneven curves, which are
 * resampled in their turn. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static lg_status add_writable(lg_sequence *nodes, const lg_stage_list *list, lg_error *error)
{
    lg_status status = LG_OK;
    for (int s = 0; status == LG_OK && s < list->count; s++) {
        lg_sequence sampled = {0};
        if (lg_clf_has_nodes(list, s)) {
            status = lg_sequence_add_stage(nodes, list, s, error);
            continue;
        }
        status = lg_sequence_add_resampled_stages(&sampled, list, s, 1, error);
        if (status == LG_OK)
            status = add_writable(nodes, &sampled.list, error);
        lg_sequence_free(&sampled);
    }
    return status;
}

static bool has_stage(const lg_sequence *sequence, lg_stage_type type)
{
    for (int s = 0; s < sequence->list.count; s++)
        if (sequence->list.stages[s].type == type)
            return true;
    return false;
}

/* These mix channels in a way that no node does. */
static bool needs_3d_table(const lg_stage *stage)
{
    return stage->type == LG_STAGE_OOTF || stage->type == LG_STAGE_RENDER ||
           stage->type == LG_STAGE_TONE_MAP || stage->type == LG_STAGE_CARRY ||
           stage->type == LG_STAGE_RESTORE;
}

/* How many of a step's first stages go into one 3D table. Linear light suits a table badly, so it
 * takes in the curves on either side. A later matrix stays a node: its negative values would meet
 * the steep toe of a log curve inside the table. */
static int count_sampled(const lg_stage_list *list)
{
    int count = list->count;
    while (count && !needs_3d_table(&list->stages[count - 1]))
        count--;
    while (count && count < list->count && !lg_stage_mixes_channels(&list->stages[count]))
        count++;
    return count;
}

/* In the display's primaries a rendering is nearly a curve on each channel, which a table follows
 * far better than it does the matrix before. */
static int count_before_rendering(const lg_stage_list *list)
{
    int count = 0;
    while (count < list->count && !needs_3d_table(&list->stages[count]))
        count++;
    return count < list->count && list->stages[count].type == LG_STAGE_RENDER ? count : 0;
}

static lg_status add_step(lg_sequence *sequence, const lg_stage_list *list, lg_error *error)
{
    const int sampled = count_sampled(list), first = count_before_rendering(list);
    for (int s = 0; s < first; s++)
        LG_TRY(lg_sequence_add_stage(sequence, list, s, error));
    if (sampled)
        LG_TRY(lg_sequence_add_resampled_stages(sequence, list, first, sampled - first, error));
    for (int s = sampled; s < list->count; s++)
        LG_TRY(lg_sequence_add_stage(sequence, list, s, error));
    return LG_OK;
}

/* Appends step *step, and moves *step past it. Steps that carry colours round others go together.
 */
static lg_status add_steps(lg_sequence *sequence, const lg_look *look, int *step, lg_error *error)
{
    const int first = *step;
    lg_sequence stages = {0};
    lg_status status;
    do
        status = lg_sequence_add_step(&stages, &look->steps[(*step)++], error);
    while (status == LG_OK && *step < look->step_count && has_stage(&stages, LG_STAGE_CARRY) &&
           !has_stage(&stages, LG_STAGE_RESTORE));
    const lg_look together = lg_look_view(look, first, *step - first);
    if (status == LG_OK)
        status = together.step_count == 1 && together.steps->strength == 1
                     ? add_step(sequence, &stages.list, error)
                     : lg_sequence_add_resampled(sequence, &together, error);
    lg_sequence_free(&stages);
    return status;
}

static lg_status gather_nodes(const lg_look *look, lg_sequence *nodes, lg_error *error)
{
    for (int step = 0; step < look->step_count;) {
        lg_sequence stages = {0};
        lg_status status = add_steps(&stages, look, &step, error);
        if (status == LG_OK)
            status = add_writable(nodes, &stages.list, error);
        lg_sequence_free(&stages);
        LG_TRY(status);
    }
    return nodes->list.count ? LG_OK : lg_sequence_add_formula(nodes, lg_scale_stage(1, 0), error);
}

/* Each line becomes an element or an attribute of its own. */
static void put_text(lg_writer *w, const char *before, const char *text, const char *after)
{
    while (*text) {
        lg_put(w, "%s", before);
        for (; *text && *text != '\n'; text++) {
            const char *entity = *text == '&'   ? "&amp;"
                                 : *text == '<' ? "&lt;"
                                 : *text == '>' ? "&gt;"
                                 : *text == '"' ? "&quot;"
                                                : NULL;
            lg_put(w, "%s", entity ? entity : (char[]){*text, '\0'});
        }
        lg_put(w, "%s", after);
        text += *text == '\n';
    }
}

static lg_status write_list(lg_writer *w, const lg_stage_list *nodes, const lg_look_notes *notes,
                            lg_error *error)
{
    lg_put(w, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
              "<ProcessList xmlns=\"urn:AMPAS:CLF:v3.0\" compCLFversion=\"3.0\"");
    put_text(w, " id=\"", notes->title[0] ? notes->title : "look", "\"");
    put_text(w, " name=\"", notes->title, "\"");
    lg_put(w, ">\n");
    put_text(w, "  <Description>", notes->comments, "</Description>\n");
    put_text(w, "  <InputDescriptor>", notes->input_space, "</InputDescriptor>\n");
    put_text(w, "  <OutputDescriptor>", notes->output_space, "</OutputDescriptor>\n");
    for (int s = 0, count = 0; s < nodes->count; s++) {
        count += lg_clf_write_nodes(w, nodes, s);
        if (count > LG_MAX_CLF_NODES)
            return lg_fail(error, LG_ERROR_LIMIT, "a CLF may have at most %d nodes",
                           LG_MAX_CLF_NODES);
    }
    lg_put(w, "</ProcessList>\n");
    return lg_writer_finish(w, error);
}

lg_status lg_look_write_clf(const lg_look *look, const lg_look_notes *notes,
                            lg_write_function *write, void *opaque, lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_REQUIRE(write, error);
    if (lg_look_has_model(look))
        return lg_fail(error, LG_ERROR_ARGUMENT,
                       "a CLF cannot hold a model; freeze it for one picture first");
    lg_look_notes ours;
    LG_TRY(lg_notes_import(&ours, notes, error));
    lg_sequence nodes = {0};
    lg_writer w = {write, opaque, .failed = false};
    lg_status status = gather_nodes(look, &nodes, error);
    if (status == LG_OK)
        status = write_list(&w, &nodes.list, &ours, error);
    lg_sequence_free(&nodes);
    return status;
}

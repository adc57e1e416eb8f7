#include "take/rehearsal.h"

#include "take/budget.h"
#include "take/commands.h"

#include <math.h>
#include <string.h>

static void rehearse_command(take_loader *loader, take_character *character, const take_command *command) {
    take_run run;
    sinew_mirror_place place = {loader->list, command->json};
    character->reporter = sinew_mirror_reporter(&place);
    const sinew_status status = take_run_command(character, command, &run);
    character->reporter = (sinew_reporter){0};
    const bool unknown_clip = status != SINEW_OK && run.blame && strcmp(run.blame, "clip") == 0;
    if (!unknown_clip || !loader->clips_incomplete)
        sinew_form_check(&loader->form, take_run_place(&run), status, &run.error);
    if (unknown_clip && take_command_is(command, "assignAnimation"))
        sinew_layer_assign(run.animator, run.layer, command->state, NULL, NULL, NULL);
}

/* The edits from this command on that meet a graph at least as large as it does. */
static int edits_until_removal(const take_file *take, int first) {
    int count = 0;
    for (int i = first; i < take->command_count; i++) {
        count += take_is_edit(&take->commands[i]);
        if (take_command_is(&take->commands[i], "removeLayer"))
            break;
    }
    return count;
}

void take_rehearse(take_loader *loader) {
    take_file *take = loader->take;
    take_character character;
    sinew_error error;
    if (!sinew_form_check(&loader->form, NULL, take_character_create(take, &character, &error), &error))
        return;
    const double last_due = fmax(0, take_frame_count(take) - 2) / take->fps + TAKE_TOLERANCE;
    bool warned = loader->options.duration > 0;
    int edits_left = 0;
    for (int i = 0; i < take->command_count && !loader->form.stopped; i++) {
        const take_command *command = &take->commands[i];
        if (take_is_edit(command) && !edits_left)
            edits_left = edits_until_removal(take, i);
        if (take_is_edit(command) && !take_afford_edit(loader, character.animator, edits_left--, command->json))
            break;
        /* Between two times the layers leave START, as they will when it plays. */
        if (command->at > (i ? command[-1].at : 0))
            sinew_animator_advance(character.animator, 0, NULL);
        rehearse_command(loader, &character, command);
        if (command->at > last_due && !warned) {
            sinew_form_report(&loader->form, sinew_json_get(command->json, "at"), SINEW_OK,
                              "the take ends before this command and any later ones run; raise \"duration\"");
            warned = true;
        }
    }
    take->final_graph = sinew_graph_retain(sinew_animator_graph(character.animator));
    take_character_free(&character);
}

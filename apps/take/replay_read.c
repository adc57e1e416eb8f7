#include "take/replay_read.h"

#include "take/constraints.h"

#include "take/replay.h"

#include <string.h>

static bool is_update(const take_command *command) {
    return command->verb->run == take_rehearse_update;
}

/* A frame goes on to its last pose, unless its events are wiped out before that. */
static take_step step_at(const take_file *take, int update, double time) {
    const bool poses = take_command_is(&take->commands[update], "update");
    take_step step = {update, update + 1, time + take->commands[update].time, poses, poses};
    for (int i = update + 1; i < take->command_count; i++) {
        const take_command *command = &take->commands[i];
        if (is_update(command) || take_command_is(command, "restore") || take_command_is(command, "reset"))
            break;
        if (command->verb->run == take_rehearse_evaluate) {
            step.end = i + 1;
            step.shown = !command->local;
        }
    }
    return step;
}

static void check_timing(take_loader *loader, const sinew_json *json) {
    const take_command *last = &loader->take->commands[loader->take->command_count - 1];
    const sinew_json *own = sinew_json_get(json, sinew_json_get(json, "fps") ? "fps" : "duration");
    if (last->at > 0)
        sinew_form_report(&loader->form, sinew_json_get(last->json, "at"), SINEW_ERROR_DATA,
                          "a script with updates of its own runs in the order written, so it has no \"at\"");
    if (own || loader->options.fps > 0 || loader->options.duration > 0)
        sinew_form_report(&loader->form, own, SINEW_OK,
                          "the fps and the duration do nothing here: the script's own updates are the frames");
}

void take_read_steps(take_loader *loader, const sinew_json *json) {
    take_file *take = loader->take;
    int count = 0;
    for (int i = 0; i < take->command_count; i++)
        count += is_update(&take->commands[i]);
    take_step *steps = count ? take_allocate(loader, count, sizeof *steps) : NULL;
    if (!steps)
        return;
    check_timing(loader, json);
    double time = 0;
    for (int i = 0; i < take->command_count; i++) {
        if (is_update(&take->commands[i])) {
            steps[take->step_count] = step_at(take, i, time);
            time = steps[take->step_count++].time;
        }
    }
    take->steps = steps;
    take->snapshot_count++;
    /* The duration times the rate gives the last frame, as in any take. */
    const bool timed = count > 1 && count - 1 <= time * TAKE_MAX_FPS;
    take->fps = timed ? (count - 1) / time : 60;
    take->duration = timed ? time : (count - 1) / take->fps;
}

bool take_read_bytes(take_loader *loader, take_command *command) {
    static const char digits[] = "0123456789abcdef";
    const char *text = command->bytes_text;
    const size_t length = strlen(text);
    if (length % 2 || strspn(text, digits) != length) {
        sinew_form_report(&loader->form, sinew_json_get(command->json, "bytes"), SINEW_ERROR_DATA,
                          "\"bytes\" must be pairs of the digits 0 to 9 and a to f");
        return false;
    }
    unsigned char *bytes = take_allocate(loader, (int)(length / 2), 1);
    for (size_t i = 0; bytes && i < length; i++)
        bytes[i / 2] = (unsigned char)(bytes[i / 2] << 4 | (strchr(digits, text[i]) - digits));
    command->bytes = bytes;
    command->byte_count = length / 2;
    return bytes != NULL;
}

bool take_read_definition(take_loader *loader, take_command *command) {
    sinew_constraint_desc *desc = take_allocate(loader, 1, sizeof *desc);
    command->definition = desc;
    return desc && take_read_constraint(loader, command->definition_json, desc);
}

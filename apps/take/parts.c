#include "take/parts.h"

#include "take/error.h"

#include <stdlib.h>

enum {
    MOST_STEPS = 200000000 /* from a part to a node's parent, for all of a take's lists */
};

static bool flag_parts(take_loader *loader, const sinew_json *path, bool *parts) {
    sinew_form *form = &loader->form;
    if (!sinew_form_value(form, path, &(sinew_field){"a node", .types = SINEW_FIELD_TYPE(STRING)}) || !loader->rig)
        return false;
    sinew_error error;
    const int top = sinew_rig_find_node(loader->rig, sinew_json_string(path), &error);
    if (top < 0)
        return sinew_form_check(form, path, error.status, &error);
    bool any = false;
    for (int part = 0; part < sinew_model_part_count(loader->model); part++) {
        int node = sinew_model_part(loader->model, part)->node;
        for (loader->part_steps++; node >= 0 && node != top; loader->part_steps++)
            node = sinew_rig_node(loader->rig, node)->parent;
        parts[part] |= node == top;
        any |= node == top;
        if (loader->part_steps > MOST_STEPS) {
            sinew_form_report(form, path, SINEW_ERROR_LIMIT,
                              "the take hides and shows too many nodes for a model of this size");
            form->stopped = true;
            return false;
        }
    }
    if (!any)
        sinew_form_report(form, path, SINEW_OK,
                          "no mesh is on or below \"%.200s\", so there is nothing to hide or show; `sinew info` lists "
                          "the meshes' nodes",
                          sinew_json_string(path));
    return true;
}

const bool *take_read_parts(take_loader *loader, const sinew_json *nodes) {
    const int count = sinew_json_string(nodes) ? 1 : sinew_json_count(nodes);
    bool *parts = nodes ? take_allocate(loader, sinew_model_part_count(loader->model), sizeof *parts) : NULL;
    bool valid = parts != NULL;
    for (int i = 0; parts && i < count && !loader->form.stopped; i++)
        valid &= flag_parts(loader, sinew_json_string(nodes) ? nodes : sinew_json_at(nodes, i), parts);
    return valid ? parts : NULL;
}

static sinew_status set_hidden(take_run *run, bool hidden) {
    take_character *character = run->character;
    const int count = sinew_model_part_count(character->take->items[0].model);
    if (!character->hidden)
        character->hidden = calloc((size_t)count + 1, sizeof *character->hidden);
    if (!character->hidden)
        return take_fail_memory(&run->error);
    for (int part = 0; part < count; part++)
        if (run->command->parts[part])
            character->hidden[part] = hidden;
    return SINEW_OK;
}

sinew_status take_hide(take_run *run) {
    return set_hidden(run, true);
}

sinew_status take_show(take_run *run) {
    return set_hidden(run, false);
}

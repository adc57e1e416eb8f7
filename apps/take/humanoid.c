#include "take/humanoid.h"

#include <sinew/humanoid_io.h>

static sinew_rig *read_and_close(take_loader *loader, take_nested *nested, const sinew_rig *rig) {
    sinew_humanoid map;
    sinew_rig *corrected = NULL;
    sinew_error error;
    if (sinew_form_humanoid(nested->form, nested->json, rig, &map) && rig)
        sinew_form_check(nested->form, NULL, sinew_rig_with_humanoid(rig, &map, &corrected, &error), &error);
    take_nested_close(loader, nested);
    return corrected;
}

sinew_rig *take_read_humanoid(take_loader *loader, const sinew_json *value, const sinew_rig *rig) {
    take_nested nested;
    if (!value)
        return sinew_rig_retain(rig);
    return take_nested_open(loader, value, TAKE_ROLE_OTHER, &nested) ? read_and_close(loader, &nested, rig) : NULL;
}

sinew_rig *take_load_humanoid(take_loader *loader, const char *path, const sinew_rig *rig) {
    take_nested nested;
    if (!path)
        return sinew_rig_retain(rig);
    path = take_copy_text(loader, path);
    take_add_source(loader, path, TAKE_ROLE_OTHER);
    return take_nested_open_file(loader, path, NULL, &nested) ? read_and_close(loader, &nested, rig) : NULL;
}

void take_correct_character(take_loader *loader, const sinew_json *value) {
    const char *path = loader->options.humanoid;
    if (!path && !value)
        return;
    sinew_rig *rig =
        path ? take_load_humanoid(loader, path, loader->rig) : take_read_humanoid(loader, value, loader->rig);
    sinew_model *model = NULL;
    sinew_error error;
    if (rig)
        sinew_form_check(&loader->form, value,
                         sinew_model_with_humanoid(loader->model, sinew_rig_humanoid(rig), &model, &error), &error);
    sinew_rig_release(rig);
    if (!model)
        return;
    sinew_model_release(loader->model);
    loader->model = loader->take->items[0].model = model;
    loader->rig = sinew_model_rig(model);
}

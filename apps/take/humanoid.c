#include "take/humanoid.h"

static sinew_rig *read_humanoid(take_loader *loader, const sinew_json *value, const sinew_rig *rig) {
    sinew_nested_form nested;
    return take_nested_open(loader, value, TAKE_ROLE_OTHER, &nested)
               ? sinew_form_correct_rig(&loader->form, &nested, rig)
               : NULL;
}

sinew_rig *take_load_humanoid(take_loader *loader, const char *path, const sinew_rig *rig) {
    sinew_nested_form nested;
    if (!path)
        return sinew_rig_retain(rig);
    path = take_copy_text(loader, path);
    take_add_source(loader, path, TAKE_ROLE_OTHER);
    return sinew_form_open(&loader->form, &loader->files, path, NULL, &nested)
               ? sinew_form_correct_rig(&loader->form, &nested, rig)
               : NULL;
}

void take_correct_character(take_loader *loader, const sinew_json *value) {
    const char *path = loader->options.humanoid;
    if (!path && !value)
        return;
    sinew_rig *rig = path ? take_load_humanoid(loader, path, loader->rig) : read_humanoid(loader, value, loader->rig);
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

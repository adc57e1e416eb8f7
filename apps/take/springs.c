#include "take/springs.h"

#include <sinew/springs_io.h>

void take_read_springs(take_loader *loader, const sinew_json *json) {
    sinew_graph *holder = json ? sinew_form_springs(&loader->form, json, loader->rig) : NULL;
    const sinew_springs_desc *springs = sinew_graph_springs(holder);
    sinew_animator *animator = loader->take->animator;
    sinew_error error;
    if (springs && springs->own && loader->model && !sinew_graph_springs(sinew_model_own(loader->model)))
        sinew_form_report(&loader->form, json, SINEW_OK, "the model has no springs of its own to turn on");
    if (holder && animator)
        sinew_form_check(&loader->form, json, sinew_animator_set_springs(animator, springs, &error), &error);
    sinew_graph_release(holder);
}

sinew_status take_set_spring_weight(take_run *run) {
    const char *name = run->command->chain;
    const int chains = name ? sinew_animator_find_springs(run->animator, name, &run->error) : SINEW_ALL_SPRINGS;
    run->blame = "chain";
    return chains == -1 ? SINEW_ERROR_NOT_FOUND
                        : sinew_springs_set_weight(run->animator, chains, run->command->weight, &run->error);
}

sinew_status take_set_wind(take_run *run) {
    run->blame = "wind";
    return sinew_springs_set_wind(run->animator, run->command->point, &run->error);
}

#include "take/constraints.h"

#include "take/budget.h"

bool take_read_constraint(take_loader *loader, const sinew_json *json, sinew_constraint_desc *desc) {
    const bool valid = sinew_form_constraint(&loader->form, json, loader->rig, desc);
    const int count = sinew_json_count(sinew_json_get(json, "limits"));
    if (!count)
        return valid;
    sinew_joint_limit *limits =
        take_allocate(loader, count < SINEW_MAX_CHAIN ? count : SINEW_MAX_CHAIN, sizeof *limits);
    return limits && sinew_form_joint_limits(&loader->form, json, loader->rig, limits, desc) && valid;
}

static void add(take_loader *loader, const sinew_json *json, int left) {
    sinew_animator *animator = loader->take->animator;
    const bool own = sinew_json_boolean(json, false);
    sinew_constraint_desc desc;
    sinew_error error;
    if (own && loader->model && !sinew_graph_constraint_count(sinew_model_own(loader->model)))
        sinew_form_report(&loader->form, json, SINEW_OK, "the model has no constraints of its own to turn on");
    if ((own || take_read_constraint(loader, json, &desc)) && animator &&
        take_afford_edit(loader, animator, left, json))
        sinew_form_check(&loader->form, json,
                         own ? sinew_animator_add_own_constraints(animator, &error)
                             : sinew_animator_add_constraint(animator, &desc, NULL, &error),
                         &error);
}

void take_read_constraints(take_loader *loader, const sinew_json *json) {
    if (sinew_json_boolean(json, false))
        add(loader, json, 1);
    for (int i = 0; i < sinew_json_count(json) && !loader->form.stopped; i++)
        add(loader, sinew_json_at(json, i), sinew_json_count(json) - i);
}

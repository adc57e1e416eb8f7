#include "take/retarget.h"

#include "take/budget.h"
#include "take/clip_list.h"
#include "take/humanoid.h"

#include <string.h>

#define RADIANS_A_DEGREE (3.14159265358979323846 / 180)

static void read_contact(take_loader *loader, const sinew_json *json, sinew_contact_names *contact) {
    const sinew_field fields[] = {
        {"event", .string = &contact->event}, {"property", .string = &contact->property}, {0}};
    if (json)
        sinew_form_read(&loader->form, json, "a foot's contacts", fields);
}

static void read_contacts(take_loader *loader, const sinew_json *json, sinew_retarget_options *options) {
    if (sinew_json_boolean(json, false)) {
        options->left_foot.event = "leftFoot";
        options->right_foot.event = "rightFoot";
    }
    const sinew_json *left = NULL;
    const sinew_json *right = NULL;
    const sinew_field fields[] = {{"left", .value = &left, .types = SINEW_FIELD_TYPE(OBJECT)},
                                  {"right", .value = &right, .types = SINEW_FIELD_TYPE(OBJECT)},
                                  {0}};
    if (sinew_json_type_of(json) == SINEW_JSON_OBJECT)
        sinew_form_read(&loader->form, json, "\"contacts\"", fields);
    read_contact(loader, left, &options->left_foot);
    read_contact(loader, right, &options->right_foot);
}

/* One node, or the first and the last. */
static void read_run(take_loader *loader, const sinew_json *json, const char **first, const char **last) {
    *first = sinew_json_string(json);
    if (!json || *first)
        return;
    *first = sinew_json_string(sinew_json_at(json, 0));
    *last = sinew_json_string(sinew_json_at(json, 1));
    if (sinew_json_count(json) != 2 || !*first || !*last)
        sinew_form_report(&loader->form, json, SINEW_ERROR_DATA,
                          "a chain is one node's name, or an array of two: its first node and its last");
}

static void read_chain(take_loader *loader, const sinew_json *json, sinew_chain_pair *chain) {
    const unsigned run = SINEW_FIELD_TYPE(STRING) | SINEW_FIELD_TYPE(ARRAY);
    const sinew_json *from = NULL;
    const sinew_json *to = NULL;
    const sinew_json *contacts = NULL;
    const sinew_field fields[] = {{"from", .value = &from, .types = run, .required = true},
                                  {"to", .value = &to, .types = run, .required = true},
                                  {"keepShape", .boolean = &chain->keep_shape},
                                  {"leg", .boolean = &chain->leg},
                                  {"contacts", .value = &contacts, .types = SINEW_FIELD_TYPE(OBJECT)},
                                  {0}};
    chain->size = sizeof *chain;
    sinew_form_read(&loader->form, json, "a pair of chains", fields);
    read_run(loader, from, &chain->from, &chain->from_end);
    read_run(loader, to, &chain->to, &chain->to_end);
    read_contact(loader, contacts, &chain->contact);
}

static void read_example(take_loader *loader, const sinew_json *json, take_retarget *retarget) {
    const sinew_field fields[] = {
        {"file", .value = &retarget->example_file, .types = SINEW_FIELD_TYPE(STRING)},
        {"clip", .value = &retarget->example_clip, .types = SINEW_FIELD_TYPE(STRING) | SINEW_FIELD_TYPE(NUMBER)},
        {0}};
    if (json && sinew_form_read(&loader->form, json, "\"example\"", fields) && !retarget->example_file &&
        !retarget->example_clip)
        sinew_form_report(&loader->form, json, SINEW_ERROR_DATA, "\"example\" needs a \"file\" or a \"clip\"");
}

void take_retarget_prepare(take_loader *loader, take_retarget *retarget) {
    sinew_retarget_options *options = &retarget->options;
    options->size = sizeof *options;
    if (!sinew_json_boolean(retarget->json, true))
        retarget->json = NULL;
    if (sinew_json_type_of(retarget->json) != SINEW_JSON_OBJECT)
        return;
    const unsigned object = SINEW_FIELD_TYPE(OBJECT);
    const sinew_json *chains = NULL;
    const sinew_json *example = NULL;
    const sinew_json *root = NULL;
    const sinew_json *contacts = NULL;
    bool plant = true;
    const sinew_field fields[] = {
        {"humanoid", .value = &retarget->humanoid, .types = object | SINEW_FIELD_TYPE(STRING)},
        {"chains", .value = &chains, .types = SINEW_FIELD_TYPE(ARRAY)},
        {"example", .value = &example, .types = object},
        {"armSpread", .number = &options->arm_spread, .low = -90, .high = 90},
        {"plantFeet", .boolean = &plant},
        {"additive", .boolean = &options->additive},
        {"root", .value = &root, .types = object | SINEW_FIELD_TYPE(STRING)},
        {"contacts", .value = &contacts, .types = object | SINEW_FIELD_TYPE(BOOLEAN)},
        {0}};
    sinew_form_read(&loader->form, retarget->json, "\"retarget\"", fields);
    options->arm_spread *= RADIANS_A_DEGREE;
    options->loose_feet = !plant;
    options->root_node = sinew_json_string(root);
    if (root && !options->root_node)
        sinew_form_root_motion(&loader->form, root, loader->rig, &options->root_node, &options->root_parts);
    read_contacts(loader, contacts, options);
    read_example(loader, example, retarget);
    sinew_chain_pair *pairs = take_allocate(loader, sinew_json_count(chains), sizeof *pairs);
    options->chains = pairs;
    for (int i = 0; pairs && i < sinew_json_count(chains) && !loader->form.stopped; i++)
        read_chain(loader, sinew_json_at(chains, i), &pairs[options->chain_count++]);
}

/* A clip of another file is bound to the source's rig by name. NULL after an error. */
static sinew_clip *load_example(take_loader *loader, const take_retarget *retarget, const sinew_model *source,
                                sinew_load_options loading) {
    const sinew_json *file = retarget->example_file;
    sinew_model *model = file ? take_load_model(loader, take_resolve(loader, file, TAKE_ROLE_MODEL), file, loading)
                              : sinew_model_retain(source);
    sinew_clip *example = NULL;
    sinew_error error;
    if (model && !sinew_model_clip_count(model)) {
        sinew_form_report(&loader->form, file, SINEW_ERROR_DATA, "this file has no clips");
    } else if (model) {
        const int index = retarget->example_clip ? take_pick_clip(loader, model, retarget->example_clip) : 0;
        const sinew_clip *clip = sinew_model_clip(model, index);
        if (clip)
            sinew_form_check(&loader->form, file,
                             sinew_clip_bind(clip, sinew_model_rig(source), NULL, &example, &error), &error);
    }
    sinew_model_release(model);
    return example;
}

/* Root motion that the take reads from a node above the hips would find nothing there. */
static void follow_root_motion(const take_loader *loader, sinew_retarget_options *options) {
    const int hips = sinew_rig_humanoid(loader->rig)->nodes[SINEW_ROLE_HIPS];
    if (options->root_node || !loader->root_motion || hips < 0)
        return;
    sinew_form quiet = {.document = loader->form.document};
    const char *path = NULL;
    unsigned parts = 0;
    if (!sinew_form_root_motion(&quiet, loader->root_motion, loader->rig, &path, &parts))
        return;
    const int root = sinew_rig_find_node(loader->rig, path, NULL);
    for (int node = sinew_rig_node(loader->rig, hips)->parent; node >= 0;
         node = sinew_rig_node(loader->rig, node)->parent) {
        if (node == root) {
            options->root_node = path;
            options->root_parts = parts;
        }
    }
}

/* A file may have many clips of a face that the character lacks. */
static void pass_warning(void *user, const sinew_problem *problem) {
    take_loader *loader = user;
    const int clips = strncmp(problem->message, "clip ", strlen("clip ")) == 0 ? ++loader->emptied_clips : 0;
    if (clips <= 2)
        sinew_form_report(&loader->form, loader->retargeting, SINEW_OK, "%s%s", problem->message,
                          clips == 2 ? " (any more like it in this file are not listed)" : "");
}

sinew_retargeter *take_retargeter_create(take_loader *loader, const take_retarget *retarget, const sinew_model *source,
                                         sinew_load_options loading) {
    const int errors = loader->form.errors;
    const char *map_path = retarget->json ? NULL : loader->options.motion_humanoid;
    sinew_rig *rig = map_path ? take_load_humanoid(loader, map_path, sinew_model_rig(source))
                              : take_read_humanoid(loader, retarget->humanoid, sinew_model_rig(source));
    sinew_clip *example =
        retarget->example_file || retarget->example_clip ? load_example(loader, retarget, source, loading) : NULL;
    sinew_retarget_options options = retarget->options;
    options.from_model = source;
    options.to_model = loader->model;
    options.example = example;
    options.reporter = (sinew_reporter){pass_warning, loader};
    loader->retargeting = retarget->json;
    loader->emptied_clips = 0;
    follow_root_motion(loader, &options);
    sinew_retargeter *retargeter = NULL;
    sinew_error error;
    if (rig && loader->form.errors == errors)
        sinew_form_check(&loader->form, retarget->json,
                         sinew_retargeter_create(rig, loader->rig, &options, &retargeter, &error), &error);
    sinew_clip_release(example);
    sinew_rig_release(rig);
    return retargeter;
}

sinew_clip *take_retarget_clip(take_loader *loader, const sinew_retargeter *retargeter, const sinew_clip *clip,
                               const sinew_json *at) {
    sinew_clip *moved = NULL;
    sinew_error error;
    if (take_afford_clip(loader, clip, at))
        sinew_form_check(&loader->form, at, sinew_retargeter_move_clip(retargeter, clip, &moved, &error), &error);
    loader->edited_bytes += (double)sinew_clip_memory(moved);
    return moved;
}

void take_add_motion(take_loader *loader) {
    const char *path = take_copy_text(loader, loader->options.motion);
    sinew_load_options loading = take_load_options(loader->take);
    loading.skip_meshes = true;
    take_add_source(loader, path, TAKE_ROLE_MODEL);
    sinew_model *source = take_load_model(loader, path, NULL, loading);
    if (source && !sinew_model_clip_count(source))
        sinew_form_report(&loader->form, NULL, SINEW_ERROR_DATA, "%s: this file has no clips", path);
    const int first = sinew_model_clip_count(source) ? take_named_clip(loader, source, path) : -1;
    const int end = loader->options.clip ? first + 1 : sinew_model_clip_count(source);
    const take_retarget plain = {.options.size = sizeof plain.options};
    sinew_retargeter *retargeter = first < 0 ? NULL : take_retargeter_create(loader, &plain, source, loading);
    for (int i = first; retargeter && i < end && !loader->form.errors; i++) {
        const sinew_clip *clip = take_retarget_clip(loader, retargeter, sinew_model_clip(source, i), NULL);
        if (clip)
            take_add_clip(loader, clip, (take_clip_origin){.file = path, .replaces = true});
    }
    sinew_retargeter_destroy(retargeter);
    sinew_model_release(source);
}

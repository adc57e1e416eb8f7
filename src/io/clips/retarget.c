#include "io/clips/retarget.h"

#include <sinew/humanoid_io.h>

#include <string.h>

#define RADIANS_A_DEGREE (3.14159265358979323846 / 180)

static void read_contact(sinew_clip_list *list, const sinew_json *json, sinew_contact_names *contact) {
    const sinew_field fields[] = {
        {"event", .string = &contact->event}, {"property", .string = &contact->property}, {0}};
    if (json)
        sinew_form_read(list->form, json, "a foot's contacts", fields);
}

static void read_contacts(sinew_clip_list *list, const sinew_json *json, sinew_retarget_options *options) {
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
        sinew_form_read(list->form, json, "\"contacts\"", fields);
    read_contact(list, left, &options->left_foot);
    read_contact(list, right, &options->right_foot);
}

/* One node, or the first and the last. */
static void read_run(sinew_clip_list *list, const sinew_json *json, const char **first, const char **last) {
    *first = sinew_json_string(json);
    if (!json || *first)
        return;
    *first = sinew_json_string(sinew_json_at(json, 0));
    *last = sinew_json_string(sinew_json_at(json, 1));
    if (sinew_json_count(json) != 2 || !*first || !*last)
        sinew_form_report(list->form, json, SINEW_ERROR_DATA,
                          "a chain is one node's name, or an array of two: its first node and its last");
}

static void read_chain(sinew_clip_list *list, const sinew_json *json, sinew_chain_pair *chain) {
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
    sinew_form_read(list->form, json, "a pair of chains", fields);
    read_run(list, from, &chain->from, &chain->from_end);
    read_run(list, to, &chain->to, &chain->to_end);
    read_contact(list, contacts, &chain->contact);
}

static void read_example(sinew_clip_list *list, const sinew_json *json, sn_retarget *retarget) {
    const sinew_field fields[] = {
        {"file", .value = &retarget->example_file, .types = SINEW_FIELD_TYPE(STRING)},
        {"clip", .value = &retarget->example_clip, .types = SINEW_FIELD_TYPE(STRING) | SINEW_FIELD_TYPE(NUMBER)},
        {0}};
    if (json && sinew_form_read(list->form, json, "\"example\"", fields) && !retarget->example_file &&
        !retarget->example_clip)
        sinew_form_report(list->form, json, SINEW_ERROR_DATA, "\"example\" needs a \"file\" or a \"clip\"");
}

void sn_retarget_prepare(sinew_clip_list *list, sn_retarget *retarget) {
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
    sinew_form_read(list->form, retarget->json, "\"retarget\"", fields);
    options->arm_spread *= RADIANS_A_DEGREE;
    options->loose_feet = !plant;
    options->root_node = sinew_json_string(root);
    if (root && !options->root_node)
        sinew_form_root_motion(list->form, root, list->rig, &options->root_node, &options->root_parts);
    read_contacts(list, contacts, options);
    read_example(list, example, retarget);
    sinew_chain_pair *pairs = sn_list_take(list, sinew_json_count(chains), sizeof *pairs);
    options->chains = pairs;
    for (int i = 0; pairs && i < sinew_json_count(chains) && !list->form->stopped; i++)
        read_chain(list, sinew_json_at(chains, i), &pairs[options->chain_count++]);
}

/* A clip of another file is bound to the source's rig by name. NULL after an error. */
static sinew_clip *load_example(sinew_clip_list *list, const sn_retarget *retarget, const sinew_model *source,
                                sinew_load_options loading) {
    const sinew_json *file = retarget->example_file;
    sinew_model *model =
        file ? sinew_form_model(list->form, list->options.files, sn_list_path(list, file), file, loading)
             : sinew_model_retain(source);
    sinew_clip *example = NULL;
    sinew_error error;
    if (model && !sinew_model_clip_count(model)) {
        sinew_form_report(list->form, file, SINEW_ERROR_DATA, "this file has no clips");
    } else if (model) {
        const int index = retarget->example_clip ? sn_list_pick(list, model, retarget->example_clip) : 0;
        const sinew_clip *clip = sinew_model_clip(model, index);
        if (clip)
            sinew_form_check(list->form, file, sinew_clip_bind(clip, sinew_model_rig(source), NULL, &example, &error),
                             &error);
    }
    sinew_model_release(model);
    return example;
}

/* Root motion that the form reads from a node above the hips would find nothing there. */
static void follow_root_motion(const sinew_clip_list *list, sinew_retarget_options *options) {
    const int hips = sinew_rig_humanoid(list->rig)->nodes[SINEW_ROLE_HIPS];
    if (options->root_node || !list->options.root_motion || hips < 0)
        return;
    sinew_form quiet = {.document = list->form->document};
    const char *path = NULL;
    unsigned parts = 0;
    if (!sinew_form_root_motion(&quiet, list->options.root_motion, list->rig, &path, &parts))
        return;
    const int root = sinew_rig_find_node(list->rig, path, NULL);
    for (int node = sinew_rig_node(list->rig, hips)->parent; node >= 0;
         node = sinew_rig_node(list->rig, node)->parent) {
        if (node == root) {
            options->root_node = path;
            options->root_parts = parts;
        }
    }
}

/* A file may have many clips of a face that the character lacks. */
static void pass_warning(void *user, const sinew_problem *problem) {
    sinew_clip_list *list = user;
    const int clips = strncmp(problem->message, "clip ", strlen("clip ")) == 0 ? ++list->emptied_clips : 0;
    if (clips <= 2)
        sinew_form_report(list->form, list->retargeting, SINEW_OK, "%s%s", problem->message,
                          clips == 2 ? " (any more like it in this file are not listed)" : "");
}

static sinew_retargeter *create(sinew_clip_list *list, const sn_retarget *retarget, const sinew_model *source,
                                const sinew_rig *rig, const sinew_clip *example) {
    sinew_retarget_options options = retarget->options;
    options.from_model = source;
    options.to_model = list->options.model;
    options.example = example;
    options.reporter = (sinew_reporter){pass_warning, list};
    list->retargeting = retarget->json;
    list->emptied_clips = 0;
    follow_root_motion(list, &options);
    sinew_retargeter *retargeter = NULL;
    sinew_error error;
    sinew_form_check(list->form, retarget->json,
                     list->options.tools->create_retargeter(rig, list->rig, &options, &retargeter, &error), &error);
    return retargeter;
}

sinew_retargeter *sn_retarget_start(sinew_clip_list *list, const sn_retarget *retarget, const sinew_model *source,
                                    sinew_load_options loading) {
    const int errors = list->form->errors;
    sinew_nested_form nested;
    sinew_rig *corrected = NULL;
    if (sn_list_open(list, retarget->humanoid, &nested))
        corrected = sinew_form_correct_rig(list->form, &nested, sinew_model_rig(source));
    sinew_clip *example =
        retarget->example_file || retarget->example_clip ? load_example(list, retarget, source, loading) : NULL;
    sinew_retargeter *retargeter =
        list->form->errors == errors && !list->form->stopped
            ? create(list, retarget, source, corrected ? corrected : sinew_model_rig(source), example)
            : NULL;
    sinew_clip_release(example);
    sinew_rig_release(corrected);
    return retargeter;
}

sinew_clip *sn_retarget_clip(sinew_clip_list *list, const sinew_retargeter *retargeter, const sinew_clip *clip,
                             const sinew_json *at) {
    sinew_clip *moved = NULL;
    sinew_error error;
    if (sn_list_afford(list, clip, at))
        sinew_form_check(list->form, at, list->options.tools->retarget(retargeter, clip, &moved, &error), &error);
    list->edited_bytes += (double)sinew_clip_memory(moved);
    return moved;
}

sinew_rig *sinew_form_correct_rig(sinew_form *form, sinew_nested_form *nested, const sinew_rig *rig) {
    sinew_humanoid map;
    sinew_rig *corrected = NULL;
    sinew_error error;
    if (sinew_form_humanoid(nested->form, nested->json, rig, &map) && rig)
        sinew_form_check(nested->form, NULL, sinew_rig_with_humanoid(rig, &map, &corrected, &error), &error);
    sinew_form_close(form, nested);
    return corrected;
}

void sinew_clip_list_retarget(sinew_clip_list *list, const char *path, const sinew_model *source, const sinew_rig *rig,
                              int first, int count) {
    if (!list->options.tools || !list->rig) {
        sinew_form_report(list->form, NULL, SINEW_ERROR_ARGUMENT, "retargeting needs a list with a model and tools");
        return;
    }
    const int errors = list->form->errors;
    sinew_retargeter *retargeter =
        create(list, &(sn_retarget){.options.size = sizeof(sinew_retarget_options)}, source, rig, NULL);
    for (int i = first; retargeter && i < first + count && list->form->errors == errors; i++) {
        const sinew_clip *clip = sn_retarget_clip(list, retargeter, sinew_model_clip(source, i), NULL);
        if (clip)
            sn_list_add(list, clip, (sn_clip_origin){.file = path, .replaces = true});
    }
    list->options.tools->destroy_retargeter(retargeter);
}

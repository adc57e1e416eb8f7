#include "take/face.h"

#include "take/glide.h"

#include <sinew/face_io.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct property_name {
    char text[sizeof SINEW_EXPRESSION_PREFIX + SINEW_MAX_EXPRESSION_NAME];
} property_name;

static property_name property_of(const char *expression) {
    property_name name;
    snprintf(name.text, sizeof name.text, SINEW_EXPRESSION_PREFIX "%s", expression);
    return name;
}

static const sinew_json *first_face_key(const sinew_json *owner) {
    static const char *const keys[] = {"expressions", "correctives", "gaze"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (sinew_json_type_of(sinew_json_get(owner, keys[i])) > SINEW_JSON_NULL)
            return sinew_json_get(owner, keys[i]);
    return NULL;
}

sinew_graph *take_peek_face(const sinew_json_document *document, const sinew_json *owner) {
    sinew_form unheard = {.document = document};
    return first_face_key(owner) ? sinew_form_face(&unheard, owner, NULL) : NULL;
}

void take_peek_faces(take_loader *loader, const sinew_json *take, sinew_graph *faces[TAKE_FACES]) {
    const sinew_form heard = loader->form;
    loader->form.reporter = (sinew_reporter){0};
    take_nested graph;
    faces[0] = NULL;
    if (take_nested_open(loader, sinew_json_get(take, "graph"), TAKE_ROLE_OTHER, &graph)) {
        faces[0] = take_peek_face(graph.form->document, graph.json);
        take_nested_close(loader, &graph);
    }
    loader->form = heard;
    faces[1] = take_peek_face(heard.document, take);
}

void take_read_face(take_loader *loader, const sinew_json *take) {
    const sinew_json *first = first_face_key(take);
    if (!first)
        return;
    loader->take->has_graph = true;
    sinew_graph *face = sinew_form_face(&loader->form, take, loader->rig);
    sinew_error error;
    if (face && loader->take->animator)
        sinew_form_check(&loader->form, first, sinew_animator_add_face(loader->take->animator, face, &error), &error);
    sinew_graph_release(face);
}

static bool is_played(const sinew_animator *animator, int property) {
    for (int i = 0; i < sinew_animator_clip_count(animator); i++)
        if (sinew_clip_animates(sinew_animator_clip(animator, i), property, SINEW_CHANNEL_PROPERTY))
            return true;
    return false;
}

static void mark(const sinew_rig *rig, const char *name, bool *marks) {
    const int property = sinew_rig_find_property(rig, name, NULL);
    if (property >= 0)
        marks[property] = true;
}

void take_find_unlisted(take_loader *loader) {
    take_file *take = loader->take;
    const sinew_graph *own = sinew_model_own(loader->model);
    const sinew_graph *graph = sinew_animator_graph(take->animator);
    bool used = sinew_graph_expression_count(graph) || sinew_graph_gaze(graph);
    for (int i = 0; i < take->command_count; i++)
        used |= take_command_is(&take->commands[i], "setExpression") || take_command_is(&take->commands[i], "setGaze");
    const int count = sinew_rig_property_count(loader->rig);
    bool *unlisted = own && !used ? take_allocate(loader, count, sizeof *unlisted) : NULL;
    if (!unlisted)
        return;
    if (sinew_graph_gaze(own))
        mark(loader->rig, SINEW_GAZE_PROPERTY, unlisted);
    for (int i = 0; i < sinew_graph_expression_count(own); i++) {
        const sinew_expression_desc *expression = sinew_graph_expression(own, i);
        mark(loader->rig, property_of(expression->name).text, unlisted);
        for (int k = 0; k < expression->bind_count; k++)
            mark(loader->rig, expression->binds[k].property, unlisted);
    }
    for (int i = 0; i < count; i++) {
        if (!unlisted[i] || !is_played(take->animator, i))
            continue;
        /* A material's property may be played without the face. */
        if (sinew_rig_property(loader->rig, i)->name[0] != '/')
            return;
        unlisted[i] = false;
    }
    take->unlisted = unlisted;
}

sinew_status take_set_expression(take_run *run) {
    const take_command *command = run->command;
    const int expression = sinew_animator_find_expression(run->animator, command->expression, &run->error);
    run->blame = "expression";
    if (expression < 0)
        return SINEW_ERROR_NOT_FOUND;
    const double value = sinew_json_number(command->value, sinew_json_boolean(command->value, false));
    const take_glide glide = {.index = expression,
                              .of_face = true,
                              .time = command->time,
                              .from = {sinew_animator_expression_value(run->animator, expression)},
                              .to = {(float)fmin(fmax(value, 0), 1)}};
    return take_glide_start(run->character, glide, &run->error);
}

sinew_status take_set_gaze(take_run *run) {
    const take_command *command = run->command;
    take_glide glide = {.of_face = true, .is_target = true, .world = command->world, .time = command->time};
    memcpy(glide.from, command->point, sizeof command->point);
    memcpy(glide.to, command->point, sizeof command->point);
    glide.to[TAKE_GLIDE_WEIGHT] = command->weight;
    return take_glide_start(run->character, glide, &run->error);
}

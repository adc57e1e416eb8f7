/* A face in a graph. Each call checks, then copies, and counts the new thing last. */
#include "face/face.h"

/* So that no sum of gains overflows a float. */
#define LARGEST_GAIN 1e9

static uint64_t hash_expression(uint64_t hash, const sinew_expression_desc *desc) {
    hash = SN_HASH_NUMBERS(sn_hash_string(hash, desc->name), desc->bind_count, desc->binary, desc->group,
                           desc->override_blink, desc->override_look_at, desc->override_mouth);
    for (int i = 0; i < desc->bind_count; i++) {
        const sinew_expression_bind *bind = &desc->binds[i];
        hash = sn_hash_string(sn_hash_string(sn_hash_string(hash, bind->target), bind->node), bind->property);
        hash = sn_hash(hash, bind->value, sizeof bind->value);
    }
    return hash;
}

static uint64_t hash_corrective(uint64_t hash, const sinew_corrective_desc *desc) {
    hash = sn_hash_number(sn_hash_string(sn_hash_string(hash, desc->target), desc->node), desc->weight);
    for (int i = 0; i < desc->driver_count; i++) {
        const sinew_driver *driver = &desc->drivers[i];
        hash = SN_HASH_NUMBERS(sn_hash_string(sn_hash_string(hash, driver->target), driver->node), driver->axis[0],
                               driver->axis[1], driver->axis[2], driver->from, driver->to);
    }
    return hash;
}

static uint64_t hash_gaze(uint64_t hash, const sinew_gaze_desc *gaze) {
    hash = sn_hash_string(sn_hash_string(sn_hash_string(hash, gaze->head), gaze->left_eye), gaze->right_eye);
    hash = sn_hash(sn_hash(hash, gaze->offset, sizeof gaze->offset), gaze->forward, sizeof gaze->forward);
    return SN_HASH_NUMBERS(hash, gaze->by_expressions, gaze->inner.input, gaze->inner.output, gaze->outer.input,
                           gaze->outer.output, gaze->down.input, gaze->down.output, gaze->up.input, gaze->up.output);
}

uint64_t sn_hash_face(uint64_t hash, const void *desc) {
    const sn_face_desc *face = desc;
    for (int i = 0; i < face->names.count; i++)
        hash = hash_expression(hash, &face->expressions[i]);
    for (int i = 0; i < face->corrective_count; i++)
        hash = hash_corrective(hash, &face->correctives[i]);
    return face->gaze ? hash_gaze(hash, face->gaze) : hash;
}

static const sn_modifier_kind kind = {"the face", SN_RANK_FACE, sn_graph_add_face, sn_hash_face, &sn_face_hooks};
static const sn_face_desc no_face = {0};

const sn_face_desc *sn_graph_face(const sinew_graph *graph) {
    const sn_face_desc *face = sn_graph_modifier_desc(graph, SN_RANK_FACE, 0);
    return face ? face : &no_face;
}

/* Puts a changed copy of the builder's face in its place, if all that it points to was kept. */
static sinew_status put_face(sinew_graph_builder *builder, const sn_face_desc *changed, sinew_error *error) {
    sn_face_desc *face = (sn_face_desc *)sn_graph_modifier_desc(&builder->graph, SN_RANK_FACE, 0);
    if (!face)
        return sn_graph_add_modifier(builder, &kind, changed, sizeof *changed, error);
    SN_TRY(sn_builder_check_kept(builder, error));
    *face = *changed;
    return SINEW_OK;
}

static sinew_status check_count(const char *what, const void *items, int count, int most, sinew_error *error) {
    if (count > most)
        return sn_fail(error, SINEW_ERROR_LIMIT, "it has %d %s, and the limit is %d", count, what, most);
    return sn_check_array(what, items, count, error);
}

static sinew_status check_gain(const char *what, float gain, sinew_error *error) {
    SN_TRY(sn_check_finite(what, gain, error));
    return fabsf(gain) <= LARGEST_GAIN ? SINEW_OK
                                       : sn_fail(error, SINEW_ERROR_LIMIT, "%s is past the limit of 1e9", what);
}

static sinew_status keep_bind(sinew_graph_builder *builder, const sinew_expression_bind *binds, int index,
                              sinew_expression_bind *bind, sinew_error *error) {
    SN_TRY(SN_READ_ELEMENT(bind, binds, index, error));
    if (!bind->target == !bind->property || (bind->property && bind->node))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "it needs either a morph target or a property");
    for (int k = 0; k < 4; k++)
        SN_TRY(check_gain("its value", bind->value[k], error));
    sn_builder_keep(builder, &bind->target);
    sn_builder_keep(builder, &bind->node);
    sn_builder_keep(builder, &bind->property);
    return sn_builder_check_kept(builder, error);
}

static sinew_status keep_expression(sinew_graph_builder *builder, sinew_expression_desc *desc, sinew_error *error) {
    if (strlen(desc->name) > SINEW_MAX_EXPRESSION_NAME)
        return sn_fail(error, SINEW_ERROR_LIMIT, "its name is over %d bytes long", SINEW_MAX_EXPRESSION_NAME);
    SN_TRY(check_count("binds", desc->binds, desc->bind_count, SINEW_MAX_BINDS, error));
    SN_TRY(sn_check_enum("sinew_expression_group", (int)desc->group, SINEW_GROUP_MOUTH, error));
    const sinew_override overrides[] = {desc->override_blink, desc->override_look_at, desc->override_mouth};
    for (int i = 0; i < SN_COUNT_OF(overrides); i++)
        SN_TRY(sn_check_enum("sinew_override", (int)overrides[i], SINEW_OVERRIDE_BLEND, error));
    sn_builder_keep(builder, &desc->name);
    sinew_expression_bind *binds = SN_TAKE(sn_builder_arena(builder), sinew_expression_bind, desc->bind_count);
    SN_TRY(sn_builder_check_kept(builder, error));
    for (int i = 0; i < desc->bind_count; i++)
        SN_TRY_AT(keep_bind(builder, desc->binds, i, &binds[i], error), error, "bind %d", i);
    desc->binds = binds;
    return SINEW_OK;
}

sinew_status sinew_graph_add_expression(sinew_graph_builder *builder, const sinew_expression_desc *desc,
                                        sinew_error *error) {
    sinew_expression_desc copy;
    SN_TRY(SN_READ_DESC(&copy, builder, desc, error));
    if (!copy.name || !*copy.name)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "an expression needs a name");
    SN_TRY_AT(keep_expression(builder, &copy, error), error, "expression \"%.200s\"", desc->name);
    sn_face_desc face = *sn_graph_face(&builder->graph);
    const int same = sn_names_find(&face.names, copy.name);
    if (same >= 0 && face.expressions) {
        face.expressions[same] = copy;
        return SINEW_OK;
    }
    SN_TRY(sn_check_room(face.names.count, SINEW_MAX_EXPRESSIONS, "expression", error));
    SN_TRY(sn_builder_append(builder, &face.names, copy.name, &face.expressions, &copy, sizeof copy, error));
    return put_face(builder, &face, error);
}

static sinew_status keep_driver(sinew_graph_builder *builder, const sinew_driver *drivers, int index,
                                sinew_driver *driver, sinew_error *error) {
    SN_TRY(SN_READ_ELEMENT(driver, drivers, index, error));
    if (!driver->target && !driver->node)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "it needs a target or a joint");
    SN_TRY(sn_check_floats("axis", driver->axis, 3, error));
    SN_TRY(sn_check_finite("from", driver->from, error));
    SN_TRY(sn_check_finite("to", driver->to, error));
    if (driver->from == driver->to && driver->to != 0)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "its range starts where it ends");
    sn_builder_keep(builder, &driver->target);
    sn_builder_keep(builder, &driver->node);
    return sn_builder_check_kept(builder, error);
}

static sinew_status keep_corrective(sinew_graph_builder *builder, sinew_corrective_desc *desc, sinew_error *error) {
    SN_TRY(check_count("drivers", desc->drivers, desc->driver_count, SINEW_MAX_DRIVERS, error));
    if (!desc->driver_count)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "it needs at least one driver");
    SN_TRY(check_gain("its weight", desc->weight, error));
    sn_builder_keep(builder, &desc->target);
    sn_builder_keep(builder, &desc->node);
    sinew_driver *drivers = SN_TAKE(sn_builder_arena(builder), sinew_driver, desc->driver_count);
    SN_TRY(sn_builder_check_kept(builder, error));
    for (int i = 0; i < desc->driver_count; i++)
        SN_TRY_AT(keep_driver(builder, desc->drivers, i, &drivers[i], error), error, "driver %d", i);
    desc->drivers = drivers;
    return SINEW_OK;
}

sinew_status sinew_graph_add_corrective(sinew_graph_builder *builder, const sinew_corrective_desc *desc,
                                        sinew_error *error) {
    sinew_corrective_desc copy;
    SN_TRY(SN_READ_DESC(&copy, builder, desc, error));
    if (!copy.target)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "a corrective needs a morph target");
    sn_face_desc face = *sn_graph_face(&builder->graph);
    SN_TRY(sn_check_room(face.corrective_count, SINEW_MAX_CORRECTIVES, "corrective", error));
    SN_TRY_AT(keep_corrective(builder, &copy, error), error, "corrective \"%.200s\"", desc->target);
    face.correctives = sn_arena_grow(sn_builder_arena(builder), face.correctives, face.corrective_count, sizeof copy);
    SN_TRY(sn_builder_check_kept(builder, error));
    face.correctives[face.corrective_count++] = copy;
    return put_face(builder, &face, error);
}

sinew_status sinew_graph_set_gaze(sinew_graph_builder *builder, const sinew_gaze_desc *desc, sinew_error *error) {
    if (!builder)
        return sn_fail_null(error, "builder");
    sinew_gaze_desc copy;
    SN_TRY(SN_READ_OPTIONS(&copy, desc, error));
    copy.size = sizeof copy;
    SN_TRY(sn_check_floats("the gaze's offset", copy.offset, 3, error));
    SN_TRY(sn_check_floats("the gaze's forward", copy.forward, 3, error));
    const sinew_gaze_range ranges[] = {copy.inner, copy.outer, copy.down, copy.up};
    for (int i = 0; i < SN_COUNT_OF(ranges); i++) {
        SN_TRY(sn_check_not_negative("a gaze range's input", ranges[i].input, error));
        SN_TRY(check_gain("a gaze range's output", ranges[i].output, error));
    }
    sn_builder_keep(builder, &copy.head);
    sn_builder_keep(builder, &copy.left_eye);
    sn_builder_keep(builder, &copy.right_eye);
    sn_face_desc face = *sn_graph_face(&builder->graph);
    face.gaze = sn_arena_copy(sn_builder_arena(builder), &copy, 1, sizeof copy);
    return put_face(builder, &face, error);
}

sinew_status sn_graph_add_face(sinew_graph_builder *builder, const void *face, sinew_error *error) {
    const sn_face_desc *from = face;
    for (int i = 0; i < from->names.count; i++)
        SN_TRY(sinew_graph_add_expression(builder, &from->expressions[i], error));
    for (int i = 0; i < from->corrective_count; i++)
        SN_TRY(sinew_graph_add_corrective(builder, &from->correctives[i], error));
    return from->gaze ? sinew_graph_set_gaze(builder, from->gaze, error) : SINEW_OK;
}

int sinew_graph_expression_count(const sinew_graph *graph) {
    return sn_graph_face(graph)->names.count;
}

const sinew_expression_desc *sinew_graph_expression(const sinew_graph *graph, int expression) {
    const sn_face_desc *face = sn_graph_face(graph);
    return expression >= 0 && expression < face->names.count ? &face->expressions[expression] : NULL;
}

int sinew_graph_corrective_count(const sinew_graph *graph) {
    return sn_graph_face(graph)->corrective_count;
}

const sinew_corrective_desc *sinew_graph_corrective(const sinew_graph *graph, int corrective) {
    const sn_face_desc *face = sn_graph_face(graph);
    return corrective >= 0 && corrective < face->corrective_count ? &face->correctives[corrective] : NULL;
}

const sinew_gaze_desc *sinew_graph_gaze(const sinew_graph *graph) {
    return sn_graph_face(graph)->gaze;
}

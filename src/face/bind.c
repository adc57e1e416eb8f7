/* Joins the model's own face with the graph's, and finds their names in the rig. */
#include "asset/model.h"
#include "asset/path.h"
#include "face/face.h"

enum {
    MOST_SHARES = 1 << 22 /* a bind without a node has one on every node with its target */
};

/* The declarations of one graph. */
typedef struct source {
    const sn_face_desc *desc;
    sn_modifier_binder binder;
} source;

typedef struct binding {
    sn_face *face;
    sn_modifier *modifier;
    const sn_modifier_binder *binder; /* of the source being bound */
    int share_count;
    sinew_error *error;
} binding;

/* Morph weights, as indices of values. */
typedef struct weights {
    const int *items;
    int count, only; /* `items` is NULL for just that one */
} weights;

static int weight_at(const weights *found, int index) {
    return found->items ? found->items[index] : found->only;
}

static sinew_status find_weights(const binding *b, const char *target, const char *path, weights *found) {
    const sinew_rig *rig = b->binder->rig;
    *found = (weights){.count = 1};
    if (!path) {
        const int name = sn_names_require(&rig->target_names, "morph target", target, b->error);
        if (name < 0)
            return SINEW_ERROR_NOT_FOUND;
        found->items = sn_rig_weights_named(rig, name, -1, &found->count);
        return SINEW_OK;
    }
    int node;
    SN_TRY(sn_path_require(rig, path, b->binder->root_bone, &node, b->error));
    int index = sn_numbered(target, rig->nodes[node].target_count);
    index = index >= 0 ? index : sinew_rig_find_target(rig, node, target, b->error);
    found->only = rig->first_value[node] + index;
    return index < 0 ? SINEW_ERROR_NOT_FOUND : SINEW_OK;
}

static sinew_status add_share(binding *b, sn_shares *shares, int value, float gain) {
    if (++b->share_count > MOST_SHARES)
        return sn_fail(b->error, SINEW_ERROR_LIMIT, "a face moves at most %d weights in all", MOST_SHARES);
    sn_share *items = sn_arena_grow(b->binder->arena, (sn_share *)shares->items, shares->count, sizeof *items);
    if (b->binder->arena->failed)
        return sn_fail_memory(b->error);
    items[shares->count++] = (sn_share){value, gain};
    shares->items = items;
    return SINEW_OK;
}

static sinew_status share_target(binding *b, sn_shares *shares, const char *target, const char *path, float gain) {
    weights found;
    SN_TRY(find_weights(b, target, path, &found));
    for (int i = 0; i < found.count; i++)
        SN_TRY(add_share(b, shares, weight_at(&found, i), gain));
    return SINEW_OK;
}

static sinew_status share_property(binding *b, sn_shares *shares, const sinew_expression_bind *bind) {
    const sinew_rig *rig = b->binder->rig;
    const int index = sinew_rig_find_property(rig, bind->property, b->error);
    if (index < 0)
        return SINEW_ERROR_NOT_FOUND;
    const sinew_property_desc *property = &rig->properties[index];
    for (int k = 0; k < property->width; k++)
        SN_TRY(add_share(b, shares, rig->property_value[index] + k, bind->value[k] - property->rest[k]));
    return SINEW_OK;
}

static sinew_expression_group group_of(const sinew_expression_desc *desc) {
    static const char *const presets[SN_GROUPS][5] = {
        [SINEW_GROUP_BLINK] = {"blink", "blinkLeft", "blinkRight"},
        [SINEW_GROUP_LOOK_AT] = {"lookUp", "lookDown", "lookLeft", "lookRight"},
        [SINEW_GROUP_MOUTH] = {"aa", "ih", "ou", "ee", "oh"}};
    if (desc->group != SINEW_GROUP_BY_NAME)
        return desc->group;
    for (int group = 0; group < SN_GROUPS; group++)
        for (int i = 0; i < SN_COUNT_OF(presets[0]) && presets[group][i]; i++)
            if (strcmp(desc->name, presets[group][i]) == 0)
                return (sinew_expression_group)group;
    return SINEW_GROUP_NONE;
}

static sinew_status bind_expression(binding *b, const sinew_expression_desc *desc, sn_expression *expression) {
    *expression = (sn_expression){desc, sn_rig_expression_value(b->binder->rig, desc->name), group_of(desc),
                                  .overrides = {[SINEW_GROUP_BLINK] = desc->override_blink,
                                                [SINEW_GROUP_LOOK_AT] = desc->override_look_at,
                                                [SINEW_GROUP_MOUTH] = desc->override_mouth}};
    expression->overrides[expression->group] = SINEW_OVERRIDE_NONE;
    for (int i = 0; i < desc->bind_count; i++) {
        const sinew_expression_bind *bind = &desc->binds[i];
        SN_TRY(bind->target ? share_target(b, &expression->shares, bind->target, bind->node, bind->value[0])
                            : share_property(b, &expression->shares, bind));
    }
    return SINEW_OK;
}

static sinew_status bind_driver(binding *b, const sinew_driver *desc, sn_driver *driver) {
    const sinew_rig *rig = b->binder->rig;
    const sn_vec3 axis = sn_vec3_load(desc->axis);
    *driver = (sn_driver){-1,         -1,
                          -1,         sn_scale(axis, sn_length(axis) > 0 ? 1 / sn_length(axis) : 0),
                          desc->from, desc->from == desc->to ? 1 : desc->to};
    if (!desc->target) {
        SN_TRY(sn_path_require(rig, desc->node, b->binder->root_bone, &driver->joint, b->error));
        sn_modifier_reads(b->modifier, rig, driver->joint);
        return SINEW_OK;
    }
    if (!desc->node && sn_names_find(&rig->target_names, desc->target) < 0)
        driver->expression = sn_names_find(&b->face->names, desc->target);
    if (driver->expression >= 0)
        return SINEW_OK;
    weights found;
    SN_TRY(find_weights(b, desc->target, desc->node, &found));
    driver->value = weight_at(&found, 0);
    return SINEW_OK;
}

static sinew_status bind_corrective(binding *b, const sinew_corrective_desc *desc, sn_corrective *corrective) {
    sn_driver *drivers = SN_TAKE(b->binder->arena, sn_driver, desc->driver_count);
    if (!drivers)
        return sn_fail_memory(b->error);
    *corrective = (sn_corrective){.drivers = drivers, .driver_count = desc->driver_count};
    for (int i = 0; i < desc->driver_count; i++)
        SN_TRY(bind_driver(b, &desc->drivers[i], &drivers[i]));
    return share_target(b, &corrective->shares, desc->target, desc->node, desc->weight != 0 ? desc->weight : 1);
}

static sinew_status bind_source(binding *b, const source *from, sn_expression *expressions,
                                sn_corrective *correctives) {
    b->binder = &from->binder;
    for (int i = 0; i < from->desc->names.count; i++) {
        const sinew_expression_desc *desc = &from->desc->expressions[i];
        const int index = sn_names_add(&b->face->names, b->binder->arena, desc->name);
        if (index < 0)
            return sn_fail_memory(b->error);
        SN_TRY_AT(bind_expression(b, desc, &expressions[index]), b->error, "expression \"%.200s\"", desc->name);
    }
    for (int i = 0; i < from->desc->corrective_count; i++) {
        const sinew_corrective_desc *desc = &from->desc->correctives[i];
        SN_TRY_AT(bind_corrective(b, desc, &correctives[b->face->corrective_count++]), b->error,
                  "corrective \"%.200s\"", desc->target);
    }
    return SINEW_OK;
}

sinew_status sn_face_bind(sn_modifier *modifier, const sn_modifier_binder *binder, sinew_error *error) {
    source own = {sn_graph_face(binder->definition->settings.model->data.own), *binder};
    const source given = {sn_graph_face(binder->definition->graph), *binder};
    own.binder.root_bone = -1;
    sn_arena *arena = binder->arena;
    sn_face *face = SN_TAKE(arena, sn_face, 1);
    sn_expression *expressions = SN_TAKE(arena, sn_expression, own.desc->names.count + given.desc->names.count);
    sn_corrective *correctives =
        SN_TAKE(arena, sn_corrective, own.desc->corrective_count + given.desc->corrective_count);
    const source *gazing = given.desc->gaze ? &given : &own;
    sn_gaze *gaze = gazing->desc->gaze ? SN_TAKE(arena, sn_gaze, 1) : NULL;
    if (arena->failed)
        return sn_fail_memory(error);
    *face = (sn_face){.expressions = expressions, .correctives = correctives, .gaze = gaze};
    binding b = {face, modifier, .error = error};
    SN_TRY(bind_source(&b, &own, expressions, correctives));
    SN_TRY(bind_source(&b, &given, expressions, correctives));
    if (gaze)
        SN_TRY_AT(sn_gaze_bind(gaze, gazing->desc->gaze, face, modifier, &gazing->binder, error), error, "the gaze");
    modifier->bound = face;
    modifier->fingerprint = own.desc == sn_graph_face(NULL) ? 0 : sn_hash_face(0, own.desc);
    modifier->scratch_size = (size_t)face->names.count * sizeof(float);
    modifier->state_size = sizeof(sn_face_state) + modifier->scratch_size;
    return SINEW_OK;
}

/* An animator's life, and the calls on it as a whole. */
#include "animator/animator.h"

#include "animator/constraints.h"
#include "animator/inertia.h"
#include "animator/modifier.h"
#include "asset/model.h"
#include "control/lifecycle.h"
#include "control/parameters.h"
#include "simd/paths.h"

enum {
    USUAL_EVENTS = 32,
    MOST_EVENTS = 4096
};

static void start_state(const sn_body *body) {
    const sn_definition *definition = body->definition;
    memset(body->control, 0, definition->state_size);
    sn_control_start(&definition->machine, body->control);
    sn_goals_start(body);
    sn_modifiers_start(body);
}

sinew_status sn_body_create(sn_body *body, const sn_definition *definition, sinew_error *error) {
    const int layers = definition->machine.layer_count;
    const size_t state_offset = sn_state_offset(definition);
    const size_t scratch_offset = sn_align(state_offset + definition->state_size, SN_CACHE_LINE);
    const size_t scratch_size = definition->scratch_size > SN_STACK_SCRATCH ? definition->scratch_size : 0;
    unsigned char *block = sn_allocate_raw(&definition->asset.arena.allocator, 1, scratch_offset + scratch_size);
    if (!block) {
        sn_definition_release(definition);
        return sn_fail_memory(error);
    }
    memset(block, 0, state_offset);
    *body = (sn_body){definition, (void *)block, (void *)(block + state_offset),
                      scratch_size ? block + scratch_offset : NULL};
    for (int i = 0; i < layers; i++)
        body->masks[i] = sinew_mask_retain(definition->masks[i]);
    start_state(body);
    return SINEW_OK;
}

void sn_body_destroy(sn_body *body) {
    for (int i = 0; i < body->definition->machine.layer_count; i++)
        sinew_mask_release(body->masks[i]);
    sn_free(&body->definition->asset.arena.allocator, body->masks);
    sn_definition_release(body->definition);
}

/* Takes over the reference to the definition, also on failure. */
static sinew_status create(const sn_definition *definition, int event_capacity, const sinew_pose *pose,
                           sinew_animator **animator, sinew_error *error) {
    sn_body body;
    SN_TRY(sn_body_create(&body, definition, error));
    const sinew_rig *rig = definition->rig;
    const size_t matrix_bytes = (size_t)rig->node_count * 12 * sizeof(float);
    const size_t value_bytes = (size_t)rig->value_count * sizeof(float);
    const size_t matrices = sn_align(sizeof(sinew_animator), SN_CACHE_LINE);
    const size_t events = sn_align(matrices + matrix_bytes + value_bytes, sizeof(double));
    const size_t size = events + (size_t)(event_capacity + SN_REPORT_ROOM) * sizeof(sinew_event);
    unsigned char *block = sn_allocate_raw(&definition->asset.arena.allocator, 1, size);
    if (!block) {
        sn_body_destroy(&body);
        return sn_fail_memory(error);
    }
    sinew_animator *made = (void *)block;
    *made = (sinew_animator){.body = body, .events = {.records = (void *)(block + events), .capacity = event_capacity}};
    made->matrices = made->own_matrices = memcpy(block + matrices, pose->matrices, matrix_bytes);
    made->values = memcpy(block + matrices + matrix_bytes, pose->values, value_bytes);
    made->pose = (sinew_pose){rig, made->matrices, made->values};
    *animator = made;
    return SINEW_OK;
}

static sinew_status base_graph(const sinew_allocator *allocator, sinew_graph **graph, sinew_error *error) {
    sinew_graph_builder *builder;
    SN_TRY(sinew_graph_builder_create(allocator, &builder, error));
    const sinew_status status = sinew_graph_add_layer(builder, SINEW_WITH(sinew_layer_desc, .name = "Base"), 1, error);
    if (status == SINEW_OK)
        return sn_graph_finish(builder, graph, error);
    sinew_graph_builder_destroy(builder);
    return status;
}

sinew_status sn_add_clip(sn_library *library, const sinew_rig *rig, const sinew_clip *clip, sinew_reporter reporter,
                         sn_library_change *change, sinew_error *error) {
    if (!clip)
        return sn_fail_null(error, "the clip");
    if (sn_rig_same(clip->rig, rig))
        return sn_library_put(library, clip, change, error);
    sinew_clip *bound;
    SN_TRY(sinew_clip_bind(clip, rig, SINEW_WITH(sinew_bind_options, .reporter = reporter), &bound, error));
    const sinew_status status = sn_library_put(library, bound, change, error);
    sinew_clip_release(bound);
    return status;
}

static sinew_status add_clips(sn_library *library, const sinew_rig *rig, const sinew_clip *const *clips, int count,
                              sinew_reporter reporter, sinew_error *error) {
    for (int i = 0; i < count; i++) {
        sn_library_change change;
        SN_TRY(sn_add_clip(library, rig, clips[i], reporter, &change, error));
        sinew_clip_release(change.replaced);
        if (change.namesake >= 0)
            sn_warn(&reporter, "two clips are named \"%.200s\": %s", clips[i]->name,
                    change.replaced ? "the later replaces the earlier; rename one to keep both"
                                    : "that name means the later, so ask for each by its file's name");
    }
    return SINEW_OK;
}

sinew_status sn_add_graph_clips(sn_library *library, const sinew_rig *rig, const sinew_graph *graph,
                                sinew_reporter reporter, sinew_error *error) {
    return graph ? add_clips(library, rig, graph->clips, graph->clip_count, reporter, error) : SINEW_OK;
}

static sinew_status define(const sinew_model *model, const sinew_animator_options *options, sinew_simd path,
                           sn_library *library, sn_definition **definition, sinew_error *error) {
    SN_TRY(sn_add_graph_clips(library, model->data.rig, options->graph, options->reporter, error));
    SN_TRY(add_clips(library, model->data.rig, options->clips, options->clip_count, options->reporter, error));
    sinew_graph *graph = sinew_graph_retain(options->graph);
    if (!graph)
        SN_TRY(base_graph(&model->asset.arena.allocator, &graph, error));
    const sn_recipe recipe = {.settings = {sn_pose_kernels_for(path), model, path, options->normalize_weights,
                                           options->inertial, options->root_bone, options->entity_name,
                                           options->mirror},
                              .graph = graph,
                              .library = library,
                              .reporter = options->reporter};
    const sinew_status status = sn_definition_create(&recipe, definition, error);
    sinew_graph_release(graph);
    return status;
}

sinew_status sinew_animator_create(const sinew_model *model, const sinew_animator_options *options,
                                   sinew_animator **animator, sinew_error *error) {
    if (!model || !animator)
        return sn_fail_null(error, model ? "animator" : "model");
    sinew_animator_options given;
    sinew_simd path;
    SN_TRY(SN_READ_OPTIONS(&given, options, error));
    sn_inherit_animator_options(&given, model);
    SN_TRY(sn_simd_choose(given.simd, &path, error));
    SN_TRY(sn_check_array("clips", given.clips, given.clip_count, error));
    SN_TRY(sn_check_not_negative("event_capacity", given.event_capacity, error));
    if (given.event_capacity > MOST_EVENTS)
        return sn_fail(error, SINEW_ERROR_LIMIT, "event_capacity is %d, and the limit is %d", given.event_capacity,
                       MOST_EVENTS);
    if (model->data.clip_count > SN_MOST_CLIPS)
        return sn_fail(error, SINEW_ERROR_LIMIT, "an animator holds at most %d clips", SN_MOST_CLIPS);
    sn_library *library = sn_library_create(model);
    if (!library)
        return sn_fail_memory(error);
    sn_definition *definition;
    const sinew_status status = define(model, &given, path, library, &definition, error);
    sn_library_release(library);
    SN_TRY(status);
    return create(definition, given.event_capacity ? given.event_capacity : USUAL_EVENTS, &definition->rig->rest_pose,
                  animator, error);
}

static void replace_mask(const sinew_mask **place, const sinew_mask *mask) {
    sinew_mask_retain(mask);
    sinew_mask_release(*place);
    *place = mask;
}

sinew_status sinew_animator_clone(const sinew_animator *animator, sinew_animator **clone, sinew_error *error) {
    if (!animator || !clone)
        return sn_fail_null(error, animator ? "clone" : "the animator");
    const sn_definition *definition = sn_asset_retain(animator->body.definition);
    sinew_animator *made;
    SN_TRY(create(definition, animator->events.capacity, &animator->pose, &made, error));
    memcpy(made->body.control, animator->body.control, definition->state_size);
    made->waiting_end = animator->waiting_end;
    for (int i = 0; i < definition->machine.layer_count; i++)
        replace_mask(&made->body.masks[i], animator->body.masks[i]);
    for (int i = 0; i < SN_FORMER_MASKS; i++)
        made->former_masks[i] = sinew_mask_retain(animator->former_masks[i]);
    made->detail = sinew_mask_retain(animator->detail);
    made->rigid = animator->rigid;
    *clone = made;
    return SINEW_OK;
}

void sinew_animator_destroy(sinew_animator *animator) {
    if (!animator)
        return;
    SN_RECORD(animator, NULL);
    const sinew_allocator allocator = animator->body.definition->asset.arena.allocator;
    for (int i = 0; i < SN_FORMER_MASKS; i++)
        sinew_mask_release(animator->former_masks[i]);
    sinew_mask_release(animator->detail);
    sn_definition_release(animator->reporting);
    sn_body_destroy(&animator->body);
    sn_free(&allocator, animator);
}

void sn_animator_put_mask(sinew_animator *animator, int layer, const sinew_mask *mask) {
    const sinew_mask *old = animator->body.masks[layer];
    if (old == mask)
        return;
    animator->body.masks[layer] = sinew_mask_retain(mask);
    if (!old)
        return;
    const sinew_mask **former = animator->former_masks;
    int dropped = 0;
    while (dropped < SN_FORMER_MASKS - 1 && former[dropped] && former[dropped]->fingerprint != old->fingerprint)
        dropped++;
    sinew_mask_release(former[dropped]);
    memmove(former + 1, former, (size_t)dropped * sizeof(sinew_mask *));
    former[0] = old;
}

/* Spans that are open stay so, for the next update to end them. */
static SN_NOINLINE void restart(sinew_animator *animator) {
    const sn_layer first = sn_body_layer(&animator->body, 0);
    sn_open_spans *spans = sn_layer_spans(&first);
    const size_t size = (size_t)first.machine->layer_count * SN_SPAN_HOLDERS * sizeof *spans;
    sn_stack_scratch stack;
    void *kept = sn_animator_scratch(animator, &stack);
    if (spans)
        memcpy(kept, spans, size);
    start_state(&animator->body);
    if (spans)
        memcpy(spans, kept, size);
}

void sinew_animator_reset(sinew_animator *animator) {
    if (!animator)
        return;
    restart(animator);
    animator->waiting_end = 0;
    for (int i = 0; i < animator->body.definition->machine.layer_count; i++)
        sn_animator_put_mask(animator, i, animator->body.definition->masks[i]);
    sn_forget_update(animator);
    SN_RECORD(animator, "reset");
    sinew_animator_evaluate(animator);
}

const sinew_model *sinew_animator_model(const sinew_animator *animator) {
    return animator ? animator->body.definition->settings.model : NULL;
}

const sinew_graph *sinew_animator_graph(const sinew_animator *animator) {
    return animator ? animator->body.definition->graph : NULL;
}

int sinew_animator_clip_count(const sinew_animator *animator) {
    return animator ? animator->body.definition->library->count : 0;
}

const sinew_clip *sinew_animator_clip(const sinew_animator *animator, int clip) {
    return clip >= 0 && clip < sinew_animator_clip_count(animator) ? animator->body.definition->library->clips[clip]
                                                                   : NULL;
}

int sinew_animator_find_clip(const sinew_animator *animator, const char *name, sinew_error *error) {
    return sn_library_require(animator ? animator->body.definition->library : NULL, name, error);
}

int sinew_animator_find_parameter(const sinew_animator *animator, const char *name, sinew_error *error) {
    return sn_names_require(animator ? &sinew_animator_graph(animator)->parameter_names : NULL, "parameter", name,
                            error);
}

sinew_status sinew_animator_set_parameter(sinew_animator *animator, int parameter, double value, sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    const sinew_graph *graph = sinew_animator_graph(animator);
    SN_TRY(sn_check_index("parameter", parameter, graph->parameter_names.count, error));
    SN_TRY(sn_parameter_value(&graph->parameters[parameter], &value, error));
    const sn_machine *machine = &animator->body.definition->machine;
    if (machine->clocked_count || sn_parameters(animator->body.control)[parameter].value != value)
        animator->coast_time = 0;
    sn_parameter_set(machine, animator->body.control, parameter, value);
    SN_RECORD_ASIDE(animator, "set parameter:P value:d", parameter, value);
    return SINEW_OK;
}

sinew_status sinew_animator_set_trigger(sinew_animator *animator, int parameter, bool single_frame,
                                        sinew_error *error) {
    const sinew_parameter_desc *desc = sinew_graph_parameter(sinew_animator_graph(animator), parameter);
    if (desc && desc->type != SINEW_PARAMETER_TRIGGER)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "parameter \"%.200s\" is not a trigger", desc->name);
    SN_TRY(sinew_animator_set_parameter(animator, parameter, 1, error));
    sn_parameters(animator->body.control)[parameter].single_frame = single_frame;
    animator->body.control->triggers_expire |= single_frame;
    if (single_frame)
        SN_RECORD(animator, "set parameter:P value:b singleFrame:b", parameter, true, true);
    return SINEW_OK;
}

double sinew_animator_parameter(const sinew_animator *animator, int parameter) {
    return sinew_graph_parameter(sinew_animator_graph(animator), parameter)
               ? sn_parameters(animator->body.control)[parameter].value
               : 0;
}

void sinew_animator_set_seed(sinew_animator *animator, uint32_t seed) {
    if (!animator)
        return;
    animator->body.control->seed = seed;
    SN_RECORD(animator, "setSeed seed:u", seed);
}

uint32_t sinew_animator_seed(const sinew_animator *animator) {
    return animator ? animator->body.control->seed : 0;
}

sinew_status sn_check_rate(const char *what, double rate, sinew_error *error) {
    SN_TRY(sn_check_not_negative(what, rate, error));
    return sn_check_speed(rate, error);
}

sinew_status sinew_animator_set_speed(sinew_animator *animator, double speed, sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    SN_TRY(sn_check_rate("speed", speed, error));
    animator->body.control->speed = speed;
    SN_RECORD(animator, "setSpeed speed:d", speed);
    return SINEW_OK;
}

double sinew_animator_speed(const sinew_animator *animator) {
    return animator ? animator->body.control->speed : 0;
}

void sinew_animator_set_paused(sinew_animator *animator, bool paused) {
    if (!animator)
        return;
    animator->body.control->paused = paused;
    SN_RECORD(animator, "setPaused paused:b", paused);
}

bool sinew_animator_paused(const sinew_animator *animator) {
    return animator && animator->body.control->paused;
}

const sinew_pose *sinew_animator_pose(const sinew_animator *animator) {
    return animator ? &animator->pose : NULL;
}

sinew_status sinew_animator_set_output(sinew_animator *animator, float *matrices, int capacity, sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    const int count = animator->pose.rig->node_count;
    if (matrices && capacity < count)
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "there is room for %d matrices, and the rig has %d nodes", capacity,
                       count);
    animator->matrices =
        memmove(matrices ? matrices : animator->own_matrices, animator->matrices, (size_t)count * 12 * sizeof(float));
    animator->pose.matrices = animator->matrices;
    return SINEW_OK;
}

sinew_status sinew_animator_set_detail(sinew_animator *animator, const sinew_mask *mask, bool rigid,
                                       sinew_error *error) {
    if (!animator)
        return sn_fail_null(error, "the animator");
    SN_TRY(sn_check_mask_fits(mask, animator->pose.rig, error));
    replace_mask(&animator->detail, mask);
    animator->rigid = rigid;
    SN_RECORD_ASIDE(animator, "setDetail mask:M rigid:b", mask, rigid);
    return SINEW_OK;
}

int sinew_animator_event_count(const sinew_animator *animator) {
    return animator ? animator->events.count : 0;
}

const sinew_event *sinew_animator_event(const sinew_animator *animator, int event) {
    return event >= 0 && event < sinew_animator_event_count(animator) ? &animator->events.records[event] : NULL;
}

bool sinew_animator_events_overflowed(const sinew_animator *animator) {
    return animator && animator->events.overflowed;
}

void sinew_animator_root_delta(const sinew_animator *animator, float translation[3], float *yaw) {
    const sn_move move = animator ? animator->root_move : (sn_move){{0, 0, 0}, 0};
    if (translation)
        sn_vec3_store(translation, move.translation);
    if (yaw)
        *yaw = (float)move.yaw;
}

/* Writes clips as glTF animations, with what the attachments do meanwhile. */
#include "io/write/keys.h"

#include <sinew/curves.h>
#include <sinew/enum.h>

#include <stdio.h>

typedef struct animation {
    sn_writer *writer;
    sn_arena scratch;           /* for one channel */
    sinew_json_writer *json;    /* inside "channels" */
    sinew_json_writer samplers; /* an open array */
    int channel_count;
    float until;        /* the next channel lasts this long, since an animation is as long as its keys */
    sn_column *weights; /* by the model's morph weight */
} animation;

static int write_output(animation *clip, sn_keys keys, int width, bool scalars, bool boolean) {
    const size_t count = keys.count * (keys.interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE ? 3 : 1);
    sn_write_array array = {keys.values, SN_GL_FLOAT, scalars ? 1 : width,
                            .count = scalars ? count * (size_t)width : count};
    if (boolean) {
        uint8_t *flags = sn_write_take(clip->writer, &clip->scratch, count, 1);
        for (size_t i = 0; flags && i < count; i++)
            flags[i] = keys.values[i] != 0;
        array.data = flags;
        array.component = SN_GL_UNSIGNED_BYTE;
    }
    return sn_write_accessor(clip->writer, array);
}

/* Writes a sampler, and opens its channel with the "target" in that. */
static void open_channel(animation *clip, sn_keys keys, int output, const char *path) {
    const sn_write_array times = {keys.times, SN_GL_FLOAT, 1, .count = keys.count, .bounded = true};
    sinew_json_write_open(&clip->samplers, NULL, '{');
    sinew_json_write_number(&clip->samplers, "input", sn_write_accessor(clip->writer, times));
    sinew_json_write_number(&clip->samplers, "output", output);
    sinew_json_write_string(&clip->samplers, "interpolation",
                            sinew_enum_name(SINEW_ENUM_INTERPOLATION, (int)keys.interpolation));
    sinew_json_write_close(&clip->samplers, '}');
    sn_arena_free(&clip->scratch);
    clip->scratch = sn_arena_make(&clip->writer->allocator);
    clip->until = 0;

    sinew_json_write_open(clip->json, NULL, '{');
    sinew_json_write_number(clip->json, "sampler", clip->channel_count++);
    sinew_json_write_open(clip->json, "target", '{');
    sinew_json_write_string(clip->json, "path", path);
}

static int width_of(const sinew_curve_desc *curve) {
    return (int)(curve->value_count / (size_t)curve->key_count) /
           (curve->interpolation == SINEW_INTERPOLATION_CUBIC_SPLINE ? 3 : 1);
}

/* For a curve of up to four floats. */
static sn_keys keys_of(animation *clip, const sinew_curve_desc *curve) {
    const sn_column columns[] = {{curve, 0, 0}, {curve, 1, 0}, {curve, 2, 0}, {curve, 3, 0}};
    return curve->channel == SINEW_CHANNEL_ROTATION
               ? sn_keys_of_rotation(clip->writer, &clip->scratch, curve, clip->until)
               : sn_keys_merge(clip->writer, &clip->scratch, columns, width_of(curve), clip->until);
}

static void write_transform(animation *clip, const sinew_curve_desc *curve) {
    const sn_keys keys = keys_of(clip, curve);
    open_channel(clip, keys, write_output(clip, keys, width_of(curve), false, false),
                 sinew_enum_name(SINEW_ENUM_CHANNEL, (int)curve->channel));
    sinew_json_write_number(clip->json, "node", curve->index);
    sn_write_close_two(clip->json);
}

static void write_pointed(animation *clip, const sinew_curve_desc *curve, const char *pointer, bool boolean) {
    boolean &= width_of(curve) == 1;
    const sn_keys keys =
        boolean ? sn_keys_of_boolean(clip->writer, &clip->scratch, curve, clip->until) : keys_of(clip, curve);
    open_channel(clip, keys, write_output(clip, keys, width_of(curve), false, boolean), "pointer");
    sn_write_open_extension(clip->writer, clip->json, "KHR_animation_pointer");
    sinew_json_write_string(clip->json, "pointer", pointer);
    sn_write_close_two(clip->json);
    sn_write_close_two(clip->json);
}

static int first_weight(const sinew_rig *rig, int node) {
    const sinew_pose *rest = sinew_rig_rest_pose(rig);
    return (int)(sinew_pose_weights(rest, node) - rest->values);
}

static void note_weights(animation *clip, const sinew_curve_desc *curve) {
    const int first = first_weight(clip->writer->members[0].rig, curve->index);
    for (int i = 0; i < width_of(curve); i++)
        clip->weights[first + (curve->channel == SINEW_CHANNEL_WEIGHT ? curve->target : i)] = (sn_column){curve, i, 0};
}

static sn_column weight_column(const animation *clip, const sn_write_node *node, int target) {
    const sinew_attachment *link = node->member->given.link;
    const int own = first_weight(node->member->rig, node->origin) + target;
    const int weight = link ? sinew_attachment_weight_leader(link, own) : own;
    return weight >= 0 && clip->weights[weight].curve ? clip->weights[weight]
                                                      : (sn_column){NULL, 0, node->weights[target]};
}

/* glTF animates all of a node's targets or none. Layers need to know which are only held at rest. */
static void list_animated_targets(const animation *clip, const sn_write_node *node) {
    sinew_json_write_open(clip->json, "extras", '{');
    sinew_json_write_open(clip->json, "sinew", '{');
    sinew_json_write_open(clip->json, "targets", '[');
    for (int i = 0; i < node->target_count; i++)
        if (weight_column(clip, node, i).curve)
            sinew_json_write_number(clip->json, NULL, i);
    sinew_json_write_close(clip->json, ']');
    sn_write_close_two(clip->json);
}

static void write_weights(animation *clip, int index) {
    const sn_write_node *node = &clip->writer->nodes[index];
    int animated = 0;
    for (int i = 0; i < node->target_count; i++)
        animated += weight_column(clip, node, i).curve != NULL;
    sn_column *columns =
        animated ? sn_write_take(clip->writer, &clip->scratch, (uint64_t)node->target_count, sizeof *columns) : NULL;
    if (!columns)
        return;
    for (int i = 0; i < node->target_count; i++)
        columns[i] = weight_column(clip, node, i);
    const sn_keys keys = sn_keys_merge(clip->writer, &clip->scratch, columns, node->target_count, clip->until);
    open_channel(clip, keys, write_output(clip, keys, node->target_count, true, false), "weights");
    sinew_json_write_number(clip->json, "node", index);
    sinew_json_write_close(clip->json, '}');
    if (animated < node->target_count)
        list_animated_targets(clip, node);
    sinew_json_write_close(clip->json, '}');
}

/* Steps between `shown` and zeros, as an attachment comes and goes within the clip. */
static sinew_curve_desc toggle_curve(animation *clip, const sinew_write_attachment *attachment, float duration,
                                     const float *shown, int width) {
    int count = 1;
    while (count <= attachment->toggle_count && attachment->toggle_times[count - 1] <= duration)
        count++;
    float *times = sn_write_take(clip->writer, &clip->scratch, (uint64_t)count, sizeof(float));
    float *values = sn_write_take(clip->writer, &clip->scratch, (uint64_t)count, (size_t)width * sizeof(float));
    for (int i = 0; times && values && i < count; i++) {
        times[i] = i ? attachment->toggle_times[i - 1] : 0;
        if (i % 2 == attachment->detached)
            memcpy(values + (size_t)i * (size_t)width, shown, (size_t)width * sizeof(float));
    }
    return (sinew_curve_desc){.channel = SINEW_CHANNEL_SCALE,
                              .interpolation = SINEW_INTERPOLATION_STEP,
                              .key_count = count,
                              .times = times,
                              .values = values,
                              .value_count = (size_t)count * (size_t)width};
}

/* A detached prop is also scaled to nothing, for players without KHR_node_visibility. */
static void write_toggles(animation *clip, int index, float duration) {
    const sn_write_node *node = &clip->writer->nodes[index];
    const sinew_write_attachment *attachment = &node->member->given;
    if (!node->toggled || !attachment->toggle_count)
        return;
    if (index == node->member->holder) {
        sinew_curve_desc scale = toggle_curve(clip, attachment, duration, node->rest.scale, 3);
        scale.index = index;
        if (scale.values)
            write_transform(clip, &scale);
    }
    char pointer[96];
    snprintf(pointer, sizeof pointer, SN_WRITE_VISIBLE, index);
    const sinew_curve_desc visible = toggle_curve(clip, attachment, duration, &(float){1}, 1);
    if (visible.values)
        write_pointed(clip, &visible, pointer, true);
}

/* An animation needs a channel, even if nothing moves. */
static void write_stillness(animation *clip) {
    write_transform(clip, &(sinew_curve_desc){.channel = SINEW_CHANNEL_TRANSLATION,
                                              .key_count = 1,
                                              .times = &(float){0},
                                              .values = clip->writer->nodes[0].rest.translation,
                                              .value_count = 3});
}

static void write_channels(animation *clip, const sinew_curves *curves, float duration) {
    sn_writer *writer = clip->writer;
    const int count = sinew_curves_count(curves);
    clip->until = duration;
    for (int i = 0; i < count; i++) {
        const sinew_curve_desc *curve = sinew_curves_get(curves, i);
        if (curve->channel != SINEW_CHANNEL_PROPERTY && curve->times[curve->key_count - 1] >= duration)
            clip->until = 0;
        if (curve->channel == SINEW_CHANNEL_WEIGHTS || curve->channel == SINEW_CHANNEL_WEIGHT)
            note_weights(clip, curve);
    }
    for (int i = 0; i < count; i++)
        if (sinew_curves_get(curves, i)->channel <= SINEW_CHANNEL_SCALE)
            write_transform(clip, sinew_curves_get(curves, i));
    for (int i = 0; i < writer->node_count; i++) {
        write_weights(clip, i);
        write_toggles(clip, i, duration);
    }
    for (int i = 0; i < count; i++) {
        const sinew_curve_desc *curve = sinew_curves_get(curves, i);
        if (curve->channel != SINEW_CHANNEL_PROPERTY)
            continue;
        writer->properties[curve->index].animated = true;
        for (const sn_write_pointer *pointer = writer->properties[curve->index].pointers; pointer;
             pointer = pointer->next)
            write_pointed(clip, curve, pointer->text, pointer->boolean);
    }
    if (!clip->channel_count)
        write_stillness(clip);
}

static void write_animation(sn_writer *writer, const sinew_clip *clip, const sinew_curves *curves, const char *name,
                            const sinew_json *source) {
    sn_arena arena = sn_arena_make(&writer->allocator);
    animation work = {.writer = writer,
                      .scratch = arena,
                      .json = sn_write_open_item(writer, SN_LIST_ANIMATIONS),
                      .samplers = {.allocator = writer->allocator, .compact = true}};
    work.weights =
        sn_write_take(writer, &arena, (uint64_t)sinew_rig_value_count(sinew_clip_rig(clip)), sizeof(sn_column));
    if (source || !sn_write_is_invented(name, "animation", writer->counts[SN_LIST_ANIMATIONS]))
        sinew_json_write_string(work.json, "name", name);
    sinew_json_write_open(&work.samplers, NULL, '[');
    sinew_json_write_open(work.json, "channels", '[');
    if (work.weights)
        write_channels(&work, curves, (float)sinew_clip_duration(clip));
    sinew_json_write_close(work.json, ']');
    sn_write_splice(writer, work.json, "samplers", &work.samplers);

    const sinew_json *extras = sinew_json_get(source, "extras");
    const bool rewritten = sinew_clip_event_count(clip) || sinew_json_get(extras, "sinew");
    const sn_carrier carrier = sn_carrier_to(writer, work.json, SN_CARRY_PLAIN);
    if (rewritten) {
        sn_carry_open_extras(carrier, source, "sinew");
        sn_write_events(writer, work.json, clip);
        sinew_json_write_close(work.json, '}');
    }
    sn_carry_members(carrier, source, SN_KEYS("name", "channels", "samplers", rewritten ? "extras" : NULL));
    sn_write_close_item(writer, SN_LIST_ANIMATIONS);
    sn_arena_free(&work.scratch);
    sn_arena_free(&arena);
}

static void write_clip(sn_writer *writer, const sinew_clip *clip, const char *name, const sinew_json *source) {
    const sinew_rig *rig = writer->members[0].rig;
    const sinew_bind_options options = {.size = sizeof options, .reporter = writer->options.reporter};
    sinew_clip *bound = NULL;
    sinew_curves *curves = NULL;
    sinew_error error;
    if (sinew_clip_rig(clip) != rig &&
        sn_write_adopt(writer, sinew_clip_bind(clip, rig, &options, &bound, &error), &error))
        clip = bound;
    if (sn_write_ok(writer) && sn_write_adopt(writer, sinew_curves_read(clip, &curves, &error), &error)) {
        if (writer->node_count || sinew_curves_count(curves))
            write_animation(writer, clip, curves, name, source);
        else
            sn_warn(&writer->options.reporter, "the clip \"%.200s\" is left out: the model has no nodes to animate",
                    name);
    }
    sinew_curves_destroy(curves);
    sinew_clip_release(bound);
}

static const sinew_clip *clip_at(const sn_writer *writer, int index) {
    return writer->options.clips ? writer->options.clips[index]
                                 : sinew_model_clip(writer->members[0].given.model, index);
}

/* What goes by one name. */
typedef struct namesakes {
    int clip_count;
    const sinew_json *source; /* the first of the source's animations, whose extras and extensions the clips get */
} namesakes;

void sn_write_animations(sn_writer *writer) {
    const sinew_json *animations = sn_source_list(&writer->members[0].source, "animations");
    const int count =
        writer->options.clips ? writer->options.clip_count : sinew_model_clip_count(writer->members[0].given.model);
    namesakes *named = SN_WRITE_TAKE(writer, namesakes, count);
    sn_names names = {0};
    for (int i = 0; i < count; i++) {
        const int number = sn_write_number_key(writer, &names, sinew_clip_name(clip_at(writer, i)));
        if (number < 0)
            return;
        named[number].clip_count++;
    }
    for (int i = sinew_json_count(animations) - 1; i >= 0; i--) {
        const char *name = sinew_json_string(sinew_json_get(sinew_json_at(animations, i), "name"));
        if (name && sn_names_find(&names, name) >= 0)
            named[sn_names_find(&names, name)].source = sinew_json_at(animations, i);
    }
    for (int i = 0; i < count && sn_write_ok(writer); i++) {
        const sinew_clip *clip = clip_at(writer, i);
        const namesakes *all = &named[sn_names_find(&names, sinew_clip_name(clip))];
        const bool aliased = all->clip_count > 1 && sinew_clip_alias(clip);
        write_clip(writer, clip, aliased ? sinew_clip_alias(clip) : sinew_clip_name(clip), all->source);
    }
}

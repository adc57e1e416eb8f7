/* What a graph says of clips: its own, their events, its clip sets, and the warps that events mark. */
#include "io/graph/reader.h"

/* The model's clips, the graph's `own` and the context's. Each replaces an earlier one with its name. */
static void know_clips(sn_graph_reader *reader, const sinew_clip *const *own, int own_count) {
    const sinew_graph_context *context = &reader->context;
    const size_t first_own = (size_t)sinew_model_clip_count(context->model);
    const size_t first_given = first_own + (size_t)own_count;
    const size_t total = first_given + (size_t)context->clip_count;
    reader->clips = SN_TAKE(reader->arena, sn_known_clip, 2 * total);
    /* The aliases come first, so that a clip's own name replaces one. */
    for (size_t i = 0; reader->clips && i < 2 * total; i++) {
        const size_t at = i < total ? i : i - total;
        const sinew_clip *clip = at < first_own     ? sinew_model_clip(context->model, (int)at)
                                 : at < first_given ? own[at - first_own]
                                                    : context->clips[at - first_given];
        const char *name = i < total ? sinew_clip_alias(clip) : sinew_clip_name(clip);
        const int index = sn_names_add(&reader->clip_names, reader->arena, name);
        if (index >= 0)
            reader->clips[index] = (sn_known_clip){.clip = clip, .own = at >= first_own && at < first_given};
    }
    sn_form_allocated(reader->form, !reader->arena->failed);
}

const sinew_event_desc *sn_known_event(const sn_known_clip *known, int index) {
    if (!known->events)
        return sinew_clip_event(known->clip, index);
    return index < known->events->event_count ? &known->events->events[index] : NULL;
}

static void lint_events(sinew_form *form, const sinew_json *list, const sinew_clip *clip) {
    const double slack = 1e-3; /* for a clip's length, written in a few decimals */
    for (int i = 0; i < sinew_json_count(list); i++) {
        const sinew_json *time = sinew_json_get(sinew_json_at(list, i), "time");
        if (sinew_json_number(time, 0) > sinew_clip_duration(clip) + slack)
            sn_form_warn(form, time,
                         "this is past the end of \"%.200s\", which lasts %.4g seconds, so the event comes at its end",
                         sinew_clip_name(clip), sinew_clip_duration(clip));
    }
}

static const sn_known_clip *find_known(const sn_graph_reader *reader, const char *name) {
    const int index = sn_names_find(&reader->clip_names, name);
    return index < 0 ? NULL : &reader->clips[index];
}

/* Notes a clip's events under its name and its alias, where they still mean it. */
static void note_events(sn_graph_reader *reader, const sinew_clip *clip, const sinew_clip_events_desc *desc,
                        bool from_code) {
    const char *names[] = {sinew_clip_name(clip), sinew_clip_alias(clip)};
    for (int i = 0; i < 2; i++) {
        const int index = sn_names_find(&reader->clip_names, names[i]);
        if (index >= 0 && reader->clips[index].clip == clip) {
            reader->clips[index].events = desc;
            reader->clips[index].from_code = from_code;
        }
    }
}

static void add_events(sn_graph_reader *reader, const sinew_json *at, const sinew_clip_events_desc *desc) {
    sinew_error error;
    sinew_form_check(reader->form, at, sinew_graph_add_clip_events(reader->builder, desc, &error), &error);
}

static void give_context_events(sn_graph_reader *reader, const sinew_clip_events_desc *desc) {
    const sn_known_clip *known = find_known(reader, desc->clip);
    if (known && known->own && !known->from_code)
        add_events(reader, NULL, desc);
    if (known && !known->from_code)
        note_events(reader, known->clip, desc, true);
}

static void give_events(sn_graph_reader *reader, const sinew_json *map, int member,
                        const sinew_clip_events_desc *desc) {
    const sinew_json *name = sinew_json_key(map, member);
    const sn_known_clip *known = find_known(reader, desc->clip);
    sinew_error error;
    if (known)
        lint_events(reader->form, sinew_json_at(map, member), known->clip);
    else if (reader->clips_known && reader->form->warnings < SINEW_MAX_PROBLEMS &&
             sn_names_require(&reader->clip_names, "clip", desc->clip, &error) < 0)
        sn_form_warn(reader->form, name, "these events are not used: %s", error.message);
    if (known && known->from_code)
        return;
    add_events(reader, name, desc);
    if (known)
        note_events(reader, known->clip, desc, false);
}

/* The context's events, and then the graph's. NULL after an error. */
static const sinew_clip_events_desc *list_all_events(sn_graph_reader *reader, const sinew_json *map) {
    const sinew_graph_context *context = &reader->context;
    const sinew_clip_events_desc *own = sn_form_clip_events(reader->form, reader->arena, map);
    sinew_clip_events_desc *all =
        SN_TAKE(reader->arena, sinew_clip_events_desc, context->event_count + sinew_json_count(map));
    if (!own || !sn_form_allocated(reader->form, all != NULL))
        return NULL;
    for (int i = 0; i < context->event_count; i++) {
        sinew_error error;
        sinew_status status = SN_READ_ELEMENT(&all[i], context->events, i, &error);
        if (status == SINEW_OK)
            status = all[i].clip ? sn_check_array("events", all[i].events, all[i].event_count, &error)
                                 : sn_fail_null(&error, "the clip of some events");
        if (!sinew_form_check(reader->form, NULL, status, &error))
            return NULL;
    }
    for (int i = 0; i < sinew_json_count(map); i++)
        all[context->event_count + i] = own[i];
    return all;
}

void sn_graph_read_clips(sn_graph_reader *reader, const sinew_json *entries, const sinew_json *events,
                         const sinew_json *root_motion) {
    const sinew_clip_events_desc *all = list_all_events(reader, events);
    const int given = reader->context.event_count;
    const int total = all ? given + sinew_json_count(events) : 0;
    reader->clips_known = reader->rig != NULL;
    int count = 0;
    const sinew_clip *const *own =
        entries ? sn_graph_load_clips(reader, entries, root_motion, all, total, &count) : NULL;
    know_clips(reader, own, count);
    for (int i = 0; i < total && !reader->form->stopped; i++)
        if (i < given)
            give_context_events(reader, &all[i]);
        else
            give_events(reader, events, i - given, &all[i]);
}

void sn_graph_note_played(sn_graph_reader *reader, const char *name) {
    if (name)
        sn_form_allocated(reader->form, sn_names_add(&reader->played, reader->arena, name) >= 0);
}

static void lint_swap(sn_graph_reader *reader, const sinew_json *key) {
    const char *name = sinew_json_string(key);
    /* Code may assign any clip to a state. */
    const bool assignable =
        reader->assigned.count && (!reader->clips_known || sn_names_find(&reader->clip_names, name) >= 0);
    sinew_error error;
    if (!assignable && reader->form->warnings < SINEW_MAX_PROBLEMS && sn_names_find(&reader->assigned, name) < 0 &&
        sn_names_require(&reader->played, "state, child or played clip", name, &error) < 0)
        sn_form_warn(reader->form, key, "this replaces nothing: %s", error.message);
}

static void read_clip_set(sn_graph_reader *reader, const sinew_json *name, const sinew_json *map) {
    sinew_form *form = reader->form;
    sinew_clip_swap *swaps = SN_TAKE(reader->arena, sinew_clip_swap, sinew_json_count(map));
    sinew_clip_set_desc desc = {.size = sizeof desc, .name = sinew_json_string(name), .swaps = swaps};
    if (!sn_form_allocated(form, swaps != NULL))
        return;
    const int errors = form->errors;
    sinew_form_value(form, map, &(sinew_field){desc.name, .types = SINEW_FIELD_TYPE(OBJECT), .keyed = true});
    const bool sound = form->errors == errors;
    for (int i = 0; sinew_json_key(map, i) && !form->stopped; i++) {
        const sinew_json *to = sinew_json_at(map, i);
        const sinew_clip_swap swap = {sinew_json_string(sinew_json_key(map, i)), sinew_json_string(to)};
        lint_swap(reader, sinew_json_key(map, i));
        if (sinew_form_value(form, to,
                             &(sinew_field){swap.from, .types = SINEW_FIELD_TYPE(STRING) | SINEW_FIELD_TYPE(NULL)}) &&
            (!swap.to || !reader->clips_known || sn_graph_require(reader, &reader->clip_names, "clip", to) >= 0) &&
            sound)
            swaps[desc.swap_count++] = swap;
    }
    sinew_error error;
    sinew_form_check(form, name, sinew_graph_add_clip_set(reader->builder, &desc, &error), &error);
}

void sn_graph_read_clip_sets(sn_graph_reader *reader, const sinew_json *map) {
    if (!sn_graph_within_limit(reader->form, map, "clip sets", SINEW_MAX_CLIP_SETS))
        return;
    for (int i = 0; i < sinew_json_count(map) && !reader->form->stopped; i++)
        read_clip_set(reader, sinew_json_key(map, i), sinew_json_at(map, i));
}

/* The names of all the clips' events. False if they cannot all be known. */
static bool list_events(sn_graph_reader *reader, sn_names *names) {
    for (int i = 0; reader->clips_known && i < reader->clip_names.count; i++) {
        for (int event = 0; sn_known_event(&reader->clips[i], event); event++)
            sn_names_add(names, reader->arena, sn_known_event(&reader->clips[i], event)->name);
    }
    return sn_form_allocated(reader->form, !reader->arena->failed) && reader->clips_known;
}

/* A mirrored state has its clip's events with their sides swapped. */
static bool may_come_by_mirroring(const sn_graph_reader *reader, const sn_names *events, const char *name) {
    sn_side_name buffer;
    return sn_names_find(events, sn_lint_mirrored_name(reader, name, &buffer)) >= 0;
}

static void read_warp(sn_graph_reader *reader, const sinew_json *json, const sn_names *events) {
    sinew_form *form = reader->form;
    sinew_warp_desc desc = {.size = sizeof desc};
    const sinew_json *parts = NULL;
    const sinew_field fields[] = {{"name", .string = &desc.name, .required = true},
                                  {"event", .string = &desc.event},
                                  {"parts", .value = &parts, .types = SINEW_FIELD_TYPE(ARRAY)},
                                  {0}};
    sinew_form_read(form, json, "a warp", fields);
    if (parts && !sinew_json_count(parts))
        sn_form_error(form, parts, "a warp needs at least one part; without \"parts\" it has those of \"rootMotion\"");
    sn_form_root_parts(form, parts, &desc.parts);
    if (!desc.name)
        return;
    sinew_error error;
    const char *event = desc.event ? desc.event : desc.name;
    if (events && sn_names_require(events, "event", event, &error) < 0 && !may_come_by_mirroring(reader, events, event))
        sn_form_warn(form, sn_form_place(json, desc.event ? "event" : "name"),
                     "no clip marks this warp, so it bends nothing: %s", error.message);
    sinew_form_check(form, json, sinew_graph_add_warp(reader->builder, &desc, &error), &error);
}

void sn_graph_read_warps(sn_graph_reader *reader, const sinew_json *list, const sinew_json *root_motion) {
    if (!sinew_json_count(list) || !sn_graph_within_limit(reader->form, list, "warps", SINEW_MAX_WARPS))
        return;
    if (!root_motion && !reader->context.root_motion)
        sn_form_warn(reader->form, list,
                     "warps bend root motion, and the graph has no \"rootMotion\"; add it, unless code sets it");
    sn_names events = {0};
    const bool known = list_events(reader, &events);
    for (int i = 0; i < sinew_json_count(list) && !reader->form->stopped; i++)
        read_warp(reader, sinew_json_at(list, i), known ? &events : NULL);
}

#include "control/conditions.h"

/* The transitions that lead out of groups, and then into others. */
typedef struct route {
    const sn_transition *steps[2 * SINEW_MAX_GROUP_DEPTH];
    int count, state;
} route;

/* Where the first of a list whose conditions hold leads, or `otherwise`. */
static int follow(const sn_layer *layer, sn_exits list, int otherwise, double time, route *way) {
    for (int rank = list.first; rank < list.first + list.count; rank++)
        if (sn_failing_condition(layer, layer->bound->source->ranked[rank], time) < 0)
            return (way->steps[way->count++] = layer->bound->source->ranked[rank])->to;
    return otherwise;
}

static void find_route(const sn_layer *layer, const sn_transition *transition, double time, route *way) {
    const sn_graph_layer *source = layer->bound->source;
    int end = transition ? transition->to : SN_END;
    way->count = 0;
    for (int group = transition ? transition->scope : -1; end == SN_END && group >= 0;
         group = source->groups[group].parent)
        end = follow(layer, source->groups[group].on_exit, SN_END, time, way);
    if (end == SN_END)
        end = source->entry;
    while (end <= SN_FIRST_GROUP) {
        const sn_group *group = &source->groups[sn_group_end(end)];
        end = follow(layer, group->starts, group->entry, time, way);
    }
    way->state = end;
}

int sn_destination(const sn_layer *layer, const sn_transition *transition, double time) {
    route way;
    find_route(layer, transition, time, &way);
    return way.state;
}

static void use_own_triggers(const sn_layer *layer, const sn_transition *transition, double time) {
    for (int i = 0; i < transition->desc.condition_count; i++) {
        if (layer->machine->graph->parameters[transition->tests[i].parameter].type != SINEW_PARAMETER_TRIGGER)
            continue;
        /* A condition that holds because the trigger is not set uses nothing. */
        if (sn_value_seen(layer, transition->tests[i].parameter, time) != 0) {
            sn_parameters(layer->control)[transition->tests[i].parameter].used_by = (uint16_t)(layer->index + 1);
            layer->control->triggers_expire = true;
        }
    }
}

void sn_use_triggers(const sn_layer *layer, const sn_transition *transition, double time) {
    route way;
    find_route(layer, transition, time, &way);
    if (transition && transition->from != SN_START)
        use_own_triggers(layer, transition, time);
    for (int i = 0; i < way.count; i++)
        use_own_triggers(layer, way.steps[i], time);
}

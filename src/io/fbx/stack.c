/* Follows a take's connections: from its layers to their curve nodes, and from those to curves and to properties. */
#include "io/fbx/stack.h"

enum {
    WEIGHT,
    MUTE,
    BLEND_MODE,
    ROTATION_MODE,
    SCALE_MODE,
    LAYER_PROPERTIES
};

typedef struct gatherer {
    sn_fbx_stack *stack;
    sn_fbx_recent_times recent;
    double first_key, last_key; /* of the curves that move */
} gatherer;

/* A curve node's components are `d|X`, `d|Y` and `d|Z`; a lone number's is named after its property. */
static int component_of(sn_fbx_text name) {
    return sn_fbx_is(name, "d|Y") || sn_fbx_is(name, "Y") ? 1 : sn_fbx_is(name, "d|Z") || sn_fbx_is(name, "Z") ? 2 : 0;
}

/* A component with no curve has the curve node's value for it, or else `rest`. */
static sn_fbx_driver read_curve_node(gatherer *self, const sn_fbx_object *object, int width, sn_vec3 rest) {
    sn_fbx *fbx = self->stack->fbx;
    sn_fbx_driver driver = {0};
    FOR_LINKS(link, &fbx->document, object->sources, SN_FBX_CURVE) {
        const sn_fbx_curve *curve = sn_fbx_read_curve(fbx, link->object, &self->recent);
        driver.curves[component_of(link->property)] = curve;
        if (curve && curve->moves) {
            self->first_key = SN_MIN(self->first_key, curve->times[0]);
            self->last_key = SN_MAX(self->last_key, curve->times[curve->key_count - 1]);
        }
    }
    if (driver.curves[0] && (width == 1 || (driver.curves[1] && driver.curves[2])))
        return driver;
    static const char *const names[] = {"d|X", "d|Y", "d|Z", "d|DeformPercent", "d|Visibility"};
    sn_fbx_property values[SN_COUNT_OF(names)] = {{.numbers = {rest.x}}, {.numbers = {rest.y}}, {.numbers = {rest.z}}};
    sn_fbx_read_properties(&fbx->document, object->record, names, SN_COUNT_OF(names), values);
    for (int i = 0; i < SN_COUNT_OF(names); i++)
        if (i < 3 || values[i].given)
            driver.values[i < 3 ? i : 0] = values[i].numbers[0];
    return driver;
}

static void add_driver(gatherer *self, const sn_fbx_layer *layer, const sn_fbx_object *curve_node, int width,
                       sn_vec3 rest, sn_fbx_property_drivers *drivers) {
    sn_fbx_driver *driver = SN_FBX_SCRATCH(self->stack->fbx, curve_node->record, sn_fbx_driver, 1);
    if (!driver || (drivers->highest && drivers->highest->layer == layer))
        return;
    *driver = read_curve_node(self, curve_node, width, rest);
    driver->layer = layer;
    *(drivers->highest ? &drivers->highest->above : &drivers->lowest) = driver;
    drivers->highest = driver;
}

/* For a property that the model cannot animate. */
static void warn_if_it_moves(gatherer *self, const sn_fbx_object *curve_node, const sn_fbx_link *target) {
    sn_fbx *fbx = self->stack->fbx;
    gatherer apart = *self;
    const sn_fbx_driver driver = read_curve_node(&apart, curve_node, 3, (sn_vec3){0});
    for (int i = 0; i < 3; i++)
        if (driver.curves[i] && driver.curves[i]->moves)
            sn_import_warn(fbx->import, target->object->record,
                           "the animation of \"%.*s\" is left out: only nodes, blend shapes and visibility move",
                           (int)SN_MIN(target->property.length, 100), target->property.start);
}

static void drive_node(gatherer *self, const sn_fbx_layer *layer, const sn_fbx_object *curve_node,
                       const sn_fbx_link *target) {
    sn_fbx *fbx = self->stack->fbx;
    const int index = fbx->node_indices[target->object->index];
    const sn_fbx_node *node = &fbx->nodes[index];
    sn_fbx_node_drivers **drivers = &self->stack->nodes[index];
    for (int i = 0; i <= SN_FBX_VISIBILITY; i++) {
        if (!sn_fbx_is(target->property, sn_fbx_node_properties[i]))
            continue;
        if (!*drivers)
            *drivers = SN_FBX_SCRATCH(fbx, curve_node->record, sn_fbx_node_drivers, 1);
        if (*drivers && i == SN_FBX_VISIBILITY)
            add_driver(self, layer, curve_node, 1, (sn_vec3){.x = node->visible}, &(*drivers)->of[i]);
        else if (*drivers)
            add_driver(self, layer, curve_node, 3, node->terms[i], &(*drivers)->of[i]);
        return;
    }
    if (sn_fbx_starts(target->property, "Geometric"))
        warn_if_it_moves(self, curve_node, target);
}

static bool shows_in_material(sn_fbx_text property) {
    return sn_fbx_starts(property, "Diffuse") || sn_fbx_starts(property, "Emissive") ||
           sn_fbx_starts(property, "Transparen");
}

static void read_layer_curves(gatherer *self, sn_fbx_layer *layer, const sn_fbx_object *object) {
    sn_fbx *fbx = self->stack->fbx;
    sn_fbx_document *document = &fbx->document;
    FOR_LINKS(link, document, object->sources, SN_FBX_CURVE_NODE) {
        const sn_fbx_object *curve_node = link->object;
        if (sn_fbx_is(link->property, "Weight"))
            layer->percent_curve = read_curve_node(self, curve_node, 1, (sn_vec3){0}).curves[0];
        if (link->property.length)
            continue;
        FOR_LINKS(target, document, curve_node->destinations, SN_FBX_MODEL) {
            drive_node(self, layer, curve_node, target);
        }
        FOR_LINKS(target, document, curve_node->destinations, SN_FBX_CHANNEL) {
            const int channel = target->object->index;
            if (sn_fbx_is(target->property, "DeformPercent"))
                add_driver(self, layer, curve_node, 1, (sn_vec3){.x = fbx->channels[channel].percent},
                           &self->stack->channels[channel]);
        }
        FOR_LINKS(target, document, curve_node->destinations, SN_FBX_MATERIAL) {
            if (shows_in_material(target->property) && !fbx->import->options.skip_meshes)
                warn_if_it_moves(self, curve_node, target);
        }
    }
}

static void read_layer(gatherer *self, const sn_fbx_object *object, bool base) {
    static const char *const names[LAYER_PROPERTIES] = {"Weight", "Mute", "BlendMode", "RotationAccumulationMode",
                                                        "ScaleAccumulationMode"};
    sn_fbx_stack *stack = self->stack;
    sn_fbx_property properties[LAYER_PROPERTIES] = {[WEIGHT].numbers = {100}, [BLEND_MODE].given = true};
    sn_fbx_read_properties(&stack->fbx->document, object->record, names, LAYER_PROPERTIES, properties);
    if (properties[MUTE].numbers[0] != 0)
        return;
    sn_fbx_layer *layer = &stack->layers[stack->layer_count++];
    layer->base = base;
    layer->percent = properties[WEIGHT].numbers[0];
    layer->blend = (sn_fbx_blend)sn_fbx_choice(&properties[BLEND_MODE], SN_FBX_PASS_THROUGH, SN_FBX_OVERRIDE);
    layer->whole_rotations = properties[ROTATION_MODE].numbers[0] == 0;
    layer->multiplies_scales = properties[SCALE_MODE].numbers[0] == 0;
    read_layer_curves(self, layer, object);
}

/* Older readers find the takes in a list of their own, and some exporters give their times only there. */
static void read_listed_range(sn_fbx_stack *stack, const sn_fbx_object *object) {
    sn_fbx_document *document = &stack->fbx->document;
    const sn_fbx_record *list = sn_fbx_child(document, &document->root, "Takes");
    for (const sn_fbx_record *take = list ? list->children : NULL; take; take = take->next) {
        sn_fbx_cursor cursor = sn_fbx_values(document, take);
        if (!sn_import_spend(document->import, take, 1, sizeof *take))
            return;
        if (!sn_fbx_is(take->name, "Take") || !sn_fbx_same(sn_fbx_next(&cursor).text, object->name))
            continue;
        cursor = sn_fbx_values(document, sn_fbx_child(document, take, "LocalTime"));
        stack->start = (double)sn_fbx_next(&cursor).integer;
        stack->stop = (double)sn_fbx_next(&cursor).integer;
    }
}

static void read_range(const gatherer *self, const sn_fbx_object *object) {
    static const char *const names[] = {"LocalStart", "LocalStop", "ReferenceStart", "ReferenceStop"};
    sn_fbx_stack *stack = self->stack;
    sn_fbx_property times[SN_COUNT_OF(names)] = {0};
    sn_fbx_read_properties(&stack->fbx->document, object->record, names, SN_COUNT_OF(names), times);
    const sn_fbx_property *range = times[0].given || times[1].given ? times : times + 2;
    stack->start = sn_clamp(range[0].numbers[0], -0x1p63, 0x1p63);
    stack->stop = sn_clamp(range[1].numbers[0], -0x1p63, 0x1p63);
    if (!range[0].given && !range[1].given)
        read_listed_range(stack, object);
    /* A take that has no times lasts as long as its keys; one that starts where it stops is a pose. */
    if (stack->stop < stack->start || (stack->start == 0 && stack->stop == 0)) {
        const bool moves = self->first_key <= self->last_key;
        stack->start = moves ? SN_MIN(self->first_key, 0) : 0;
        stack->stop = moves ? self->last_key : 0;
    }
}

bool sn_fbx_read_stack(sn_fbx_stack *stack, const sn_fbx_object *object) {
    sn_fbx *fbx = stack->fbx;
    int layer_count = 0;
    FOR_LINKS(link, &fbx->document, object->sources, SN_FBX_LAYER) {
        layer_count++;
    }
    stack->layers = SN_FBX_SCRATCH(fbx, object->record, sn_fbx_layer, layer_count);
    gatherer self = {.stack = stack, .first_key = INFINITY, .last_key = -INFINITY};
    bool base = true;
    FOR_LINKS(link, &fbx->document, object->sources, SN_FBX_LAYER) {
        read_layer(&self, link->object, base);
        base = false;
    }
    read_range(&self, object);
    return sn_fbx_ok(fbx);
}

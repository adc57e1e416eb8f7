/* Model objects: their tree, and what each is at rest. */
#include "io/fbx/fbx.h"

enum {
    VISIBILITY = SN_FBX_TERMS,
    INHERITS_VISIBILITY,
    GEOMETRIC_TRANSLATION,
    GEOMETRIC_ROTATION,
    GEOMETRIC_SCALING,
    ORDER,
    ROTATION_ACTIVE,
    FOR_LIMITS_ONLY,
    INHERITANCE,
    PROPERTIES
};

const char *const sn_fbx_node_properties[PROPERTIES] = {"Lcl Translation",
                                                        "Lcl Rotation",
                                                        "Lcl Scaling",
                                                        "PreRotation",
                                                        "PostRotation",
                                                        "RotationOffset",
                                                        "RotationPivot",
                                                        "ScalingOffset",
                                                        "ScalingPivot",
                                                        "Visibility",
                                                        "Visibility Inheritance",
                                                        "GeometricTranslation",
                                                        "GeometricRotation",
                                                        "GeometricScaling",
                                                        "RotationOrder",
                                                        "RotationActive",
                                                        "RotationSpaceForLimitOnly",
                                                        "InheritType"};

/* A Model object's relatives, as 1 plus their indices among those objects, or 0. */
typedef struct family {
    int parent, first_child, last_child, next_sibling;
} family;

/* Entry 0 stands for the scene. */
static family *find_families(sn_fbx *fbx) {
    const int count = fbx->objects.counts[SN_FBX_MODEL];
    family *families = SN_FBX_SCRATCH(fbx, NULL, family, count + 1);
    for (int i = 1; families && i <= count; i++) {
        const sn_fbx_object *model = fbx->objects.of[SN_FBX_MODEL][i - 1];
        FOR_LINKS(link, &fbx->document, model->destinations, SN_FBX_MODEL) {
            if (link->property.length)
                continue;
            if (!families[i].parent)
                families[i].parent = link->object->index + 1;
            else if (families[i].parent != link->object->index + 1)
                sn_import_warn(fbx->import, model->record, "it has several parents, and appears under the first only");
        }
        family *parent = &families[families[i].parent];
        *(parent->last_child ? &families[parent->last_child].next_sibling : &parent->first_child) = i;
        parent->last_child = i;
    }
    return sn_fbx_ok(fbx) ? families : NULL;
}

static bool order_nodes(sn_fbx *fbx) {
    const int count = fbx->objects.counts[SN_FBX_MODEL];
    const family *families = find_families(fbx);
    if (!families)
        return false;
    for (int i = 0; i < count; i++)
        fbx->node_indices[i] = -1;
    for (int at = families[0].first_child; at;) {
        sn_fbx_node *node = &fbx->nodes[fbx->node_count];
        node->object = fbx->objects.of[SN_FBX_MODEL][at - 1];
        node->parent = families[at].parent ? fbx->node_indices[families[at].parent - 1] : -1;
        fbx->node_indices[at - 1] = fbx->node_count++;
        if (families[at].first_child) {
            at = families[at].first_child;
            continue;
        }
        while (at && !families[at].next_sibling)
            at = families[at].parent;
        at = families[at].next_sibling;
    }
    for (int i = 0; i < count; i++)
        if (fbx->node_indices[i] < 0)
            return sn_import_fail(fbx->import, fbx->objects.of[SN_FBX_MODEL][i]->record, "its parents form a loop");
    return true;
}

/*
 * Blender works in metres, and writes centimetres by scaling each root by 100. Taking that scale and the unit together
 * leaves the root's own.
 */
static double unit_of_root(const sn_fbx *fbx, sn_vec3 scaling) {
    const double unit = fbx->space.unit;
    const double size = cbrt(fabs(scaling.x * scaling.y * scaling.z));
    const bool cancels = fabs(size * unit - 1) < 1e-4;
    return cancels || (fbx->from_blender && size > 0 && fabs(log(size * unit)) < fabs(log(size))) ? 1 : unit;
}

static void read_node(sn_fbx *fbx, sn_fbx_node *node, const sn_fbx_property *defaults) {
    sn_fbx_property properties[PROPERTIES];
    memcpy(properties, defaults, sizeof properties);
    sn_fbx_read_properties(&fbx->document, node->object->record, sn_fbx_node_properties, PROPERTIES, properties);
    for (int i = 0; i < SN_FBX_TERMS; i++)
        node->terms[i] = sn_fbx_vector(&properties[i]);
    for (int i = 0; i < SN_COUNT_OF(node->geometric); i++)
        node->geometric[i] = sn_fbx_vector(&properties[GEOMETRIC_TRANSLATION + i]);
    node->rotation_active = properties[ROTATION_ACTIVE].numbers[0] != 0 && properties[FOR_LIMITS_ONLY].numbers[0] == 0;
    node->order = node->rotation_active ? sn_fbx_choice(&properties[ORDER], SN_FBX_LAST_ORDER, SN_FBX_XYZ) : SN_FBX_XYZ;
    node->visible = properties[VISIBILITY].numbers[0] >= 0.5;
    node->inherits_visibility = properties[INHERITS_VISIBILITY].numbers[0] != 0;
    node->mesh = sn_fbx_first(&fbx->document, node->object->sources, SN_FBX_MESH);

    const sn_fbx_node *parent = node->parent < 0 ? NULL : &fbx->nodes[node->parent];
    node->unit = parent ? parent->unit : unit_of_root(fbx, node->terms[SN_FBX_SCALING]);
    node->inheritance = SN_FBX_SCALE_PLAIN;
    node->scale_source = -1;
    if (!parent)
        return;
    node->inheritance =
        (sn_fbx_inheritance)sn_fbx_choice(&properties[INHERITANCE], SN_FBX_SCALE_IGNORED, SN_FBX_SCALE_PLAIN);
    if (node->inheritance != SN_FBX_SCALE_PLAIN)
        node->scale_source = node->inheritance == SN_FBX_SCALE_OWN_AXES ? node->parent : parent->scale_source;
}

bool sn_fbx_read_nodes(sn_fbx *fbx) {
    const int count = fbx->objects.counts[SN_FBX_MODEL];
    sn_import_add_nodes(fbx->import, NULL, count);
    fbx->nodes = SN_FBX_KEEP(fbx, NULL, sn_fbx_node, count);
    fbx->node_indices = SN_FBX_KEEP(fbx, NULL, int, count);
    if (!sn_fbx_ok(fbx) || !order_nodes(fbx))
        return false;
    sn_fbx_property defaults[PROPERTIES] = {[SN_FBX_SCALING].numbers = {1, 1, 1},
                                            [VISIBILITY].numbers = {1},
                                            [INHERITS_VISIBILITY].numbers = {1},
                                            [GEOMETRIC_SCALING].numbers = {1, 1, 1},
                                            [ROTATION_ACTIVE].numbers = {1}};
    sn_fbx_read_template(&fbx->document, "Model", sn_fbx_node_properties, PROPERTIES, defaults);
    for (int i = 0; i < count && sn_fbx_ok(fbx); i++) {
        sn_fbx_node *node = &fbx->nodes[i];
        read_node(fbx, node, defaults);
        fbx->import->nodes[i].name = sn_fbx_string(&fbx->document, node->object->record, node->object->name);
    }
    return sn_fbx_ok(fbx);
}

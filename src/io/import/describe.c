/* The descriptions that a reader adds. */
#include "io/import/import.h"
#include "io/json/unicode.h"

#include <limits.h>
#include <string.h>

/* What the built assets take, at most. */
enum {
    BYTES_A_NODE = 512,
    BYTES_A_PROPERTY = 512,
    BYTES_A_CLIP = 1024,
    BYTES_A_SKIN = 1024,
    BYTES_A_JOINT = 64
};

static bool reserve_nodes(sn_import *import, const void *where, int count) {
    if (count <= import->node_capacity && import->nodes)
        return true;
    const int capacity = SN_MAX(count, 2 * SN_MIN(import->node_capacity, INT_MAX / 2));
    sinew_node_desc *nodes = SN_IMPORT_TAKE(import, where, sinew_node_desc, capacity);
    sinew_transform *rests = SN_IMPORT_TAKE(import, where, sinew_transform, capacity);
    if (!nodes || !rests)
        return false;
    for (int i = 0; import->nodes && i < import->node_count; i++) {
        nodes[i] = import->nodes[i];
        rests[i] = import->rests[i];
    }
    import->nodes = nodes;
    import->rests = rests;
    import->node_capacity = capacity;
    return true;
}

int sn_import_add_nodes(sn_import *import, const void *where, int count) {
    const int first = import->node_count;
    if (count > import->files.limits.nodes - first)
        sn_import_fail_limit(import, where, "the number of nodes", SN_LIMIT_NODES);
    if (!sn_import_spend(import, where, (uint64_t)count, BYTES_A_NODE) || !reserve_nodes(import, where, first + count))
        return -1;
    for (; import->node_count < first + count; import->node_count++) {
        import->nodes[import->node_count] = (sinew_node_desc){.size = sizeof(sinew_node_desc), .parent = -1};
        import->rests[import->node_count] = (sinew_transform)SINEW_TRANSFORM_IDENTITY;
    }
    return first;
}

int sn_import_add_property(sn_import *import, const void *where, const sinew_property_desc *property) {
    sn_import_spend(import, where, 1, BYTES_A_PROPERTY);
    import->properties = sn_import_grow(import, where, import->properties, import->property_count, sizeof *property);
    sn_names_add(&import->property_names, &import->arena, property->name);
    if (!sn_import_check_arena(import))
        return -1;
    import->properties[import->property_count] = *property;
    return import->property_count++;
}

sinew_clip_desc *sn_import_add_clip(sn_import *import, const void *where, const char *name) {
    sn_import_spend(import, where, 1, BYTES_A_CLIP);
    import->clips = sn_import_grow(import, where, import->clips, import->clip_count, sizeof *import->clips);
    if (!sn_import_ok(import))
        return NULL;
    sinew_clip_desc *clip = &import->clips[import->clip_count++];
    *clip = (sinew_clip_desc){.size = sizeof *clip, .name = name && *name ? name : NULL};
    return clip;
}

int sn_import_add_skin(sn_import *import, const void *where, const sinew_skin_desc *skin) {
    sn_import_spend(import, where, BYTES_A_SKIN + (uint64_t)skin->joint_count * BYTES_A_JOINT, 1);
    import->skins = sn_import_grow(import, where, import->skins, import->skin_count, sizeof *skin);
    if (!sn_import_ok(import))
        return -1;
    import->skins[import->skin_count] = *skin;
    return import->skin_count++;
}

const char *sn_import_name(sn_import *import, const void *where, const char *text, size_t length) {
    char *name = SN_IMPORT_TAKE(import, where, char, (uint64_t)length + 1);
    if (!name || !length)
        return name;
    memcpy(name, text, length);
    for (size_t at = 0; at < length;) {
        uint32_t code;
        const size_t size = name[at] ? sn_utf8_read(name + at, &code) : 0;
        if (!size) {
            name[at] = '?';
            sn_import_warn(import, where, "text that is not UTF-8 was replaced with \"?\"");
        }
        at += SN_MAX(size, 1);
    }
    return name;
}

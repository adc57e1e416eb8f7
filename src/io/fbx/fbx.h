/*
 * One FBX import. The stages at the end of this file run in order.
 *
 * A take's curves cannot be played as they are: Euler angles, pivots and layers do not interpolate as a clip does. So
 * each take is baked: evaluated by FBX's rules at the instants of one timeline, into tracks of plain transforms. The
 * rest pose goes the same way, as a take with one instant.
 */
#ifndef SINEW_IO_FBX_FBX_H
#define SINEW_IO_FBX_FBX_H

#include "io/fbx/objects.h"
#include "io/fbx/transform.h"

/* How a node takes on its parent's scale, numbered as in the file. */
typedef enum sn_fbx_inheritance {
    SN_FBX_SCALE_OWN_AXES = 0, /* RrSs: along the child's axes, so without shear */
    SN_FBX_SCALE_PLAIN = 1,    /* RSrs: as matrices multiply */
    SN_FBX_SCALE_IGNORED = 2   /* Rrs: Maya's segment scale compensation */
} sn_fbx_inheritance;

/* A Model object. Its index is the same in the rig. */
typedef struct sn_fbx_node {
    const sn_fbx_object *object;
    int parent; /* an earlier node, or -1 */
    sn_vec3 terms[SN_FBX_TERMS];
    int order;
    bool rotation_active; /* without it, the order is XYZ and there is no pre- or post-rotation */
    sn_fbx_inheritance inheritance;
    int scale_source;     /* the ancestor whose scale multiplies its own, or -1 */
    sn_vec3 geometric[3]; /* a translation, rotation and scaling of its mesh alone */
    double unit;          /* the length in the rig of one unit of its space */
    bool needs_helper;
    int scaled; /* the node of the rig that has its scale, and so its mesh and skin: itself, or its helper */
    bool visible, inherits_visibility;
    bool hidden;    /* for good, by itself or an ancestor */
    int visibility; /* the rig's property, if a take changes it; or -1 */
    const sn_fbx_object *mesh;
} sn_fbx_node;

/* One of the shapes that a channel passes through, and a morph target. */
typedef struct sn_fbx_stop {
    const sn_fbx_object *shape;
    double percent;
    const char *name;
} sn_fbx_stop;

typedef struct sn_fbx_channel {
    double percent;     /* at rest */
    sn_fbx_stop *stops; /* by rising percent */
    int stop_count;
} sn_fbx_channel;

/* Values at each instant of a take; or one, if they do not move; or none, if the take leaves them at rest. */
typedef struct sn_fbx_track {
    float *values;
    int count;
} sn_fbx_track;

/* A node's tracks in one take, in the file's units and axes. */
typedef struct sn_fbx_motion {
    sn_fbx_track translation, rotation, scale, visibility;
    sn_fbx_track total_scale; /* with that of its scale_source */
} sn_fbx_motion;

typedef struct sn_fbx_take {
    const sn_fbx_object *stack; /* NULL for the rest pose */
    double duration;
    float *times;
    int time_count;
    sn_fbx_motion *motions; /* for each node */
    sn_fbx_track *percents; /* for each channel */
} sn_fbx_take;

typedef struct sn_fbx {
    sn_import *import;
    sn_fbx_document document;
    sn_arena scratch; /* for one take or one mesh */
    sn_fbx_objects objects;
    sn_fbx_space space;
    double ticks_a_second, ticks_a_frame;
    bool from_blender;

    sn_fbx_node *nodes; /* depth first */
    int node_count;
    int *node_indices;        /* for each Model object */
    sn_fbx_channel *channels; /* for each such object */
    sn_fbx_take *takes;       /* the rest pose, and then one for each AnimationStack */
    int take_count;
} sn_fbx;

/* Zeroed items that last until the reader ends, or for one take or mesh. NULL after any failure. */
#define SN_FBX_KEEP(fbx, where, type, count) \
    ((type *)sn_import_take((fbx)->import, &(fbx)->document.arena, where, (uint64_t)(count), sizeof(type)))
#define SN_FBX_SCRATCH(fbx, where, type, count) \
    ((type *)sn_import_take((fbx)->import, &(fbx)->scratch, where, (uint64_t)(count), sizeof(type)))

static inline bool sn_fbx_ok(const sn_fbx *fbx) {
    return sn_import_ok(fbx->import);
}

/* The value at an instant, of a track that has values of `width` floats. */
static inline const float *sn_fbx_at(sn_fbx_track track, int instant, int width) {
    return track.values + (track.count > 1 ? (size_t)instant * (size_t)width : 0);
}

/* A track, or the rest pose's if the take leaves it alone. */
#define SN_FBX_TRACK(fbx, take, node, field) \
    ((take)->motions[node].field.count ? (take)->motions[node].field : (fbx)->takes[0].motions[node].field)

/* The properties that a node's terms are read from, and then "Visibility". */
extern const char *const sn_fbx_node_properties[];

/* Visits the channels of a mesh, which may be NULL, in the order of its morph targets. */
#define FOR_CHANNELS(link, fbx, mesh)                                                             \
    FOR_LINKS(blend_shape, &(fbx)->document, (mesh) ? (mesh)->sources : NULL, SN_FBX_BLEND_SHAPE) \
    FOR_LINKS(link, &(fbx)->document, blend_shape->object->sources, SN_FBX_CHANNEL)

/* The weight of one of a channel's stops, when the channel is at `percent`. */
double sn_fbx_stop_weight(const sn_fbx_channel *channel, int stop, double percent);

/* A node's tracks in a take as the rig has them, with its helper's scale in `total_scale`, but in the file's units. */
sn_fbx_motion sn_fbx_flatten(sn_fbx *fbx, const sn_fbx_take *take, int index);

bool sn_fbx_read_settings(sn_fbx *fbx);
bool sn_fbx_read_nodes(sn_fbx *fbx);
bool sn_fbx_read_channels(sn_fbx *fbx);
bool sn_fbx_bake_takes(sn_fbx *fbx);
bool sn_fbx_add_helpers(sn_fbx *fbx);
bool sn_fbx_add_targets(sn_fbx *fbx);
bool sn_fbx_add_visibilities(sn_fbx *fbx);
bool sn_fbx_add_clips(sn_fbx *fbx);
bool sn_fbx_add_materials(sn_fbx *fbx);
bool sn_fbx_add_skins_and_parts(sn_fbx *fbx);
void sn_fbx_warn_of_omissions(sn_fbx *fbx);

#endif

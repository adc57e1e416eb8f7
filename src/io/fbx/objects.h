/* A file's objects, the connections between them, and their properties. */
#ifndef SINEW_IO_FBX_OBJECTS_H
#define SINEW_IO_FBX_OBJECTS_H

#include "base/vector.h"
#include "io/fbx/document.h"

typedef enum sn_fbx_kind {
    SN_FBX_OTHER,
    SN_FBX_MODEL, /* a node */
    SN_FBX_MESH,
    SN_FBX_SHAPE,
    SN_FBX_SURFACE, /* NURBS and patches */
    SN_FBX_SKIN,
    SN_FBX_CLUSTER, /* one joint of a skin */
    SN_FBX_BLEND_SHAPE,
    SN_FBX_CHANNEL, /* one slider of a blend shape */
    SN_FBX_VERTEX_CACHE,
    SN_FBX_MATERIAL,
    SN_FBX_TEXTURE,
    SN_FBX_LAYERED_TEXTURE,
    SN_FBX_VIDEO, /* an image */
    SN_FBX_STACK, /* a take */
    SN_FBX_LAYER,
    SN_FBX_CURVE_NODE, /* the curves of one property */
    SN_FBX_CURVE,
    SN_FBX_CONSTRAINT,
    SN_FBX_KINDS
} sn_fbx_kind;

/* A connection, as one of its ends sees it. */
typedef struct sn_fbx_link {
    struct sn_fbx_object *object; /* the other end */
    sn_fbx_text property;         /* of the destination; empty for the object as a whole */
    const struct sn_fbx_link *next;
} sn_fbx_link;

typedef struct sn_fbx_object {
    const sn_fbx_record *record;
    int64_t id;
    sn_fbx_text name, subtype;
    sn_fbx_kind kind;
    int index;                                 /* among those of its kind */
    const sn_fbx_link *sources, *destinations; /* in the file's order. A child is a source of its parent */
} sn_fbx_object;

typedef struct sn_fbx_objects {
    sn_fbx_object **of[SN_FBX_KINDS]; /* in the file's order */
    int counts[SN_FBX_KINDS];
} sn_fbx_objects;

bool sn_fbx_read_objects(sn_fbx_document *document, sn_fbx_objects *objects);
/* Gives the blend shapes of an older file the form of a newer one's. Such a channel's record lies in its mesh's. */
bool sn_fbx_upgrade_shapes(sn_fbx_document *document, sn_fbx_objects *objects);

/* The first link from `link` on that leads to an object of that kind. NULL if there is none, and after a failure. */
const sn_fbx_link *sn_fbx_seek(sn_fbx_document *document, const sn_fbx_link *link, sn_fbx_kind kind);
/* The object that it leads to, or NULL. */
const sn_fbx_object *sn_fbx_first(sn_fbx_document *document, const sn_fbx_link *links, sn_fbx_kind kind);

#define FOR_LINKS(link, document, links, kind)                                 \
    for (const sn_fbx_link *(link) = sn_fbx_seek(document, links, kind); link; \
         (link) = sn_fbx_seek(document, (link)->next, kind))

typedef struct sn_fbx_property {
    bool given;
    double numbers[3];
    sn_fbx_text text;
} sn_fbx_property;

/* Overwrites `properties[i]` where a record has the property `names[i]`. A number that is not finite is a failure. */
void sn_fbx_read_properties(sn_fbx_document *document, const sn_fbx_record *record, const char *const *names, int count,
                            sn_fbx_property *properties);
/* The same from the template of a type such as "Model", which holds the values that its objects leave out. */
void sn_fbx_read_template(sn_fbx_document *document, const char *type, const char *const *names, int count,
                          sn_fbx_property *properties);

static inline sn_vec3 sn_fbx_vector(const sn_fbx_property *property) {
    return (sn_vec3){property->numbers[0], property->numbers[1], property->numbers[2]};
}

/* An enum's value from 0 to `last`, or else `fallback`. */
static inline int sn_fbx_choice(const sn_fbx_property *property, int last, int fallback) {
    const double number = property->numbers[0];
    return property->given && number >= 0 && number <= last ? (int)number : fallback;
}

#endif

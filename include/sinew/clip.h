/** @file
 * A clip is a set of curves over one rig, with the events that fire as it plays.
 */
#ifndef SINEW_CLIP_H
#define SINEW_CLIP_H

#include <sinew/rig.h>

SINEW_BEGIN

/** An asset: curves packed for sampling at any time, bound to a rig. */
typedef struct sinew_clip sinew_clip;

/** What a curve animates. */
typedef enum sinew_channel {
    SINEW_CHANNEL_TRANSLATION = 0, /**< 3 floats a value */
    SINEW_CHANNEL_ROTATION = 1,    /**< 4 floats */
    SINEW_CHANNEL_SCALE = 2,       /**< 3 floats */
    SINEW_CHANNEL_WEIGHTS = 3,     /**< a float for each of the node's morph targets */
    SINEW_CHANNEL_WEIGHT = 4,      /**< 1 float, for the morph target `target` */
    SINEW_CHANNEL_PROPERTY = 5     /**< the property's width */
} sinew_channel;

/** How a curve moves between keys, as in glTF. */
typedef enum sinew_interpolation {
    SINEW_INTERPOLATION_LINEAR = 0,
    SINEW_INTERPOLATION_STEP = 1,
    SINEW_INTERPOLATION_CUBIC_SPLINE = 2 /**< a key has three values: in-tangent, value, out-tangent */
} sinew_interpolation;

/** One curve. Of two on the same channel, the later counts. */
typedef struct sinew_curve_desc {
    size_t size;
    sinew_channel channel;
    const char *name; /**< the node's name or path, or the property's name; if none matches, the curve is skipped */
    int index;        /**< the node or property, when `name` is NULL */
    int target;       /**< for SINEW_CHANNEL_WEIGHT */
    sinew_interpolation interpolation;
    int key_count;       /**< at least 1 */
    const float *times;  /**< never falling; a repeated time makes a jump. The clip starts at 0 in any case */
    const float *values; /**< key after key */
    size_t value_count;  /**< the number of floats in `values`, which is checked against the channel's width */
} sinew_curve_desc;

/** The most events of one clip that span a time. */
enum {
    SINEW_MAX_SPANS = 32
};

/** A named instant of a clip, or a span of it such as a hit window, with its payload. */
typedef struct sinew_event_desc {
    size_t size;
    double time; /**< clamped to the clip */
    const char *name;
    double number;
    const char *string; /**< may be NULL */
    const char *json;   /**< any other fields, as the text of a JSON object; may be NULL */
    double end_time;    /**< after `time`, to span until then, and clamped to the clip; 0 for an instant */
} sinew_event_desc;

/** What sinew_clip_create() needs. */
typedef struct sinew_clip_desc {
    size_t size;
    const char *name;
    const sinew_curve_desc *curves;
    int curve_count;
    const sinew_event_desc *events;
    int event_count;
    double duration;         /**< the clip lasts until its last key, or this long if that is longer */
    sinew_reporter reporter; /**< hears of skipped curves */
    const char *alias;       /**< a second name that finds it while no clip has that as its own; may be NULL */
} sinew_clip_desc;

/** Builds a clip. It is an error if it has curves and all are skipped. */
SINEW_API sinew_status sinew_clip_create(const sinew_rig *rig, const sinew_clip_desc *desc, sinew_clip **clip,
                                         sinew_error *error);

/** An entry of a name map. */
typedef struct sinew_rename {
    const char *from; /**< a node's name or path in the clip's rig, in any spelling that binding accepts */
    const char *to;   /**< likewise in the new rig */
} sinew_rename;

/** Options of sinew_clip_bind(). */
typedef struct sinew_bind_options {
    size_t size;
    const sinew_rename *renames;
    int rename_count;
    sinew_reporter reporter; /**< hears of skipped curves, and of doubtful matches */
    const char *name;        /**< Experimental: the bound clip's name, in place of the clip's name and alias; or NULL */
} sinew_bind_options;

/**
 * Makes a copy of a clip for another rig. A node is matched by the name map, else by its name, else by its name
 * without a prefix that ends in `:` or `|`, else by its name as three.js writes it; where names repeat, the paths
 * decide. Unnamed nodes are matched by the hierarchy. Morph targets are matched by name, or by position if no name
 * matches. Curves are converted where the two armatures rest in different axes or units. A clip that binds to nothing
 * is an error that shows names from both rigs.
 */
SINEW_API sinew_status sinew_clip_bind(const sinew_clip *clip, const sinew_rig *rig, const sinew_bind_options *options,
                                       sinew_clip **bound, sinew_error *error);

/** Makes a clip that shares this one's name and curves, and has these events in place of its own. */
SINEW_API sinew_status sinew_clip_with_events(const sinew_clip *clip, const sinew_event_desc *events, int count,
                                              sinew_clip **result, sinew_error *error);

/** Takes another reference. */
SINEW_API sinew_clip *sinew_clip_retain(const sinew_clip *clip);
/** Gives a reference back. */
SINEW_API void sinew_clip_release(const sinew_clip *clip);

/** The clip's name. */
SINEW_API const char *sinew_clip_name(const sinew_clip *clip);
/** Its second name, or NULL. A file's only clip has the file's name as one, if an exporter made its own up. */
SINEW_API const char *sinew_clip_alias(const sinew_clip *clip);
/** The clip's length. */
SINEW_API double sinew_clip_duration(const sinew_clip *clip);
/** The rig that it is bound to. */
SINEW_API const sinew_rig *sinew_clip_rig(const sinew_clip *clip);
/** Whether it has a curve on a channel of a node, or on the property of that index. */
SINEW_API bool sinew_clip_animates(const sinew_clip *clip, int index, sinew_channel channel);
/** The number of events. */
SINEW_API int sinew_clip_event_count(const sinew_clip *clip);
/** An event, in order of time. */
SINEW_API const sinew_event_desc *sinew_clip_event(const sinew_clip *clip, int event);
/** The bytes that it takes. */
SINEW_API size_t sinew_clip_memory(const sinew_clip *clip);

SINEW_END

#endif

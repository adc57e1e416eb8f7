/** @file
 * Experimental: this header may change in any release.
 *
 * Moving motion from one character to another, whatever their names, bone axes, units, rest poses and builds. It is
 * part of the library `sinew_motion`. Humanoids need no set-up; other creatures go by chains that you pair.
 *
 * Both rigs are compared in a T-pose, made from the first of these that is upright and symmetric: the bind pose, the
 * rest pose, and the pose with no rotations. Failing those, the source borrows the new rig's if its bones have the same
 * axes, and otherwise a clip shows it.
 *
 * A new clip has keys at the source's times, and more where those are over 50 ms apart, or 25 ms for splines. One that
 * moves the hips, legs and arms is taken as a whole pose, and keys every role but the fingers and face. Feet are
 * planted only if it moves the hips and the legs. A foot is down when it is slow and within 0.06 leg lengths of the
 * floor, or quite still on a stair.
 */
#ifndef SINEW_RETARGET_H
#define SINEW_RETARGET_H

#include <sinew/humanoid.h>
#include <sinew/model.h>
#include <sinew/pose_input.h>

SINEW_BEGIN

/** What is known of a pair of rigs. It keeps both alive, and has one owner. */
typedef struct sinew_retargeter sinew_retargeter;

/** How a retargeted clip keeps one foot's contacts with the ground. Each name may be NULL. */
typedef struct sinew_contact_names {
    const char *event;    /**< an event to add at each footfall, which can serve as a sync marker */
    const char *property; /**< a property of the new rig, one float wide: 1 while the foot is down, and otherwise 0 */
} sinew_contact_names;

/** A run of nodes in each rig, from an ancestor down to a descendant. The two may have any numbers of nodes. */
typedef struct sinew_chain_pair {
    size_t size;
    const char *from;            /**< the name or path of the first node in the motion's rig */
    const char *from_end;        /**< and of the last; NULL for a chain of one node */
    const char *to;              /**< the first node in the new rig */
    const char *to_end;          /**< and the last, or NULL */
    bool keep_shape;             /**< bends from its own rest pose, where otherwise it points as the source does */
    bool leg;                    /**< its last node is a foot, to be planted. Needs three nodes in each rig */
    sinew_contact_names contact; /**< for a leg */
} sinew_chain_pair;

/** Options of sinew_retargeter_create() and sinew_clip_retarget(). */
typedef struct sinew_retarget_options {
    size_t size;
    const sinew_humanoid *from_humanoid; /**< in place of the map of the motion's rig; or NULL */
    const sinew_humanoid *to_humanoid;   /**< in place of the new rig's; or NULL */
    const sinew_model *from_model;       /**< its bind pose is studied in place of the rest pose; or NULL */
    const sinew_model *to_model;         /**< likewise for the new rig */
    /** Chains override roles. Unless both rigs are humanoids, the first chain starts at the node that travels. */
    const sinew_chain_pair *chains;
    int chain_count;
    /**
     * A clip of the motion's rig that shows the body standing or walking. It tells how the joints are turned where the
     * rest pose makes no sense, and where the floor is. Without one, each clip speaks for itself.
     */
    const sinew_clip *example;
    double arm_spread;     /**< radians by which arms are held further from a wide body, from -pi/2 to pi/2 */
    bool loose_feet;       /**< does not plant the feet: the legs point exactly as the source's do */
    bool additive;         /**< for additive layers: the source's rest pose gives the new rig's, and feet are loose */
    const char *root_node; /**< the name or path of a node above the new hips that takes their travel; or NULL */
    unsigned root_parts;   /**< with `root_node`: the SINEW_ROOT_ flags of what it takes; 0 for X and Z */
    sinew_contact_names left_foot, right_foot;
    sinew_reporter reporter; /**< hears of each unsure role, and of what a clip loses; kept by the retargeter */
} sinew_retarget_options;

/** Studies two rigs. Without chains, it is an error that names the role and the reason if either is no humanoid. */
SINEW_API sinew_status sinew_retargeter_create(const sinew_rig *from, const sinew_rig *to,
                                               const sinew_retarget_options *options, sinew_retargeter **retargeter,
                                               sinew_error *error);
/** Frees a retargeter. */
SINEW_API void sinew_retargeter_destroy(sinew_retargeter *retargeter);

/**
 * Makes a clip for the new rig from one of the motion's rig, with its name, alias, length and events. A part of the
 * body that the clip leaves alone gets no curves. Morph weights and properties go by name. Several threads may call
 * this at once.
 */
SINEW_API sinew_status sinew_retargeter_move_clip(const sinew_retargeter *retargeter, const sinew_clip *clip,
                                                  sinew_clip **result, sinew_error *error);

/**
 * Retargets one pose of the motion's rig, without allocating. The result is for sinew_layer_set_pose(), and lasts until
 * the next call. `dt` is the seconds since the last pose. The retargeter remembers where the feet stand, so each stream
 * of poses needs its own.
 */
SINEW_API sinew_status sinew_retargeter_move_pose(sinew_retargeter *retargeter, const sinew_pose *pose, double dt,
                                                  const sinew_pose_input **result, sinew_error *error);
/** The same, and gives the result to a layer of an animator of the new rig, which needs a state that plays poses. */
SINEW_API sinew_status sinew_retargeter_drive(sinew_retargeter *retargeter, const sinew_pose *pose, double dt,
                                              sinew_animator *animator, int layer, sinew_error *error);
/** Forgets where the feet stand, so that the next pose depends on no earlier one. */
SINEW_API void sinew_retargeter_reset(sinew_retargeter *retargeter);

/** Retargets one clip to `rig`, with a retargeter of its own. */
SINEW_API sinew_status sinew_clip_retarget(const sinew_clip *clip, const sinew_rig *rig,
                                           const sinew_retarget_options *options, sinew_clip **result,
                                           sinew_error *error);

SINEW_END

#endif

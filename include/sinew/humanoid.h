/** @file
 * Experimental: this header may change in any release.
 *
 * A humanoid map says which node of a rig is the head, the left hand and so on. These roles have VRM 1.0's names.
 * A loaded model's rig has its map already: see sinew_rig_humanoid(). Wherever a node's path is read, `@` and a role's
 * name, as in `@leftHand`, stands for the node with that role.
 */
#ifndef SINEW_HUMANOID_H
#define SINEW_HUMANOID_H

#include <sinew/model.h>

SINEW_BEGIN

/** A part of the body. Each comes after its parent, and the right side repeats the left. Sides are the body's own. */
typedef enum sinew_role {
    SINEW_ROLE_NONE = -1,
    SINEW_ROLE_HIPS = 0, /**< what carries the body: as a rule, where the legs and the spine meet */
    SINEW_ROLE_SPINE = 1,
    SINEW_ROLE_CHEST = 2,
    SINEW_ROLE_UPPER_CHEST = 3,
    SINEW_ROLE_NECK = 4,
    SINEW_ROLE_HEAD = 5,
    SINEW_ROLE_JAW = 6,
    SINEW_ROLE_LEFT_EYE = 7,
    SINEW_ROLE_LEFT_UPPER_LEG = 8,  /**< at the hip joint */
    SINEW_ROLE_LEFT_LOWER_LEG = 9,  /**< at the knee */
    SINEW_ROLE_LEFT_FOOT = 10,      /**< at the ankle */
    SINEW_ROLE_LEFT_TOES = 11,      /**< at the ball of the foot */
    SINEW_ROLE_LEFT_SHOULDER = 12,  /**< the collarbone */
    SINEW_ROLE_LEFT_UPPER_ARM = 13, /**< at the shoulder joint */
    SINEW_ROLE_LEFT_LOWER_ARM = 14, /**< at the elbow */
    SINEW_ROLE_LEFT_HAND = 15,      /**< at the wrist */
    SINEW_ROLE_LEFT_THUMB_METACARPAL = 16,
    SINEW_ROLE_LEFT_THUMB_PROXIMAL = 17,
    SINEW_ROLE_LEFT_THUMB_DISTAL = 18,
    SINEW_ROLE_LEFT_INDEX_PROXIMAL = 19,
    SINEW_ROLE_LEFT_INDEX_INTERMEDIATE = 20,
    SINEW_ROLE_LEFT_INDEX_DISTAL = 21,
    SINEW_ROLE_LEFT_MIDDLE_PROXIMAL = 22,
    SINEW_ROLE_LEFT_MIDDLE_INTERMEDIATE = 23,
    SINEW_ROLE_LEFT_MIDDLE_DISTAL = 24,
    SINEW_ROLE_LEFT_RING_PROXIMAL = 25,
    SINEW_ROLE_LEFT_RING_INTERMEDIATE = 26,
    SINEW_ROLE_LEFT_RING_DISTAL = 27,
    SINEW_ROLE_LEFT_LITTLE_PROXIMAL = 28,
    SINEW_ROLE_LEFT_LITTLE_INTERMEDIATE = 29,
    SINEW_ROLE_LEFT_LITTLE_DISTAL = 30,
    SINEW_ROLE_RIGHT_EYE = 31,
    SINEW_ROLE_RIGHT_UPPER_LEG = 32,
    SINEW_ROLE_RIGHT_LOWER_LEG = 33,
    SINEW_ROLE_RIGHT_FOOT = 34,
    SINEW_ROLE_RIGHT_TOES = 35,
    SINEW_ROLE_RIGHT_SHOULDER = 36,
    SINEW_ROLE_RIGHT_UPPER_ARM = 37,
    SINEW_ROLE_RIGHT_LOWER_ARM = 38,
    SINEW_ROLE_RIGHT_HAND = 39,
    SINEW_ROLE_RIGHT_THUMB_METACARPAL = 40,
    SINEW_ROLE_RIGHT_THUMB_PROXIMAL = 41,
    SINEW_ROLE_RIGHT_THUMB_DISTAL = 42,
    SINEW_ROLE_RIGHT_INDEX_PROXIMAL = 43,
    SINEW_ROLE_RIGHT_INDEX_INTERMEDIATE = 44,
    SINEW_ROLE_RIGHT_INDEX_DISTAL = 45,
    SINEW_ROLE_RIGHT_MIDDLE_PROXIMAL = 46,
    SINEW_ROLE_RIGHT_MIDDLE_INTERMEDIATE = 47,
    SINEW_ROLE_RIGHT_MIDDLE_DISTAL = 48,
    SINEW_ROLE_RIGHT_RING_PROXIMAL = 49,
    SINEW_ROLE_RIGHT_RING_INTERMEDIATE = 50,
    SINEW_ROLE_RIGHT_RING_DISTAL = 51,
    SINEW_ROLE_RIGHT_LITTLE_PROXIMAL = 52,
    SINEW_ROLE_RIGHT_LITTLE_INTERMEDIATE = 53,
    SINEW_ROLE_RIGHT_LITTLE_DISTAL = 54,
    SINEW_ROLE_COUNT = 55
} sinew_role;

/** A role's name, such as "leftUpperArm"; NULL if there is no such role. */
SINEW_API const char *sinew_role_name(sinew_role role);
/** Finds a role by its name. */
SINEW_API sinew_role sinew_role_find(const char *name, sinew_error *error);
/** The role that it hangs from in a body that has every role; none for the hips. */
SINEW_API sinew_role sinew_role_parent(sinew_role role);
/** Its counterpart on the other side; itself if it is in the middle. */
SINEW_API sinew_role sinew_role_opposite(sinew_role role);
/** Whether every humanoid has it: the hips, and the upper and lower arms and legs. */
SINEW_API bool sinew_role_required(sinew_role role);

/** Why the finder is unsure of a role. Later releases may add to these. */
typedef enum sinew_doubt {
    SINEW_DOUBT_NONE = 0,
    SINEW_DOUBT_MISSING = 1,    /**< most bodies have the role, but no node fits it */
    SINEW_DOUBT_RIVAL = 2,      /**< another node fits nearly as well */
    SINEW_DOUBT_NAME = 3,       /**< the node's name says that it is something else */
    SINEW_DOUBT_SIDE = 4,       /**< nothing tells left from right. Set on the upper arms or legs, for the limbs */
    SINEW_DOUBT_SIDE_NAME = 5,  /**< names and anatomy disagree about left and right. Likewise */
    SINEW_DOUBT_FINGER = 6,     /**< nothing tells which finger it is. Set on the finger's first joint */
    SINEW_DOUBT_SEVERAL = 7,    /**< the rig holds more than one body. Set on the hips */
    SINEW_DOUBT_PROPORTIONS = 8 /**< the shape or the rest pose is unusual for a human. Set on the hips */
} sinew_doubt;

/**
 * A map from roles to nodes: a plain value, to be copied freely. No node has two roles, and none lies above the node
 * of a role that it hangs from. It need not lie below it: there may be other nodes between the two, and some rigs
 * parent their feet, or whole limbs, elsewhere.
 */
typedef struct sinew_humanoid {
    int nodes[SINEW_ROLE_COUNT];      /**< by role: a node, or -1 */
    uint8_t doubts[SINEW_ROLE_COUNT]; /**< by role: a sinew_doubt */
    bool given[SINEW_ROLE_COUNT];     /**< by role: the user or the model's file chose its node, or that it has none */
    char reason[246];                 /**< why the finder saw no humanoid; otherwise empty */
} sinew_humanoid;

/** A rig's map. One that was given none, or NULL, has a map without nodes, so the result is never NULL. */
SINEW_API const sinew_humanoid *sinew_rig_humanoid(const sinew_rig *rig);
/**
 * Makes a rig that shares this one's nodes and has another map, which must pass sinew_humanoid_check(). Clips, masks
 * and snapshots of either rig fit the other.
 */
SINEW_API sinew_status sinew_rig_with_humanoid(const sinew_rig *rig, const sinew_humanoid *humanoid, sinew_rig **result,
                                               sinew_error *error);

/** Makes a model like this one whose rig, and whose clips' rig, has another map. Curves and meshes are shared. */
SINEW_API sinew_status sinew_model_with_humanoid(const sinew_model *model, const sinew_humanoid *humanoid,
                                                 sinew_model **result, sinew_error *error);

/** Options of sinew_humanoid_find(). */
typedef struct sinew_humanoid_options {
    size_t size;
    const sinew_humanoid *corrections; /**< its `given` roles are kept, and the others found around them; or NULL */
    const sinew_clip *clip;            /**< of this rig: its poses help where the rest pose makes no sense; or NULL */
    bool ignore_names;                 /**< goes by the skeleton's shape alone */
    sinew_reporter reporter;           /**< hears what sinew_humanoid_report() says of the result */
} sinew_humanoid_options;

/**
 * Finds the roles from the skeleton's shape, with names as hints. The rig's own map plays no part. A rig that is no
 * humanoid is not an error: its map has only the given roles, and a `reason`.
 */
SINEW_API sinew_status sinew_humanoid_find(const sinew_rig *rig, const sinew_humanoid_options *options,
                                           sinew_humanoid *humanoid, sinew_error *error);

/** Empties a map. */
SINEW_API void sinew_humanoid_clear(sinew_humanoid *humanoid);
/** Gives a role to a node, or to none for -1, and marks it `given`. Any other role that the node had loses it. */
SINEW_API sinew_status sinew_humanoid_set(sinew_humanoid *humanoid, sinew_role role, int node, sinew_error *error);
/** Checks that a map's nodes are the rig's, and keep the rules of sinew_humanoid. It may lack any role. */
SINEW_API sinew_status sinew_humanoid_check(const sinew_humanoid *humanoid, const sinew_rig *rig, sinew_error *error);
/** Fails with SINEW_ERROR_NOT_FOUND, and says why, unless the map has every required role. */
SINEW_API sinew_status sinew_humanoid_require(const sinew_humanoid *humanoid, sinew_error *error);

/** The role of a node, if it has one. */
SINEW_API sinew_role sinew_humanoid_role(const sinew_humanoid *humanoid, int node);
/** The nearest role that `role` hangs from and that the map has, if any. */
SINEW_API sinew_role sinew_humanoid_parent(const sinew_humanoid *humanoid, sinew_role role);

/** A doubt in words, such as "another node fits nearly as well"; NULL for none. */
SINEW_API const char *sinew_doubt_text(sinew_doubt doubt);
/** Warns of the reason if there is one, or else of each doubt, with its role and node. Returns the number of warnings.
 */
SINEW_API int sinew_humanoid_report(const sinew_humanoid *humanoid, const sinew_rig *rig,
                                    const sinew_reporter *reporter);

SINEW_END

#endif

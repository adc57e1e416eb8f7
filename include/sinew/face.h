/** @file
 * Experimental: faces. An expression is a named mix of morph targets. A corrective is a morph target that follows other
 * targets or a joint's angle. The gaze turns the eyes. A graph declares them, or a call adds them to an animator; and
 * every animator also has its model's own, such as a VRM's. Of two with one name, the later counts.
 *
 * After the layers and the constraints come the gaze, the expressions, the host's morph overrides and the correctives.
 *
 * Clips, masks and layers reach an expression through a property of the rig, such as "expression:smile", and the gaze
 * through "face:gaze". A VRM's rig has these. Any other gets them from `faces` in sinew_load_options.
 */
#ifndef SINEW_FACE_H
#define SINEW_FACE_H

#include <sinew/animator.h>

SINEW_BEGIN

/** What comes before an expression's name in that of its property, which has 1 float. */
#define SINEW_EXPRESSION_PREFIX "expression:"
/** The gaze's property, of 2 floats: the yaw to the character's left, and the pitch downwards. */
#define SINEW_GAZE_PROPERTY "face:gaze"

/** Limits of one graph. */
enum {
    SINEW_MAX_EXPRESSIONS = 1024,
    SINEW_MAX_EXPRESSION_NAME = 200, /**< bytes */
    SINEW_MAX_BINDS = 1024,          /**< in one expression */
    SINEW_MAX_CORRECTIVES = 4096,
    SINEW_MAX_DRIVERS = 8 /**< of one corrective */
};

/** One thing that an expression moves: a morph target, or else a property. */
typedef struct sinew_expression_bind {
    size_t size;
    const char *target;   /**< a morph target's name; or with `node`, its index as in "#3" */
    const char *node;     /**< a path; NULL for every node that has the target */
    const char *property; /**< such as a material's colour */
    float value[4];       /**< at full strength: the weight that is added, or the property's floats */
} sinew_expression_bind;

/** The kinds of expression that run by themselves, and that others can hold back. */
typedef enum sinew_expression_group {
    SINEW_GROUP_BY_NAME = 0, /**< that of VRM's preset with this name, or else none */
    SINEW_GROUP_NONE = 1,
    SINEW_GROUP_BLINK = 2,   /**< blink, blinkLeft and blinkRight */
    SINEW_GROUP_LOOK_AT = 3, /**< lookUp, lookDown, lookLeft and lookRight */
    SINEW_GROUP_MOUTH = 4    /**< aa, ih, ou, ee and oh */
} sinew_expression_group;

/** What an expression does to a group other than its own. */
typedef enum sinew_override {
    SINEW_OVERRIDE_NONE = 0,
    SINEW_OVERRIDE_BLOCK = 1, /**< turns it off while the expression is above 0 */
    SINEW_OVERRIDE_BLEND = 2  /**< fades it out as the expression comes in */
} sinew_override;

/** An expression. Its weight is the layers' value, plus the host's, plus the gaze's, clamped to 0..1. */
typedef struct sinew_expression_desc {
    size_t size;
    const char *name;
    const sinew_expression_bind *binds;
    int bind_count;
    bool binary; /**< 1 above 0.5, and otherwise 0; also 0 while anything overrides it at all */
    sinew_expression_group group;
    sinew_override override_blink, override_look_at, override_mouth;
} sinew_expression_desc;

/** One input of a corrective: a morph target's weight, an expression's, or a joint's angle. */
typedef struct sinew_driver {
    size_t size;
    const char *target; /**< a morph target's name, or else an expression's; NULL for `node`'s angle from rest */
    const char *node;   /**< the joint; or the target's node, where NULL is the first that has it */
    float axis[3];      /**< in the joint's own space, for a signed angle about it; zero for the whole angle */
    float from, to;     /**< the inputs that give 0 and 1, in either order. Both 0 stands for 0 and 1 */
} sinew_driver;

/** A corrective, which adds the product of its drivers to a morph target's weight. */
typedef struct sinew_corrective_desc {
    size_t size;
    const char *target; /**< as in sinew_expression_bind */
    const char *node;
    const sinew_driver *drivers;
    int driver_count; /**< at least 1 */
    float weight;     /**< a factor on the product; 0 for 1 */
} sinew_corrective_desc;

/** How far the eyes follow in one direction: in proportion, up to `output` at an angle of `input`. */
typedef struct sinew_gaze_range {
    float input;
    float output; /**< an eye's angle, or an expression's weight */
} sinew_gaze_range;

/** The gaze. Where all four ranges are zero, the eyes follow to 30 degrees, which is an expression's full weight. */
typedef struct sinew_gaze_desc {
    size_t size;
    bool by_expressions;              /**< adds to lookLeft, lookRight, lookDown and lookUp, and turns no node */
    const char *head;                 /**< NULL for "@head" */
    const char *left_eye, *right_eye; /**< both NULL for "@leftEye" and "@rightEye" */
    float offset[3];                  /**< the point between the eyes, in the head's own space */
    float forward[3];                 /**< the way that the face points at rest, in model space; zero for +Z */
    sinew_gaze_range inner, outer;    /**< towards the nose and away from it. Expressions use only `outer` */
    sinew_gaze_range down, up;
} sinew_gaze_desc;

/** @name In a graph
 * @{ */

/** Adds an expression, or replaces the one with its name. */
SINEW_API sinew_status sinew_graph_add_expression(sinew_graph_builder *builder, const sinew_expression_desc *desc,
                                                  sinew_error *error);
/** Adds a corrective, which sees the weights that those before it leave. */
SINEW_API sinew_status sinew_graph_add_corrective(sinew_graph_builder *builder, const sinew_corrective_desc *desc,
                                                  sinew_error *error);
/** Sets the gaze. `desc` may be NULL. */
SINEW_API sinew_status sinew_graph_set_gaze(sinew_graph_builder *builder, const sinew_gaze_desc *desc,
                                            sinew_error *error);
/** The number of expressions. */
SINEW_API int sinew_graph_expression_count(const sinew_graph *graph);
/** An expression. */
SINEW_API const sinew_expression_desc *sinew_graph_expression(const sinew_graph *graph, int expression);
/** The number of correctives. */
SINEW_API int sinew_graph_corrective_count(const sinew_graph *graph);
/** A corrective. */
SINEW_API const sinew_corrective_desc *sinew_graph_corrective(const sinew_graph *graph, int corrective);
/** The gaze, or NULL. */
SINEW_API const sinew_gaze_desc *sinew_graph_gaze(const sinew_graph *graph);

/** @}
 * @name On an animator
 * @{ */

/** As sinew_graph_add_expression(). `expression` may be NULL. Allocates. */
SINEW_API sinew_status sinew_animator_add_expression(sinew_animator *animator, const sinew_expression_desc *desc,
                                                     int *expression, sinew_error *error);
/** As sinew_graph_add_corrective(). Allocates. */
SINEW_API sinew_status sinew_animator_add_corrective(sinew_animator *animator, const sinew_corrective_desc *desc,
                                                     sinew_error *error);
/** As sinew_graph_set_gaze(). Allocates. */
SINEW_API sinew_status sinew_animator_set_gaze(sinew_animator *animator, const sinew_gaze_desc *desc,
                                               sinew_error *error);
/** Adds all of a graph's expressions and correctives, and its gaze, in one edit. Allocates. */
SINEW_API sinew_status sinew_animator_add_face(sinew_animator *animator, const sinew_graph *graph, sinew_error *error);

/** The number of expressions. The model's own come first, and keep their indices. */
SINEW_API int sinew_animator_expression_count(const sinew_animator *animator);
/** An expression. */
SINEW_API const sinew_expression_desc *sinew_animator_expression(const sinew_animator *animator, int expression);
/** Finds an expression. */
SINEW_API int sinew_animator_find_expression(const sinew_animator *animator, const char *name, sinew_error *error);
/** Sets the host's part of an expression's weight, clamped to 0..1, for every pose from the next on. */
SINEW_API sinew_status sinew_animator_set_expression(sinew_animator *animator, int expression, float value,
                                                     sinew_error *error);
/** The host's part, as it was set. */
SINEW_API float sinew_animator_expression_value(const sinew_animator *animator, int expression);

/** The gaze in use, or NULL. */
SINEW_API const sinew_gaze_desc *sinew_animator_gaze(const sinew_animator *animator);
/**
 * Moves the gaze from where the layers leave it towards a point in model space, by `weight`, which is clamped to 0..1.
 * `target` may be NULL for a weight of 0.
 */
SINEW_API sinew_status sinew_animator_set_gaze_target(sinew_animator *animator, const float target[3], float weight,
                                                      sinew_error *error);

/** @} */

SINEW_END

#endif

/* A character with feet that walks along +Z over some ground, beside a twin without them. */
#ifndef SINEW_TESTS_FEET_WALKER_H
#define SINEW_TESTS_FEET_WALKER_H

#include "features/space.h"

#include <sinew/feet.h>
#include <sinew/sinew.h>

#define COUNT(array) (int)(sizeof(array) / sizeof *(array))
#define DEGREES (PI / 180)

/* Level until `start`, and then a slope or stairs. Lengths are in legs. */
typedef struct terrain {
    double start, gradient;
    double tread; /* 0 for a slope */
    double bank;  /* the rise along +X, everywhere */
} terrain;

typedef struct subject {
    const sinew_model *model;
    const char *clip;
    const char *root; /* the node of its root motion. Without one the host moves it, at `speed` */
    double speed;
    const sinew_feet_desc *feet;
    const sinew_model *lender; /* whose clip it is, if not the model's own */
} subject;

typedef struct limb {
    int hip, knee, foot;
    vec sole[3]; /* the heel, the ball and the toe, in the foot's space */
} limb;

typedef struct walker {
    subject who;
    terrain ground;
    bool jolted; /* the host stands it on the treads, and not on a ramp through them */
    sinew_animator *fitted, *plain;
    limb limbs[SINEW_MAX_LEGS];
    int limb_count;
    double leg; /* the mean length of one */
    vec position;
    double heading;
} walker;

/* Skips the test if there is no such file. The model lasts until the program ends. */
const sinew_model *model_at(const char *path);
const sinew_model *fox(void);

walker start_walker(subject who, terrain ground);
/* Moves both, answers the rays, and poses both. */
void step_walker(walker *w, double dt);
void end_walker(walker *w);

double ground_height(const walker *w, double x, double z);
/* A sinew_ground_function, for a walker. */
void cast_ray(void *user, const sinew_ground_ray *ray, sinew_ground_hit *hit);
sinew_transform place_of(const walker *w);

frame frame_at(const sinew_pose *pose, int node);
/* A point of a node's space, in the world. */
vec in_world(const walker *w, const sinew_animator *animator, int node, vec point);

#endif

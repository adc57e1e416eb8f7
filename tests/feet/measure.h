/* What a walk is judged by, from its matrices alone. Lengths are in legs, and but for the means each is the worst of
 * the whole walk. */
#ifndef SINEW_TESTS_FEET_MEASURE_H
#define SINEW_TESTS_FEET_MEASURE_H

#include "feet/walker.h"

typedef struct measures {
    double slide;       /* of a point of the sole, over one stay on the ground */
    double plain_slide; /* the same without feet */
    double sink;        /* from a point of the sole to the open air, beyond what the clip has on level ground */
    double plain_sink;
    double mean_sink, plain_mean_sink; /* over the frames, and the points */
    double hover;                      /* of a sole that the clip has had down for a while */
    double speed;                      /* a second: of an ankle, a knee or a hip, from where the clip has it */
    double straightened;               /* degrees: a knee's bend short of both the clip's and LEAST_BEND */
    double knee_speed;                 /* degrees a second, besides the clip's own */
    double stretch;                    /* of a bone, from the clip's length */
} measures;

#define LEAST_BEND 17

measures measure_walk(walker *w, double fps, double seconds);
/* The furthest apart that an ankle, a knee or a hip is at 30 frames a second and at 144. */
double compare_rates(subject who, terrain ground, double seconds);
/* The speed at which a clip that stays in place would not slide. */
double natural_speed(subject who);
/* In degrees, from straight. */
double knee_bend(const sinew_animator *animator, const limb *l);

#endif

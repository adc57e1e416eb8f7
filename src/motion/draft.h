/* A clip taken apart to be edited. Every edit opens a draft, replaces some of its curves and events, and closes it. */
#ifndef SINEW_MOTION_DRAFT_H
#define SINEW_MOTION_DRAFT_H

#include "base/error.h"
#include "motion/curve.h"

#include <sinew/motion.h>

/* An edit need not report that the arena has failed: closing does. */
typedef struct sn_draft {
    sn_arena arena;
    const sinew_clip *clip; /* as it was */
    const sinew_rig *rig;
    sinew_curves *source;
    const char *name, *alias;
    double duration;
    sinew_curve_desc *curves; /* by index, in the order of sinew_curves_read(). None has keys before time 0 */
    int curve_count;
    sinew_event_desc *events;
    int event_count;
} sn_draft;

/* Also checks the two pointers that every edit takes. After a failure there is nothing to close. */
sinew_status sn_draft_open(sn_draft *draft, const sinew_clip *clip, sinew_clip *const *result, sinew_error *error);
/* Makes the clip if the edit's `status` is SINEW_OK, or else names the clip in its error. Frees the draft. */
sinew_status sn_draft_close(sn_draft *draft, sinew_status status, sinew_clip **result, sinew_error *error);

/* Makes room for more curves after the draft's own. False without memory. */
bool sn_draft_reserve(sn_draft *draft, size_t more);

#endif

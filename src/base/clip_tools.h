/* The table through which `sinew_io` calls `sinew_motion` without linking it. */
#ifndef SINEW_BASE_CLIP_TOOLS_H
#define SINEW_BASE_CLIP_TOOLS_H

#include <sinew/clip_tools.h>
#include <sinew/mirror.h>
#include <sinew/motion.h>
#include <sinew/retarget.h>

struct sinew_clip_tools {
    sinew_status (*mirror)(const sinew_clip *, const sinew_mirror_options *, sinew_clip **, sinew_error *);
    sinew_status (*trim)(const sinew_clip *, double, double, sinew_clip **, sinew_error *);
    sinew_status (*change_speed)(const sinew_clip *, double, sinew_clip **, sinew_error *);
    sinew_status (*keep_curves)(const sinew_clip *, const sinew_mask *, unsigned, sinew_clip **, sinew_error *);
    sinew_status (*drop_curves)(const sinew_clip *, const sinew_mask *, unsigned, sinew_clip **, sinew_error *);
    sinew_status (*add_curves)(const sinew_clip *, const sinew_curve_desc *, int, sinew_clip **, sinew_error *);
    sinew_status (*in_place)(const sinew_clip *, const char *, unsigned, sinew_clip **, sinew_error *);
    sinew_status (*close_loop)(const sinew_clip *, const sinew_loop_options *, sinew_clip **, sinew_error *);
    sinew_status (*resample)(const sinew_clip *, double, sinew_clip **, sinew_error *);
    sinew_status (*create_retargeter)(const sinew_rig *, const sinew_rig *, const sinew_retarget_options *,
                                      sinew_retargeter **, sinew_error *);
    sinew_status (*retarget)(const sinew_retargeter *, const sinew_clip *, sinew_clip **, sinew_error *);
    void (*destroy_retargeter)(sinew_retargeter *);
};

#endif

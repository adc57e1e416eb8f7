#include "base/clip_tools.h"

const sinew_clip_tools *sinew_motion_tools(void) {
    static const sinew_clip_tools tools = {.mirror = sinew_clip_mirror,
                                           .trim = sinew_clip_trim,
                                           .change_speed = sinew_clip_change_speed,
                                           .keep_curves = sinew_clip_keep_curves,
                                           .drop_curves = sinew_clip_drop_curves,
                                           .add_curves = sinew_clip_add_curves,
                                           .in_place = sinew_clip_in_place,
                                           .close_loop = sinew_clip_close_loop,
                                           .resample = sinew_clip_resample,
                                           .create_retargeter = sinew_retargeter_create,
                                           .retarget = sinew_retargeter_move_clip,
                                           .destroy_retargeter = sinew_retargeter_destroy};
    return &tools;
}

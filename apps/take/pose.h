/* Reading the pose that a script gives a layer. */
#ifndef SINEW_TAKE_POSE_H
#define SINEW_TAKE_POSE_H

#include "take/loader.h"

/* It is written in place or named by its path, and lasts as long as the take. NULL after an error. */
const sinew_pose_input *take_read_pose(take_loader *loader, const sinew_json *value);

#endif

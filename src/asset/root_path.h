/* Where a clip takes a root node. The clip keeps its paths, so each is worked out once for all animators. */
#ifndef SINEW_ASSET_ROOT_PATH_H
#define SINEW_ASSET_ROOT_PATH_H

#include "asset/clip.h"
#include "asset/root_frame.h"

typedef struct sn_root_path sn_root_path;

/* Makes sure that the clip has the path. Any thread may call it. */
sinew_status sn_root_path_prepare(const sn_root *root, const sinew_clip *clip, sinew_error *error);
/* Of a clip that has been prepared. */
const sn_root_path *sn_root_path_of(const sn_root *root, const sinew_clip *clip);
void sn_root_paths_free(const sinew_clip *clip);

/* Whether the clip has a curve for SN_TRANSLATION or, if the yaw is taken, for SN_ROTATION. */
bool sn_root_path_covers(const sn_root_path *path, int channel);

/* The SINEW_ROOT_ parts of its frame that ever change. A clip that plays in place has none. */
unsigned sn_root_path_travel(const sn_root *root, const sn_root_path *path);
/* Whether it moves by jumps, and so has no velocity. */
bool sn_root_path_steps(const sn_root_path *path);

/* The node at one moment. Both angles count whole turns. */
typedef struct sn_root_place {
    float translation[3];
    double yaw;
    double heading; /* see sn_root_yaw() */
} sn_root_place;

sn_root_place sn_root_path_at(const sn_root *root, const sn_root_path *path, double time);

#endif

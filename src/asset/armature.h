/*
 * Curves are local, so they mean something else where the nodes above them rest turned or scaled differently, as the
 * armatures of a Z-up file in centimetres and of a Y-up one in metres do.
 */
#ifndef SINEW_ASSET_ARMATURE_H
#define SINEW_ASSET_ARMATURE_H

#include "asset/clip.h"
#include "asset/match.h"
#include "base/vector.h"

/* What takes one node's curves into the new rig. */
typedef struct sn_conversion {
    sn_quat turn;        /* of rotations and translations */
    sn_vec3 shift;       /* added to translations last */
    double length, size; /* the factors on translations and on scales */
} sn_conversion;

/* A difference that the rest poses leave unexplained, and that was left in. */
typedef struct sn_armature_doubt {
    int node;             /* of the clip's rig, or -1 if there is none */
    double angle, factor; /* from the new rig's parent of that node to the clip's */
} sn_armature_doubt;

/* The conversions, by node of the clip's rig; NULL without memory. */
const sn_conversion *sn_compare_armatures(const sinew_clip *clip, const sn_matches *matches, sn_arena *scratch,
                                          sn_armature_doubt *doubt);
/* Points a transform's track at converted keys, if they differ. */
sinew_status sn_convert_track(sn_track *track, const sn_conversion *conversion, sn_arena *scratch, sinew_error *error);

#endif

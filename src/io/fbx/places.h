/* Where a texture's file may be. A model has the path on its author's machine, so the usual places near it are tried.
 */
#ifndef SINEW_IO_FBX_PLACES_H
#define SINEW_IO_FBX_PLACES_H

#include "io/fbx/fbx.h"

enum {
    SN_FBX_MOST_PLACES = 11
};

typedef struct sn_fbx_places {
    const char *given;
    const char *paths[SN_FBX_MOST_PLACES];
    int count;
} sn_fbx_places;

/* What follows a path's last `/` or `\`. */
const char *sn_fbx_base_name(const char *path);
sn_fbx_places sn_fbx_places_for(sn_fbx *fbx, const char *given, sn_fbx_text absolute);
/* Tells the host's listener of each. */
void sn_fbx_mention_places(sn_fbx *fbx, const char *given);
/* Reads the first that is there. If none is, the failure says why the given one is not. */
bool sn_fbx_read_first(sn_fbx *fbx, const sn_fbx_places *places, sn_bytes *bytes);

#endif

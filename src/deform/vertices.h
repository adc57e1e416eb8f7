/* The kernel behind sinew_model_deform() and sinew_mesh_morph(). */
#ifndef SINEW_DEFORM_VERTICES_H
#define SINEW_DEFORM_VERTICES_H

#include "deform/posed.h"
#include "simd/paths.h"

typedef struct sn_deformer {
    /* The arguments have been checked, and the mesh has vertices. */
    void (*deform)(const sn_posed *posed, const sinew_vertices *vertices);
} sn_deformer;

SN_DECLARE_PATHS(sn_deformer, sn_deformers);

#endif

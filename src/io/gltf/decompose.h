#ifndef SINEW_IO_GLTF_DECOMPOSE_H
#define SINEW_IO_GLTF_DECOMPOSE_H

#include <sinew/base.h>

/*
 * Splits a column-major 4x4 matrix. A mirror goes into the scale of x, and axes of length 0 are allowed. Returns false
 * if the matrix has shear or perspective, which the result lacks.
 */
bool sn_decompose(const float columns[16], sinew_transform *transform);

#endif

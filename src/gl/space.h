/* Boxes, views and placements. Matrices are 3x4 by rows, as in base/vector.h. */
#ifndef SINEW_GL_SPACE_H
#define SINEW_GL_SPACE_H

#include "base/vector.h"

#include <sinew/gl.h>

/* The view from the origin with `back` pointing behind it and `right` to its right: unit vectors at right angles. */
void sn_gl_heading(float *view, sn_vec3 right, sn_vec3 back);
/* An instance's matrix. */
sinew_status sn_gl_placement(float *matrix, const sinew_transform *placement, sinew_error *error);
bool sn_gl_mirrors(const float *matrix);
/* What turns normals as `matrix` turns points, as SINEW_LAYOUT_COLUMNS_4X4. */
void sn_gl_normal_matrix(float *columns, const float *matrix);

sinew_box sn_gl_box_empty(void);
/* Neither empty nor endless. */
bool sn_gl_box_is_real(const sinew_box *box);
void sn_gl_box_add_point(sinew_box *box, sn_vec3 point);
void sn_gl_box_add_box(sinew_box *box, const sinew_box *other, const float *matrix);
sn_vec3 sn_gl_box_centre(const sinew_box *box);
sn_vec3 sn_gl_box_size(const sinew_box *box);
/* One of eight. */
sn_vec3 sn_gl_box_corner(const sinew_box *box, int corner);

#endif

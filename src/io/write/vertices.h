/* Stores a mesh's arrays in the forms that glTF allows. Each function returns an accessor. */
#ifndef SINEW_IO_WRITE_VERTICES_H
#define SINEW_IO_WRITE_VERTICES_H

#include "io/write/writer.h"

/* `values` may be NULL for zeros. */
int sn_write_vertex_floats(sn_writer *writer, const float *values, int width, int count, bool bounded);
/* Normals, or with a width of 4 tangents, at unit length. */
int sn_write_directions(sn_writer *writer, const float *values, int width, int count);
int sn_write_colors(sn_writer *writer, const float *values, int count);
int sn_write_indices(sn_writer *writer, const sinew_mesh_desc *mesh);
/* One layer of sinew_mesh_morph_texture(), which must move something. */
int sn_write_deltas(sn_writer *writer, const sinew_mesh *mesh, int layer);
/* Writes the members JOINTS_n and WEIGHTS_n of a primitive's attributes. */
void sn_write_influences(sn_writer *writer, sinew_json_writer *json, const sinew_mesh_desc *mesh);

#endif

/* The humanoid map that a glTF file gives: a VRM's own, or one that sinew keeps in the file's extras. */
#ifndef SINEW_IO_GLTF_HUMANOID_H
#define SINEW_IO_GLTF_HUMANOID_H

#include <sinew/humanoid.h>
#include <sinew/json.h>

/*
 * Fills a map from a VRM 1.0 or 0.x extension, with every role given; without one it is empty. Returns a value that
 * is no node's index, which is passed over, or NULL.
 */
const sinew_json *sn_vrm_humanoid(const sinew_json *root, int node_count, sinew_humanoid *map);

#endif

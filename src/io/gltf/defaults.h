/* What glTF and its extensions say a value is when a file leaves it out. Values are named by their JSON pointers. */
#ifndef SINEW_IO_GLTF_DEFAULTS_H
#define SINEW_IO_GLTF_DEFAULTS_H

#include <sinew/base.h>

#define SN_VISIBLE "/extensions/KHR_node_visibility/visible"

/* Fills in the default of a value, and returns its width; 0 if it has none. */
int sn_gltf_default(const char *pointer, float value[4]);
/* Whether release 1.0 left a pointer out for want of its default. */
bool sn_gltf_default_is_new(const char *pointer);
/* Whether it is one float that is infinite, or up to the viewer, when left out. */
bool sn_gltf_is_unbounded(const char *pointer);

#endif

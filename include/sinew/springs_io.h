/** @file
 * Experimental: this header may change in any release.
 *
 * Springs from JSON, for a format of your own that holds them as graphs and takes do. It is part of `sinew_io`.
 */
#ifndef SINEW_SPRINGS_IO_H
#define SINEW_SPRINGS_IO_H

#include <sinew/form.h>
#include <sinew/springs.h>

SINEW_BEGIN

/**
 * Reads the value of a "springs" key into a graph that holds nothing else, for sinew_graph_springs(); NULL after
 * errors. `rig`, to check its nodes against, may be NULL. Release it.
 */
SINEW_API sinew_graph *sinew_form_springs(sinew_form *form, const sinew_json *value, const sinew_rig *rig);

SINEW_END

#endif

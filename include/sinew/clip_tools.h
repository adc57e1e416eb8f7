/** @file
 * Experimental: this header may change in any release.
 *
 * What `sinew_io` needs of `sinew_motion` to read a graph whose "clips" are retargeted or edited. Neither library links
 * the other, so the host hands these over:
 *
 *     sinew_graph_load(path, SINEW_WITH(sinew_graph_context, .model = model, .tools = sinew_motion_tools()), ...);
 */
#ifndef SINEW_CLIP_TOOLS_H
#define SINEW_CLIP_TOOLS_H

#include <sinew/base.h>

SINEW_BEGIN

/** The functions of `sinew_motion` that make clips. */
typedef struct sinew_clip_tools sinew_clip_tools;

/** Those functions, which last for good. It is part of the library `sinew_motion`. */
SINEW_API const sinew_clip_tools *sinew_motion_tools(void);

SINEW_END

#endif

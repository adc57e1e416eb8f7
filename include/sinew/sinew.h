/** @file
 * The whole core library. Loading files is in <sinew/io.h>, and drawing in <sinew/gl.h>.
 */
#ifndef SINEW_SINEW_H
#define SINEW_SINEW_H

#include <sinew/animator.h>
#include <sinew/attachment.h>
#include <sinew/base.h>
#include <sinew/clip.h>
#include <sinew/compress.h>
#include <sinew/constraint.h>
#include <sinew/cooked.h>
#include <sinew/crowd.h>
#include <sinew/curves.h>
#include <sinew/deform.h>
#include <sinew/face.h>
#include <sinew/feet.h>
#include <sinew/graph.h>
#include <sinew/humanoid.h>
#include <sinew/layer.h>
#include <sinew/local_pose.h>
#include <sinew/mask.h>
#include <sinew/mesh.h>
#include <sinew/model.h>
#include <sinew/pose_input.h>
#include <sinew/rig.h>
#include <sinew/root_motion.h>
#include <sinew/springs.h>
#include <sinew/world.h>

#endif

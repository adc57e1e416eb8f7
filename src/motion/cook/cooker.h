/* One cooking: the clips are compressed, each section is described as its record, and the records are written. */
#ifndef SINEW_MOTION_COOK_COOKER_H
#define SINEW_MOTION_COOK_COOKER_H

#include "base/error.h"
#include "base/memory.h"
#include "cooked/format.h"

#include <sinew/cook.h>
#include <sinew/curves.h>

typedef struct sn_cook_job {
    const sinew_clip *source;
    bool additive; /* the graph adds it to other poses, or measures from it */
    sinew_clip *compressed;
    sinew_curves *floats; /* if it is stored uncompressed */
    sinew_compress_report *report;
    int original; /* of a mirror image, with its `purpose`; see sn_mirror_image */
    uint64_t purpose;
    int next_image; /* the job of another mirror image of the same clip, or 0 */
} sn_cook_job;

typedef struct sn_cooker {
    const sinew_model *model;
    sinew_cook_options options;
    sinew_compress_options compression;
    sinew_animator_options settings;
    sn_arena scratch;
    sn_cook_job *jobs; /* the clips, and then the mirror images that the graph plays */
    int clip_count, job_count;
} sn_cooker;

/* A copy in the scratch memory. */
#define SN_COOK_KEEP(cooker, record) sn_arena_copy(&(cooker)->scratch, &(record), 1, sizeof(record))

/* Lists the jobs, and tells the compression what the graph does with each. */
sinew_status sn_cook_plan(sn_cooker *cooker, const sinew_animator *animator, sinew_error *error);
/* Gives every job its compressed clip. */
sinew_status sn_cook_compress(sn_cooker *cooker, sinew_error *error);

/* A section's record, in the scratch memory; NULL if the file has no such section, or the arena has failed. */
const void *sn_cook_describe_rig(sn_cooker *cooker);
const void *sn_cook_describe_graph(sn_cooker *cooker);
const void *sn_cook_describe_own(sn_cooker *cooker);
const void *sn_cook_describe_clips(sn_cooker *cooker);
const void *sn_cook_describe_skins(sn_cooker *cooker);
const void *sn_cook_describe_meshes(sn_cooker *cooker);
const void *sn_cook_describe_images(sn_cooker *cooker);

/* Writes a file of those records that are not NULL into the arena, and fills in its bytes and sizes. */
sinew_status sn_cook_write(const void *const records[SN_SECTION_COUNT], sn_arena *arena, sinew_cooked *file,
                           sinew_error *error);

#endif

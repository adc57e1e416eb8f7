/* The inside of a recording. animator/record.h says how it hears of calls. */
#ifndef SINEW_IO_DEBUG_RECORDING_H
#define SINEW_IO_DEBUG_RECORDING_H

#include "animator/animator.h"

#include <sinew/debug.h>
#include <sinew/json.h>

enum {
    SN_RECORDED_SAVES = 128, /* the newest have names in the take, and an older one is restored from its bytes */
    SN_SNAPSHOT_HEAD = 24    /* bytes, with the checksum of all the others */
};

typedef struct sn_recorded_save {
    unsigned char head[SN_SNAPSHOT_HEAD];
    int mask_changes; /* the recording's, at the time */
} sn_recorded_save;

struct sinew_recording {
    sn_recorder recorder;
    sn_arena arena;
    sinew_animator *animator; /* NULL once it has stopped */
    sinew_animator *first;    /* a clone from the start, which keeps `definition` alive */
    sinew_animator_options definition;
    const sinew_rig *rig;
    const sinew_graph *graph; /* as it was before the call being noted, whose indices count in it */
    const char **node_paths;  /* NULL where no path tells a node apart */
    int *last_uses;           /* scratch, by node or by morph target's name */

    sinew_json_writer json; /* inside "script" */
    int frame_count, command_count;
    int rig_wide_count; /* masks and poses, each of which takes a reader time in proportion to the rig */
    int save_count, mask_changes;
    sn_recorded_save saves[SN_RECORDED_SAVES];
    sinew_error fault;
};

/* Writes a command as animator/record.h describes it. After a failure the text is only fit to be cut back. */
sinew_status sn_write_command(sinew_recording *recording, const char *call, va_list *arguments, sinew_error *error);
sinew_status sn_write_constraint(sinew_json_writer *json, const char *key, const sinew_constraint_desc *given,
                                 sinew_error *error);

#endif

/* What `sinew render` has been asked for. Functions that return an int follow cli.h. */
#ifndef SINEW_RENDER_JOB_H
#define SINEW_RENDER_JOB_H

#include "cli/cli.h"

#include <sinew/gl.h>

enum {
    JOB_MOST_SIDE = 8192,
    JOB_MOST_BESIDE = CLI_MOST_REPEATS,
    JOB_MOST_CLICKS = 256,
    JOB_MOST_FRAMES = 100000,
    JOB_PATH_CAPACITY = 4096
};

typedef enum job_kind {
    JOB_STILL,
    JOB_SHEET,
    JOB_FRAMES,
    JOB_GIF
} job_kind;

typedef struct job {
    job_kind kind;
    const char *output;
    struct {
        int start, length, digits;
    } number;          /* where the frame's number goes in `output` */
    int frame;         /* the only one wanted, or -1 */
    int cells;         /* of a sheet */
    int width, height; /* of a frame */
    sinew_gl_orbit orbit;
    float zoom;
    bool has_background;
    float background[4];
    bool floor, skeleton, follow;
    int crowd;
    const char *vertex_shader, *fragment_shader, *lua;
    double clicks[JOB_MOST_CLICKS];
    int click_count;
    take_file *beside[JOB_MOST_BESIDE];
    int beside_count;
} job;

extern const cli_option job_options[];

int job_read(const cli_arguments *arguments, job *self);
/* Checks it against the take, and takes the take's script if none was named. */
int job_fit(const cli_arguments *arguments, const take_file *take, job *self);
/* Refuses an output, or any one of the numbered frames, that would replace a file of the take, a shader or a script. */
int job_check_outputs(const job *self, const take_file *take);

/* For numbered frames: how many there are, and the number and path of each. */
int job_numbered_count(const job *self, const take_file *take);
int job_numbered_frame(const job *self, int index);
int job_numbered_path(const job *self, int index, char path[JOB_PATH_CAPACITY]);

#endif

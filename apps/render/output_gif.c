#include "render/gif.h"
#include "render/outputs.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum {
    CENSUS_FRAMES = 8
};

/* The take's frames that the GIF shows. The last is left out: its instant is when the loop starts again. */
typedef struct reel {
    int first, stride, count;
    int span; /* the frames that it lasts */
} reel;

static reel plan_reel(const shoot *source) {
    const int last = take_frame_count(source->take) - 1;
    if (source->job->frame >= 0 || last == 0)
        return (reel){last ? source->job->frame : 0, 1, 1, 1};
    const int stride = (int)ceil(take_fps(source->take) / GIF_MOST_FPS);
    return (reel){0, stride, last < stride ? 1 : last / stride, last};
}

static int take_census(shoot *source, reel plan, census *seen) {
    const int count = plan.count < CENSUS_FRAMES ? plan.count : CENSUS_FRAMES;
    for (int i = 0; i < count; i++) {
        CLI_TRY(shoot_frame(source, plan.first + (2 * i + 1) * plan.count / (2 * count) * plan.stride));
        if (!census_add(seen, source->pixels, (size_t)source->job->width * (size_t)source->job->height))
            return cli_fail("out of memory");
    }
    return CLI_OK;
}

static int fail_to_write(const cli_output *output) {
    return cli_fail("cannot write %s: %s", output->path, ferror(output->file) ? strerror(errno) : "out of memory");
}

static int add_frames(shoot *source, reel plan, gif *writer, const cli_output *output) {
    for (int i = 0; i < plan.count; i++) {
        shoot_progress(source, i, plan.count);
        CLI_TRY(shoot_frame(source, plan.first + i * plan.stride));
        const int end = i + 1 < plan.count ? (i + 1) * plan.stride : plan.span;
        if (!gif_add(writer, source->pixels, end / take_fps(source->take)))
            return fail_to_write(output);
    }
    return CLI_OK;
}

int output_gif(shoot *source, cli_output *output) {
    const job *asked = source->job;
    const reel plan = plan_reel(source);
    const bool see_through = asked->has_background && asked->background[3] == 0;
    census seen = {0};
    int status = take_census(source, plan, &seen);
    gif *writer = status == CLI_OK ? gif_open(output->file, asked->width, asked->height, &seen, see_through) : NULL;
    census_free(&seen);
    if (writer)
        status = add_frames(source, plan, writer, output);
    return gif_close(writer) || status != CLI_OK ? status : fail_to_write(output);
}

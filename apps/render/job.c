#include "render/job.h"

#include "take/crowd.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define RADIANS_PER_DEGREE 0.017453292519943295

const cli_option job_options[] = {
    {"output", "FILE", "a .png, a .gif, or numbered frames such as walk_%03d.png", 'o', true},
    {"frame", "N", "draw only this frame; a single PNG shows frame 0 unless told", 0, false},
    {"sheet", "N", "make the PNG a contact sheet of N frames from start to end", 0, false},
    {"size", "WxH", "the pixels of each frame: 640x480, or 320x240 on a sheet", 0, false},
    {"camera", "YAW[,PITCH[,ZOOM]]", "degrees around and above the model, and magnification: 29,15,1", 0, false},
    {"follow", NULL, "move the camera with a character that travels, as it does for a lone skeleton", 0, false},
    {"no-follow", NULL, "show a skeleton's whole way instead", 0, false},
    {"background", "COLOUR", "RRGGBB or RGB in hex, white, black, dark or transparent", 0, false},
    {"no-floor", NULL, "leave out the floor and the shadows", 0, false},
    {"skeleton", NULL, "draw the skeleton over the model", 0, false},
    {"crowd", "N", "draw N characters, each at its own point in the take", 0, false},
    {"beside", "TAKE", "draw another take or model to the right; may be repeated", 0, false},
    {"vertex-shader", "FILE", "a vertex shader in Defold's convention", 0, false},
    {"fragment-shader", "FILE", "a fragment shader in Defold's convention", 0, false},
    {"lua", "FILE", "a script in Defold's style that drives the model", 0, false},
    {"click", "S,S", "the times at which the script gets a click", 0, false},
    {0},
};

/* Finds %d, %4d or %04d in the file's own name. Any other percent sign is an ordinary character. */
static bool find_number(job *self) {
    const char *name = strrchr(self->output, '/');
    for (const char *mark = name ? name : self->output; (mark = strchr(mark, '%')) != NULL; mark++) {
        const size_t zero = mark[1] == '0';
        const size_t digits = zero + (mark[1 + zero] >= '1' && mark[1 + zero] <= '9');
        if (mark[1 + digits] == 'd') {
            self->number.start = (int)(mark - self->output);
            self->number.length = (int)digits + 2;
            self->number.digits = digits ? mark[digits] - '0' : 0;
            return true;
        }
    }
    return false;
}

static int read_output(const cli_arguments *arguments, job *self) {
    self->output = cli_text(arguments, "output");
    CLI_TRY(cli_integer(arguments, "frame", 0, TAKE_MAX_FRAMES, &self->frame));
    CLI_TRY(cli_integer(arguments, "sheet", 1, 1024, &self->cells));
    if (take_has_ending(self->output, ".gif"))
        self->kind = JOB_GIF;
    else if (take_has_ending(self->output, ".png"))
        self->kind = find_number(self) ? JOB_FRAMES : (self->cells ? JOB_SHEET : JOB_STILL);
    else
        return cli_usage(arguments, "the output \"%s\" must end in .png or .gif; for numbered frames, write %%03d.png",
                         self->output);
    if (self->cells && (self->kind != JOB_SHEET || self->frame >= 0))
        return cli_usage(arguments, "--sheet makes one PNG of many frames, so it cannot go with %s",
                         self->frame >= 0 ? "--frame" : "a GIF or numbered frames");
    self->width = self->cells ? 320 : 640;
    self->height = self->cells ? 240 : 480;
    CLI_TRY(cli_size(arguments, "size", JOB_MOST_SIDE, &self->width, &self->height));
    if ((double)self->cells * self->width * self->height > (double)JOB_MOST_SIDE * JOB_MOST_SIDE)
        return cli_usage(arguments, "a sheet of %d frames of %dx%d has more pixels than the limit of %dx%d",
                         self->cells, self->width, self->height, JOB_MOST_SIDE, JOB_MOST_SIDE);
    return CLI_OK;
}

static int read_camera(const cli_arguments *arguments, job *self) {
    double values[3] = {0, self->orbit.pitch / RADIANS_PER_DEGREE, 1};
    int count = 0;
    CLI_TRY(cli_numbers(arguments, "camera", 1, 3, values, &count));
    if (count == 0)
        return CLI_OK;
    if (fabs(values[1]) > 90 || values[2] < 0.01 || values[2] > 100)
        return cli_usage(arguments, "--camera takes a pitch from -90 to 90 and a zoom from 0.01 to 100, not \"%s\"",
                         cli_text(arguments, "camera"));
    self->orbit.yaw = (float)(fmod(values[0], 360) * RADIANS_PER_DEGREE);
    self->orbit.pitch = (float)(values[1] * RADIANS_PER_DEGREE);
    self->zoom = (float)values[2];
    return CLI_OK;
}

static int read_background(const cli_arguments *arguments, job *self) {
    static const char *const named[][2] = {
        {"white", "fff"}, {"black", "000"}, {"dark", "1d2129"}, {"transparent", "000"}};
    const char *text = cli_text(arguments, "background");
    if (!text)
        return CLI_OK;
    const char *hex = text + (*text == '#');
    self->has_background = true;
    self->background[3] = 1;
    for (size_t i = 0; i < sizeof named / sizeof *named; i++) {
        if (strlen(text) == strlen(named[i][0]) && take_has_ending(text, named[i][0])) {
            hex = named[i][1];
            self->background[3] = strcmp(named[i][0], "transparent") == 0 ? 0 : 1;
        }
    }
    const size_t length = strlen(hex);
    if ((length != 3 && length != 6) || strspn(hex, "0123456789abcdefABCDEF") != length)
        return cli_usage(
            arguments, "--background takes RRGGBB or RGB in hex, white, black, dark or transparent, not \"%s\"", text);
    const unsigned long value = strtoul(hex, NULL, 16);
    const unsigned long most = length == 3 ? 15 : 255;
    for (size_t i = 0; i < 3; i++)
        self->background[2 - i] = (float)(value >> i * length / 3 * 4 & most) / (float)most;
    return CLI_OK;
}

int job_read(const cli_arguments *arguments, job *self) {
    *self = (job){.frame = -1,
                  .orbit = SINEW_GL_ORBIT_DEFAULT,
                  .zoom = 1,
                  .floor = !cli_given(arguments, "no-floor"),
                  .skeleton = cli_given(arguments, "skeleton"),
                  .follow = cli_given(arguments, "follow"),
                  .crowd = 1,
                  .vertex_shader = cli_text(arguments, "vertex-shader"),
                  .fragment_shader = cli_text(arguments, "fragment-shader"),
                  .lua = cli_text(arguments, "lua")};
    if (self->follow && cli_given(arguments, "no-follow"))
        return cli_usage(arguments, "--follow cannot go with --no-follow");
    CLI_TRY(read_output(arguments, self));
    CLI_TRY(read_background(arguments, self));
    CLI_TRY(cli_integer(arguments, "crowd", 1, 10000, &self->crowd));
    if (self->crowd > 1)
        self->orbit.pitch *= 2; /* to see over the front rows */
    CLI_TRY(read_camera(arguments, self));
    return cli_numbers(arguments, "click", 1, JOB_MOST_CLICKS, self->clicks, &self->click_count);
}

int job_fit(const cli_arguments *arguments, const take_file *take, job *self) {
    const int frames = take_frame_count(take);
    self->lua = self->lua ? self->lua : take_lua_path(take);
    if (take_crowd_count(take) > 1 && !cli_given(arguments, "crowd")) {
        self->crowd = take_crowd_count(take);
        self->orbit.pitch *= cli_given(arguments, "camera") ? 1 : 2;
    }
    if (self->click_count && !self->lua)
        return cli_usage(arguments, "--click is input for a script, so it needs --lua");
    for (int i = 0; i < self->click_count; i++) {
        if (self->clicks[i] < 0)
            return cli_usage(arguments, "--click takes times of 0 or more, not %g", self->clicks[i]);
        if (self->clicks[i] >= take_duration(take))
            cli_warn("the click at %g s never comes, as the take ends at %g s; --duration makes it longer",
                     self->clicks[i], take_duration(take));
    }
    if (self->frame >= frames)
        return cli_fail("there is no frame %d: the take has frames 0 to %d; --duration makes it longer", self->frame,
                        frames - 1);
    if ((self->kind == JOB_GIF || self->kind == JOB_FRAMES) && self->frame < 0 && frames > JOB_MOST_FRAMES)
        return cli_fail("the take has %d frames, and the limit for an animation is %d; lower --duration or --fps",
                        frames, JOB_MOST_FRAMES);
    /* Motion capture crosses a room, and bones seen from that far run together. */
    if (sinew_model_part_count(take_model(take, 0)) == 0 && self->crowd == 1)
        self->follow = !cli_given(arguments, "no-follow");
    return CLI_OK;
}

int job_numbered_count(const job *self, const take_file *take) {
    return self->frame < 0 ? take_frame_count(take) : 1;
}

int job_numbered_frame(const job *self, int index) {
    return self->frame < 0 ? index : self->frame;
}

int job_numbered_path(const job *self, int index, char path[JOB_PATH_CAPACITY]) {
    if (snprintf(path, JOB_PATH_CAPACITY, "%.*s%0*d%s", self->number.start, self->output, self->number.digits,
                 job_numbered_frame(self, index),
                 self->output + self->number.start + self->number.length) >= JOB_PATH_CAPACITY)
        return cli_fail("the output's path is too long");
    return CLI_OK;
}

int job_check_outputs(const job *self, const take_file *take) {
    CLI_TRY(cli_protect_take(take));
    for (int i = 0; i < self->beside_count; i++)
        CLI_TRY(cli_protect_take(self->beside[i]));
    CLI_TRY(cli_protect(self->vertex_shader));
    CLI_TRY(cli_protect(self->fragment_shader));
    CLI_TRY(cli_protect(self->lua));
    if (self->kind != JOB_FRAMES)
        return cli_output_check(self->output);
    for (int i = 0; i < job_numbered_count(self, take); i++) {
        char path[JOB_PATH_CAPACITY];
        CLI_TRY(job_numbered_path(self, i, path));
        CLI_TRY(cli_output_check(path));
    }
    return CLI_OK;
}

/* sinew sample: a take's frames as lines of JSON. */
#include "take/sample.h"
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

typedef struct frame_range {
    int first, last;
} frame_range;

static bool scan_frame(const char **text, int *frame) {
    *text += strspn(*text, " ");
    const size_t digits = strspn(*text, "0123456789");
    if (!digits || digits > 9)
        return false;
    *frame = (int)strtol(*text, NULL, 10);
    *text += digits;
    *text += strspn(*text, " ");
    return true;
}

static bool scan_range(const char **text, frame_range *range) {
    if (!scan_frame(text, &range->first))
        return false;
    range->last = range->first;
    if (**text != '-')
        return true;
    ++*text;
    return scan_frame(text, &range->last) && range->last >= range->first;
}

/* The number of ranges, or -1 if the list is malformed. */
static int scan_ranges(const char *text, frame_range *ranges) {
    for (int count = 0; scan_range(&text, &ranges[count++]); text++)
        if (*text != ',')
            return *text ? -1 : count;
    return -1;
}

static int compare_ranges(const void *a, const void *b) {
    return ((const frame_range *)a)->first - ((const frame_range *)b)->first;
}

static int print_frames(const cli_arguments *arguments, take_player *player, const frame_range *ranges, int count) {
    const take_sample_options options = {cli_given(arguments, "vertices"), cli_given(arguments, "explain"),
                                         cli_given(arguments, "no-nodes")};
    int frame = 0;
    for (int i = 0; i < count; i++) {
        for (frame = frame > ranges[i].first ? frame : ranges[i].first; frame <= ranges[i].last; frame++) {
            sinew_error error;
            CLI_TRY(cli_check(take_sample(player, frame, &options, stdout, &error), &error));
            if (ferror(stdout))
                return cli_flush();
        }
    }
    return CLI_OK;
}

static int sample_take(const cli_arguments *arguments, const take_file *take, frame_range *ranges, int count) {
    const int last = take_frame_count(take) - 1;
    if (!count)
        ranges[count++] = (frame_range){0, last};
    for (int i = 0; i < count; i++)
        if (ranges[i].last > last)
            return cli_fail("frame %d is past the end: %s has frames 0 to %d (--duration makes it longer)",
                            ranges[i].last, cli_operand(arguments), last);
    qsort(ranges, (size_t)count, sizeof *ranges, compare_ranges);
    take_player *player;
    sinew_error error;
    CLI_TRY(cli_check(take_player_create(take, &player, &error), &error));
    const int status = print_frames(arguments, player, ranges, count);
    take_player_destroy(player);
    return status;
}

static int run(const cli_arguments *arguments) {
    const char *list = cli_text(arguments, "frames");
    frame_range *ranges = calloc(list ? strlen(list) + 1 : 1, sizeof *ranges);
    if (!ranges)
        return cli_fail("out of memory");
    const int count = list ? scan_ranges(list, ranges) : 0;
    take_file *take = NULL;
    int status = count < 0
                     ? cli_usage(arguments, "--frames takes frames and ranges, such as 3,40,50-60; not \"%s\"", list)
                     : cli_open_take(arguments, &take);
    if (status == CLI_OK)
        status = sample_take(arguments, take, ranges, count);
    take_close(take);
    free(ranges);
    return status;
}

static const cli_option options[] = {
    {.name = "frames", "LIST", "only these frames, such as 3,40,50-60; they come out in order, once each"},
    {.name = "vertices", NULL, "add every mesh's deformed positions, in model space"},
    {.name = "explain", NULL, "add which transitions were taken, and why the others were not"},
    {.name = "no-nodes", NULL, "leave out the nodes, to follow only states and events"},
    {0}};

const cli_command cli_sample_command = {.name = "sample",
                                        .operand = "TAKE",
                                        .summary = "Print a take's states, events and pose as one JSON line per frame",
                                        .details = "To see why a character is stuck in a state:\n"
                                                   "  sinew sample hero.take.json --frames 90 --explain --no-nodes\n",
                                        .options = options,
                                        .opens_take = true,
                                        .run = run};

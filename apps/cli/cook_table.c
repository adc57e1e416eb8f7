/* The table that `sinew cook` ends with. */
#include "cli/cook.h"

static double millimetres(double metres) {
    return 1000 * metres;
}

static void print_name(const sinew_cooked_clip *clip) {
    cli_print_text(stdout, clip->name);
    fputs(clip->mirrored ? " (mirrored)" : "", stdout);
}

static void print_place(const sinew_rig *rig, const sinew_compress_report *report) {
    const sinew_node_desc *node = sinew_rig_node(rig, report->node);
    if (!node || report->error == 0)
        return;
    fputs(", at ", stdout);
    cli_print_text(stdout, node->name);
    printf(", %.3f s", report->time);
}

/* Names come last, as their width on a terminal is unknown. */
static void print_clips(const sinew_rig *rig, const sinew_cooked *cooked) {
    printf("%11s %11s %9s  %s\n", "before", "after", "error, mm", "clip, and where its error is worst");
    for (int i = 0; i < cooked->clip_count; i++) {
        const sinew_cooked_clip *clip = sinew_cooked_clip_at(cooked, i);
        if (clip->report->bytes)
            printf("%11zu %11zu %9.4f  ", clip->source_bytes, clip->report->bytes, millimetres(clip->report->error));
        else
            printf("%11zu %11s %9d  ", clip->source_bytes, "as floats", 0);
        print_name(clip);
        print_place(rig, clip->report);
        putchar('\n');
    }
    putchar('\n');
}

static void print_size(size_t bytes, const char *what) {
    if (bytes)
        printf("%11zu  %s\n", bytes, what);
}

static void print_worst(const sinew_rig *rig, const sinew_cooked *cooked) {
    const sinew_cooked_clip *by_place = sinew_cooked_clip_at(cooked, 0);
    const sinew_cooked_clip *by_value = by_place;
    for (int i = 1; i < cooked->clip_count; i++) {
        const sinew_cooked_clip *clip = sinew_cooked_clip_at(cooked, i);
        by_place = clip->report->error > by_place->report->error ? clip : by_place;
        by_value = clip->report->value_error > by_value->report->value_error ? clip : by_value;
    }
    printf("\nWorst error: %.4g mm", millimetres(by_place->report->error));
    if (by_place->report->error > 0) {
        fputs(", in ", stdout);
        print_name(by_place);
        print_place(rig, by_place->report);
    }
    putchar('\n');
    if (by_value->report->value_error > 0) {
        printf("Worst error of a morph weight or property: %.4g, in ", by_value->report->value_error);
        print_name(by_value);
        printf(", at %.3f s\n", by_value->report->value_time);
    }
}

void cook_print_table(const char *path, const sinew_rig *rig, const sinew_cooked *cooked) {
    size_t before = 0;
    for (int i = 0; i < cooked->clip_count; i++)
        before += sinew_cooked_clip_at(cooked, i)->source_bytes;
    if (cooked->clip_count) {
        print_clips(rig, cooked);
        printf("%11zu  clips, from %zu (%.1f%%)\n", cooked->clip_bytes, before,
               100 * (double)cooked->clip_bytes / (double)before);
    }
    print_size(cooked->rig_bytes, "rig");
    print_size(cooked->graph_bytes, "graph and masks");
    print_size(cooked->mesh_bytes, "meshes, skins and materials");
    print_size(cooked->image_bytes, "images");
    printf("%11zu  bytes in ", cooked->byte_count);
    cli_print_text(stdout, path);
    putchar('\n');
    if (cooked->clip_count)
        print_worst(rig, cooked);
}

/* sinew info: what a model holds, for a person to read. */
#include "cli/info.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Deeper paths and indents are cut, or a long chain's listing would grow with the square of its length. */
    DEEPEST = 64,
    KEPT_NAMES = 4
};

char *info_node_path(const sinew_rig *rig, int node) {
    const char *names[DEEPEST];
    int count = 0;
    for (; node >= 0 && count < DEEPEST; node = sinew_rig_node(rig, node)->parent)
        names[count++] = sinew_rig_node(rig, node)->name;
    count = node >= 0 ? KEPT_NAMES : count;
    size_t capacity = 1;
    for (int i = 0; i < count; i++)
        capacity += strlen(names[i]) + 1;
    char *path = calloc(capacity, 1);
    for (size_t used = 0; path && count--;)
        used += (size_t)snprintf(path + used, capacity - used, "%s%s", names[count], count ? "/" : "");
    return path;
}

int info_animated_nodes(const sinew_clip *clip) {
    int count = 0;
    for (int node = 0; node < sinew_rig_node_count(sinew_clip_rig(clip)); node++) {
        bool animated = false;
        for (int channel = SINEW_CHANNEL_TRANSLATION; channel <= SINEW_CHANNEL_WEIGHTS; channel++)
            animated |= sinew_clip_animates(clip, node, (sinew_channel)channel);
        count += animated;
    }
    return count;
}

static void print_heading(const char *title, int count) {
    if (count)
        printf("\n%s (%d)\n", title, count);
}

static void print_item(int index, const char *name) {
    printf("%5d  ", index);
    cli_print_text(stdout, name && *name ? name : "(unnamed)");
}

/* A node's place in the tree. Links are indices plus 1, so that 0 is none. */
typedef struct tree_links {
    int first_child, next_sibling, depth;
} tree_links;

static int indent_of(int depth) {
    return 2 * (depth < DEEPEST ? depth : DEEPEST);
}

/* Bytes that do not continue a character: near enough to the columns that a name takes. */
static int width_of(const char *text) {
    int width = 0;
    for (; *text && width < 200; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

static int print_node(const sinew_rig *rig, int node, int depth, int column) {
    const char *name = sinew_rig_node(rig, node)->name;
    char *path = info_node_path(rig, node);
    if (!path)
        return cli_fail("out of memory");
    const int padding = column - indent_of(depth) - width_of(name);
    printf("%5d  %*s", node, indent_of(depth), "");
    cli_print_text(stdout, name);
    printf("%*s  ", padding > 0 ? padding : 0, "");
    cli_print_text(stdout, path);
    putchar('\n');
    free(path);
    return CLI_OK;
}

/* The node after this one, depth first, or -1. Fills in its depth. */
static int next_node(const sinew_rig *rig, tree_links *links, int node) {
    int next = links[node].first_child - 1;
    int depth = links[node].depth + 1;
    for (; next < 0 && node >= 0; node = sinew_rig_node(rig, node)->parent) {
        next = links[node].next_sibling - 1;
        depth = links[node].depth;
    }
    if (next >= 0)
        links[next].depth = depth;
    return next;
}

static int print_nodes(const sinew_rig *rig) {
    const int count = sinew_rig_node_count(rig);
    tree_links *links = calloc((size_t)count + 1, sizeof *links);
    if (!links)
        return cli_fail("out of memory");
    for (int node = count; node--;) {
        const int parent = sinew_rig_node(rig, node)->parent;
        tree_links *above = &links[parent < 0 ? count : parent];
        links[node].next_sibling = above->first_child;
        above->first_child = node + 1;
    }
    const int widest = 48;
    int column = 0;
    for (int node = links[count].first_child - 1; node >= 0; node = next_node(rig, links, node)) {
        const int end = indent_of(links[node].depth) + width_of(sinew_rig_node(rig, node)->name);
        column = end > column && end <= widest ? end : column;
    }
    print_heading("Nodes, with their paths for masks", count);
    int status = CLI_OK;
    for (int node = links[count].first_child - 1; node >= 0 && status == CLI_OK; node = next_node(rig, links, node))
        status = print_node(rig, node, links[node].depth, column);
    free(links);
    return status;
}

static void print_skins(const sinew_model *model) {
    print_heading("Skins", sinew_model_skin_count(model));
    for (int i = 0; i < sinew_model_skin_count(model); i++) {
        const sinew_skin_desc *skin = sinew_skin_data(sinew_model_skin(model, i));
        print_item(i, skin->name);
        printf(": %d joint%s\n", skin->joint_count, skin->joint_count == 1 ? "" : "s");
    }
}

static void print_parts(const sinew_model *model) {
    print_heading("Meshes, by node", sinew_model_part_count(model));
    for (int i = 0; i < sinew_model_part_count(model); i++) {
        const sinew_part *part = sinew_model_part(model, i);
        const sinew_mesh_desc *mesh = sinew_mesh_data(part->mesh);
        print_item(part->node, sinew_rig_node(sinew_model_rig(model), part->node)->name);
        printf(", primitive %d: %d vertices", part->primitive, mesh->vertex_count);
        if (part->skin >= 0)
            printf(", skin %d", part->skin);
        if (mesh->target_count)
            printf(", %d morph target%s", mesh->target_count, mesh->target_count == 1 ? "" : "s");
        puts(part->hidden ? ", hidden" : "");
    }
}

static void print_targets(const sinew_rig *rig) {
    int count = 0;
    for (int node = 0; node < sinew_rig_node_count(rig); node++)
        count += sinew_rig_node(rig, node)->target_count;
    print_heading("Morph targets, by node", count);
    for (int node = 0; node < sinew_rig_node_count(rig); node++) {
        const sinew_node_desc *desc = sinew_rig_node(rig, node);
        if (!desc->target_count)
            continue;
        print_item(node, desc->name);
        for (int i = 0; i < desc->target_count; i++) {
            fputs(i ? ", " : ": ", stdout);
            cli_print_text(stdout, desc->target_names[i]);
        }
        putchar('\n');
    }
}

static void print_properties(const sinew_rig *rig) {
    print_heading("Properties", sinew_rig_property_count(rig));
    for (int i = 0; i < sinew_rig_property_count(rig); i++) {
        const sinew_property_desc *property = sinew_rig_property(rig, i);
        print_item(i, property->name);
        for (int part = 0; part < property->width; part++)
            printf("%s%g", part ? ", " : ": ", property->rest[part]);
        putchar('\n');
    }
}

static void print_events(const sinew_clip *clip) {
    const int most = 8;
    const int count = sinew_clip_event_count(clip);
    for (int i = 0; i < count && i < most; i++) {
        const sinew_event_desc *event = sinew_clip_event(clip, i);
        fputs(i ? ", " : "         events: ", stdout);
        cli_print_text(stdout, event->name);
        printf(" at %.3f", event->time);
        if (event->end_time > 0)
            printf(" to %.3f", event->end_time);
        fputs(" s", stdout);
    }
    if (count > most)
        printf(", and %d more", count - most);
    if (count)
        putchar('\n');
}

static void print_clips(const sinew_model *model) {
    print_heading("Clips", sinew_model_clip_count(model));
    for (int i = 0; i < sinew_model_clip_count(model); i++) {
        const sinew_clip *clip = sinew_model_clip(model, i);
        const int nodes = info_animated_nodes(clip);
        print_item(i, sinew_clip_name(clip));
        if (sinew_clip_alias(clip)) {
            fputs(", or ", stdout);
            cli_print_text(stdout, sinew_clip_alias(clip));
        }
        printf(": %.3f s, %d node%s\n", sinew_clip_duration(clip), nodes, nodes == 1 ? "" : "s");
        print_events(clip);
    }
    if (!sinew_model_clip_count(model))
        puts("\nNo clips");
}

static int print_model(const char *path, const sinew_model *model) {
    cli_print_text(stdout, path);
    putchar('\n');
    CLI_TRY(print_nodes(sinew_model_rig(model)));
    info_print_humanoid(sinew_model_rig(model));
    print_skins(model);
    print_parts(model);
    print_targets(sinew_model_rig(model));
    print_properties(sinew_model_rig(model));
    info_print_face(model);
    info_print_constraints(model);
    info_print_springs(model);
    print_clips(model);
    return CLI_OK;
}

static int run(const cli_arguments *arguments) {
    take_file *take;
    CLI_TRY(cli_open_take(arguments, &take));
    const sinew_model *model = take_model(take, 0);
    const char *map_path = cli_text(arguments, "save-humanoid");
    int status = map_path ? info_save_humanoid(sinew_model_rig(model), map_path) : CLI_OK;
    if (status == CLI_OK)
        status = cli_given(arguments, "json") ? info_print_json(model) : print_model(take_model_path(take, 0), model);
    take_close(take);
    return status;
}

static const cli_option options[] = {
    {.name = "json", NULL, "print one line of JSON instead"},
    {.name = "save-humanoid", "FILE", "also write the humanoid map, to be corrected and given back"},
    {0}};

const cli_command cli_info_command = {.name = "info",
                                      .operand = "MODEL",
                                      .summary = "List a model's nodes, roles, skins, meshes, morph targets and clips",
                                      .details = "Given a take, it describes the take's model.\n",
                                      .options = options,
                                      .loads_model = true,
                                      .run = run};

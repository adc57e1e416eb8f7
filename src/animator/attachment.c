#include <sinew/attachment.h>

#include "asset/match.h"
#include "asset/path.h"
#include "base/error.h"
#include "base/vector.h"

struct sinew_attachment {
    sn_asset asset;
    sinew_pose pose;
    const sinew_rig *host;
    float *matrices, *values;
    int *leaders;       /* by node: the host's node whose matrix it takes, or -1 */
    int *value_leaders; /* likewise by value */
    int anchor;         /* the host's node that the other roots follow, or -1 for its origin */
    sinew_transform place;
    float offset[12]; /* `place` as a matrix */
};

static sinew_status create(const sinew_rig *host, const sinew_rig *rig, sinew_attachment **attachment,
                           sinew_error *error) {
    sinew_attachment *made = sn_asset_create(&rig->asset.arena.allocator, sizeof *made);
    if (!made)
        return sn_fail_memory(error);
    sn_arena *arena = &made->asset.arena;
    made->host = sinew_rig_retain(host);
    made->matrices = SN_TAKE(arena, float, 12 * rig->node_count);
    made->values = sn_arena_copy(arena, rig->rest_pose.values, (size_t)rig->value_count, sizeof(float));
    made->leaders = SN_TAKE(arena, int, rig->node_count + rig->value_count);
    made->pose = (sinew_pose){sinew_rig_retain(rig), made->matrices, made->values};
    if (arena->failed) {
        sinew_attachment_destroy(made);
        return sn_fail_memory(error);
    }
    memset(made->leaders, -1, (size_t)(rig->node_count + rig->value_count) * sizeof(int));
    made->value_leaders = made->leaders + rig->node_count;
    made->anchor = -1;
    made->place = (sinew_transform)SINEW_TRANSFORM_IDENTITY;
    sn_affine_identity(made->offset);
    *attachment = made;
    return SINEW_OK;
}

sinew_status sinew_attachment_create_prop(const sinew_rig *host, const sinew_rig *rig, const char *node,
                                          const sinew_transform *offset, sinew_attachment **attachment,
                                          sinew_error *error) {
    if (!rig || !attachment)
        return sn_fail_null(error, rig ? "attachment" : "rig");
    int anchor;
    sinew_transform place;
    SN_TRY(sn_path_require(host, node, -1, &anchor, error));
    SN_TRY_AT(sn_read_transform(&place, offset, error), error, "the offset");
    SN_TRY(create(host, rig, attachment, error));
    (*attachment)->anchor = anchor;
    (*attachment)->place = place;
    sn_affine_from_transform((*attachment)->offset, &place);
    return sinew_attachment_update(*attachment, &host->rest_pose, error);
}

/* An unnamed leaf with another scale than the host's holds a mesh of its own, such as one that gltfpack moved. */
static bool is_own_mesh(const sinew_rig *rig, int node, const sinew_rig *host, int leader, const bool *parents) {
    const sinew_transform *own = rig->nodes[node].rest;
    const sinew_transform *other = host->nodes[leader].rest;
    const sn_vec3 scale = sn_vec3_load(own->scale);
    return !parents[node] && sn_is_unnamed(rig, node) && sn_is_unnamed(host, leader) &&
           sn_length(sn_sub(scale, sn_vec3_load(other->scale))) > 1e-4 * sn_length(scale);
}

/*
 * Clothing is a mesh of its own, so a target follows the first of that name on any of the host's nodes. A made-up name
 * is only a position, which counts in the matching mesh, or else in a host whose targets are just as many.
 */
static int find_weight_leader(const sn_matches *matches, int node, int target) {
    const sinew_rig *host = matches->to;
    const sinew_node_desc *desc = &matches->from->nodes[node];
    int count;
    const int *values =
        sn_rig_weights_named(host, sn_names_find(&host->target_names, desc->target_names[target]), -1, &count);
    if (!sn_is_invented(desc->target_names[target], "target", target))
        return count ? values[0] : -1;
    const int matched = matches->values[matches->from->first_value[node] + target];
    const bool one_mesh = count == 1 && host->weight_count == desc->target_count;
    return matched < 0 && one_mesh ? values[0] : matched;
}

static sinew_status match(sinew_attachment *made, const sinew_bind_options *options, sn_arena *scratch,
                          sinew_error *error) {
    const sinew_rig *rig = made->pose.rig;
    const sinew_rig *host = made->host;
    sn_matches matches = {.from = rig, .to = host};
    SN_TRY(sn_match_rigs(&matches, options, scratch, error));
    bool *parents = SN_TAKE(scratch, bool, rig->node_count);
    if (!parents)
        return sn_fail_memory(error);
    for (int node = 0; node < rig->node_count; node++)
        if (rig->nodes[node].parent >= 0)
            parents[rig->nodes[node].parent] = true;
    bool any = false;
    sn_name_list ambiguous = {0};
    for (int node = 0; node < rig->node_count; node++) {
        const int leader = matches.nodes[node];
        if (leader >= 0 && !is_own_mesh(rig, node, host, leader, parents))
            made->leaders[node] = leader;
        any |= made->leaders[node] >= 0;
        if (matches.doubts[node] == SN_AMBIGUOUS)
            sn_name_list_add(&ambiguous, rig->nodes[node].name);
        for (int target = 0; target < rig->nodes[node].target_count; target++)
            made->value_leaders[rig->first_value[node] + target] = find_weight_leader(&matches, node, target);
    }
    if (ambiguous.count)
        sn_warn(&options->reporter, "the clothing's %s " SN_AMBIGUITY, ambiguous.text);
    if (!any)
        return sn_fail(error, SINEW_ERROR_NOT_FOUND,
                       "the clothing binds to nothing: it has %s, and the host has %s; a name map can pair them",
                       sn_list_nodes(rig).text, sn_list_nodes(host).text);
    return sinew_attachment_update(made, &host->rest_pose, error);
}

sinew_status sinew_attachment_create_clothing(const sinew_rig *host, const sinew_rig *rig,
                                              const sinew_bind_options *options, sinew_attachment **attachment,
                                              sinew_error *error) {
    if (!host || !rig || !attachment)
        return sn_fail_null(error, !host ? "host" : !rig ? "rig" : "attachment");
    sinew_bind_options given;
    sinew_attachment *made;
    SN_TRY(SN_READ_OPTIONS(&given, options, error));
    SN_TRY(create(host, rig, &made, error));
    sn_arena scratch = sn_arena_make(&rig->asset.arena.allocator);
    const sinew_status status = match(made, &given, &scratch, error);
    sn_arena_free(&scratch);
    if (status == SINEW_OK)
        *attachment = made;
    else
        sinew_attachment_destroy(made);
    return status;
}

void sinew_attachment_destroy(sinew_attachment *attachment) {
    if (!attachment)
        return;
    sinew_rig_release(attachment->host);
    sinew_rig_release(attachment->pose.rig);
    sn_asset_free(attachment);
}

sinew_status sinew_attachment_update(sinew_attachment *attachment, const sinew_pose *host, sinew_error *error) {
    if (!attachment || !host || !host->rig || !host->matrices)
        return sn_fail_null(error, attachment ? "the host's pose" : "attachment");
    if (!sn_rig_same(host->rig, attachment->host))
        return sn_fail(error, SINEW_ERROR_ARGUMENT, "the pose is not of the rig that the attachment was made for");
    const sinew_rig *rig = attachment->pose.rig;
    float origin[12];
    memcpy(origin, attachment->offset, sizeof origin);
    if (attachment->anchor >= 0)
        sn_affine_multiply(origin, host->matrices + 12 * attachment->anchor, attachment->offset);
    for (int i = 0; i < rig->node_count; i++) {
        const sn_step *step = &rig->steps.items[i];
        const int leader = attachment->leaders[sn_rig_ordered(rig, i)];
        const float *parent = i < rig->steps.root_count ? origin : attachment->matrices + step->parent;
        if (leader >= 0)
            memmove(attachment->matrices + step->matrix, host->matrices + 12 * leader, sizeof origin);
        else
            sn_affine_multiply_strided(attachment->matrices + step->matrix, parent, rig->rest_locals + step->local,
                                       SN_LOCAL_STRIDE);
    }
    for (int value = 0; host->values && value < rig->weight_count; value++)
        if (attachment->value_leaders[value] >= 0)
            attachment->values[value] = host->values[attachment->value_leaders[value]];
    return SINEW_OK;
}

const sinew_pose *sinew_attachment_pose(const sinew_attachment *attachment) {
    return attachment ? &attachment->pose : NULL;
}

int sinew_attachment_leader(const sinew_attachment *attachment, int node) {
    return attachment && sinew_rig_node(attachment->pose.rig, node) ? attachment->leaders[node] : -1;
}

int sinew_attachment_weight_leader(const sinew_attachment *attachment, int value) {
    return attachment && value >= 0 && value < attachment->pose.rig->value_count ? attachment->value_leaders[value]
                                                                                 : -1;
}

int sinew_attachment_anchor(const sinew_attachment *attachment, sinew_transform *offset) {
    if (attachment && offset)
        *offset = attachment->place;
    return attachment ? attachment->anchor : -1;
}

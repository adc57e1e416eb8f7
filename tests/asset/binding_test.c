/* Clips and clothing from other files: which nodes and morph targets they find, and how the skeleton then stands. */
#include "support/test.h"

#include <sinew/curves.h>
#include <sinew/sinew.h>

#include <stdio.h>

enum {
    MOST_NODES = 12
};

#define NODE(...) \
    { .size = sizeof(sinew_node_desc), __VA_ARGS__ }
#define TARGETS(...)                               \
    .target_names = (const char *[]){__VA_ARGS__}, \
    .target_count = sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)
#define RIG(...)                                     \
    make_rig((const sinew_node_desc[]){__VA_ARGS__}, \
             sizeof((const sinew_node_desc[]){__VA_ARGS__}) / sizeof(sinew_node_desc))
#define AT(x, y, z) .rest = (&(sinew_transform){{x, y, z}, {0, 0, 0, 1}, {1, 1, 1}})
#define SCALED(s) .rest = (&(sinew_transform){{0, 0, 0}, {0, 0, 0, 1}, {s, s, s}})
#define HALF 0.70710678F

static char warnings[4096];
static counted_memory memory;

static void keep_warning(void *user, const sinew_problem *problem) {
    (void)user;
    snprintf(warnings + strlen(warnings), sizeof warnings - strlen(warnings), "%s\n", problem->message);
}

static void assert_warned(const char *words) {
    if (words ? !strstr(warnings, words) : *warnings != '\0')
        fail_msg("expected \"%s\", and heard: %s", words ? words : "", warnings);
}

static sinew_rig *make_rig(const sinew_node_desc *nodes, size_t count) {
    sinew_rig *rig = NULL;
    assert_ok(sinew_rig_create(
        SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = (int)count, .allocator = counted_allocator(&memory)),
        &rig, &error));
    return rig;
}

/* Gives node N the x translation N + 1, or its targets the weights 10 N + 1, 10 N + 2 and so on. */
static sinew_clip *make_labels(const sinew_rig *rig, sinew_channel channel) {
    static const float time = 0;
    float values[MOST_NODES][4] = {{0}};
    sinew_curve_desc curves[MOST_NODES];
    int count = 0;
    for (int node = 0; node < sinew_rig_node_count(rig); node++) {
        const int width = channel == SINEW_CHANNEL_WEIGHTS ? sinew_rig_node(rig, node)->target_count : 3;
        for (int k = 0; k < width; k++)
            values[node][k] = (float)(channel == SINEW_CHANNEL_WEIGHTS ? 10 * node + k + 1 : node + 1);
        if (width)
            curves[count++] = (sinew_curve_desc){sizeof *curves,
                                                 channel,
                                                 .index = node,
                                                 .key_count = 1,
                                                 .times = &time,
                                                 .values = values[node],
                                                 .value_count = (size_t)width};
    }
    sinew_clip *clip = NULL;
    assert_ok(sinew_clip_create(
        rig, SINEW_WITH(sinew_clip_desc, .name = "Labels", .curves = curves, .curve_count = count), &clip, &error));
    return clip;
}

/* An animator that shows a clip at a time. */
static sinew_animator *play(const sinew_clip *clip, double time) {
    sinew_model *model = NULL;
    sinew_animator *animator = NULL;
    assert_ok(sinew_model_create(
        SINEW_WITH(sinew_model_desc, .rig = sinew_clip_rig(clip), .clips = &clip, .clip_count = 1), &model, &error));
    assert_ok(sinew_animator_create(model, NULL, &animator, &error));
    assert_ok(sinew_layer_play_clip(animator, 0, 0, SINEW_PLAYBACK_ONCE_FORWARD, 1, NULL, &error));
    assert_ok(sinew_animator_update(animator, time, &error));
    sinew_model_release(model);
    return animator;
}

/*
 * Binds the labels and releases both rigs. Returns, for each node of `to`, the node that it takes its curve from or
 * "-"; or for weights, each of its values; or the error.
 */
static const char *bind_labels(sinew_rig *from, sinew_rig *to, sinew_channel channel, const sinew_rename *map,
                               int count) {
    static sinew_error text;
    sinew_clip *clip = make_labels(from, channel);
    sinew_clip *bound = NULL;
    *warnings = *text.message = '\0';
    if (sinew_clip_bind(
            clip, to,
            SINEW_WITH(sinew_bind_options, .renames = map, .rename_count = count, .reporter = {keep_warning, NULL}),
            &bound, &text) == SINEW_OK) {
        int labels[4 * MOST_NODES] = {0};
        const bool weights = channel == SINEW_CHANNEL_WEIGHTS;
        sinew_animator *animator = play(bound, 0);
        for (int i = 0; i < sinew_rig_value_count(to); i++)
            labels[i] = weights ? (int)sinew_animator_pose(animator)->values[i] : 0;
        sinew_curves *curves = NULL;
        assert_ok(sinew_curves_read(bound, &curves, &error));
        for (int i = 0; !weights && i < sinew_curves_count(curves); i++)
            labels[sinew_curves_get(curves, i)->index] = (int)sinew_curves_get(curves, i)->values[0];
        for (int i = 0; i < (weights ? sinew_rig_value_count(to) : sinew_rig_node_count(to)); i++) {
            const size_t used = strlen(text.message);
            snprintf(text.message + used, sizeof text.message - used, labels[i] ? "%s%d" : "%s-", i ? " " : "",
                     labels[i] - !weights);
        }
        sinew_curves_destroy(curves);
        sinew_animator_destroy(animator);
    }
    sinew_clip_release(bound);
    sinew_clip_release(clip);
    sinew_rig_release(from);
    sinew_rig_release(to);
    return text.message;
}

static const char *nodes(sinew_rig *from, sinew_rig *to) {
    return bind_labels(from, to, SINEW_CHANNEL_TRANSLATION, NULL, 0);
}

static const char *weights(sinew_rig *from, sinew_rig *to) {
    return bind_labels(from, to, SINEW_CHANNEL_WEIGHTS, NULL, 0);
}

/* A root, and under it nodes with these names. */
#define FAN(...) make_fan((const char *[]){"Root", __VA_ARGS__, NULL})
static sinew_rig *make_fan(const char *const *names) {
    sinew_node_desc fan[MOST_NODES];
    size_t count = 0;
    for (; names[count]; count++)
        fan[count] = (sinew_node_desc){sizeof *fan, names[count], .parent = count ? 0 : -1};
    return make_rig(fan, count);
}

TEST(names_bind_as_three_js_writes_them_either_way) {
    static const char *const pairs[][2] = {{"mixamorig:Hips", "mixamorigHips"},
                                           {"hand.L", "handL"},
                                           {"Left Arm", "Left_Arm"},
                                           {"tail[2]/end", "tail2end"},
                                           {"\u5de6\u3000\u8155", "\u5de6_\u8155"},
                                           {"rig:hand.L", "righandL"},
                                           {"rig:hand.L", "handL"},
                                           {"Armature|rig:Hips", "rigHips"},
                                           {"Hips", "mixamorigHips"},
                                           {"mixamorig:Hips", "mixamorig1Hips"},
                                           {"mixamorig:Hips", "mixamorig_Hips"}};
    for (size_t i = 0; i < 2 * (sizeof pairs / sizeof *pairs); i++) {
        assert_string_equal(nodes(FAN(pairs[i / 2][i % 2]), FAN("Other", pairs[i / 2][1 - i % 2])), "0 - 1");
        assert_warned(NULL);
    }
}

TEST(an_exact_name_wins_and_a_doubt_is_not_guessed) {
    assert_string_equal(nodes(FAN("a.b", "ab"), FAN("ab")), "0 2");
    assert_string_equal(nodes(FAN("ab"), FAN("a.b", "ab")), "0 - 1");
    assert_string_equal(nodes(FAN("Bone11"), FAN("Bone.11", "Bone1.1")), "0 - -");
    assert_warned("\"Bone11\" could match in more than one way");
    assert_string_equal(nodes(FAN("Bone.11", "Bone1.1"), FAN("Bone11")), "0 -");
    assert_warned("\"Bone.11\", \"Bone1.1\" could match in more than one way");
    assert_string_equal(nodes(RIG(NODE(.name = "arm.L", .parent = -1), NODE(.name = "a.b", .parent = 0)),
                              RIG(NODE(.name = "armR", .parent = -1), NODE(.name = "ab", .parent = 0),
                                  NODE(.name = "armL", .parent = -1), NODE(.name = "ab", .parent = 2))),
                        "- - 0 1");
}

static const char *mapped(sinew_rig *from, sinew_rig *to, const char *source, const char *target) {
    return bind_labels(from, to, SINEW_CHANNEL_TRANSLATION, &(sinew_rename){source, target}, 1);
}

TEST(both_sides_of_a_name_map_ignore_prefixes) {
    assert_string_equal(mapped(FAN("pelvis"), FAN("mixamorig:Hips"), "pelvis", "Hips"), "0 1");
    assert_string_equal(mapped(FAN("pelvis"), FAN("Hips"), "pelvis", "mixamorig:Hips"), "0 1");
    assert_string_equal(mapped(FAN("rig:pelvis"), FAN("mixamorigHips"), "pelvis", "Root/mixamorig:Hips"), "0 1");
    assert_string_equal(mapped(FAN("pelvisM"), FAN("a:Hips", "Hips"), "b:pelvis.M", "Hips"), "0 - 1");
    assert_non_null(strstr(mapped(FAN("pelvis"), FAN("a:Hips", "b:Hips"), "pelvis", "Hips"), "any of 2 nodes"));
    assert_non_null(strstr(mapped(FAN("pelvis"), FAN("a:Hips"), "pelvis", "Hisp"), "did you mean \"Root/a:Hips\""));
    assert_string_equal(mapped(FAN("a:pelvis", "b:pelvis"), FAN("Hips"), "pelvis", "Hips"), "0 -");
    assert_warned("more than one way");
    const sinew_rename map[] = {{"a:pelvis", "Hips"}, {"b:pelvis", "Tail"}};
    assert_string_equal(bind_labels(FAN("a:pelvis"), FAN("Hips", "Tail"), SINEW_CHANNEL_TRANSLATION, map, 2), "0 1 -");
}

TEST(unnamed_nodes_do_not_match_by_their_numbers) {
    assert_non_null(strstr(nodes(RIG(NODE(.parent = -1)), RIG(NODE(.parent = -1), NODE(.name = "Hips", .parent = -1))),
                           "binds to nothing"));
    assert_string_equal(
        nodes(RIG(NODE(.name = "Hand", .parent = -1), NODE(.parent = 0)),
              RIG(NODE(.name = "Foot", .parent = -1), NODE(.parent = 0), NODE(.name = "Hand", .parent = -1))),
        "- - 0");
    assert_string_equal(nodes(FAN(""), FAN("", "")), "0 - -");
    assert_warned("\"node_1\" have no match");
    assert_string_equal(mapped(FAN(""), FAN("", ""), "node_1", "node_2"), "0 - 1");
}

TEST(unnamed_nodes_match_where_the_hierarchy_leaves_no_doubt) {
    /* The same export, posed otherwise: only their order tells the two limbs apart. */
    assert_string_equal(nodes(RIG(NODE(.parent = -1), NODE(.parent = 0, AT(1, 0, 0)), NODE(.parent = 0, AT(2, 0, 0))),
                              RIG(NODE(.parent = -1), NODE(.parent = 0, AT(3, 0, 0)), NODE(.parent = 0, AT(4, 0, 0)))),
                        "0 1 2");
    /* With a camera added. */
    assert_string_equal(nodes(RIG(NODE(.parent = -1), NODE(.parent = -1, AT(1, 0, 0)), NODE(.parent = -1)),
                              RIG(NODE(.parent = -1), NODE(.parent = -1, AT(1, 0, 0)))),
                        "0 1");
    /* All at the origin: with another root, with a face, and under a new root that comes last or first. */
    assert_string_equal(nodes(RIG(NODE(.parent = -1), NODE(.parent = 0)),
                              RIG(NODE(.parent = -1), NODE(.parent = 0), NODE(.parent = -1))),
                        "0 1 -");
    assert_string_equal(nodes(RIG(NODE(.parent = -1), NODE(.parent = 0)),
                              RIG(NODE(.parent = -1), NODE(.parent = 0), NODE(.parent = -1, TARGETS("open")))),
                        "0 1 -");
    assert_string_equal(nodes(RIG(NODE(.parent = -1), NODE(.parent = 0)),
                              RIG(NODE(.parent = 2), NODE(.parent = 0), NODE(.name = "Scene", .parent = -1))),
                        "0 1 -");
    assert_string_equal(
        nodes(RIG(NODE(.parent = -1), NODE(.parent = 0), NODE(.parent = 1)),
              RIG(NODE(.name = "Scene", .parent = -1), NODE(.parent = 0), NODE(.parent = 1), NODE(.parent = 2))),
        "- 0 1 2");
    /* In another order, and beside a mesh. */
    assert_string_equal(nodes(RIG(NODE(.parent = -1), NODE(.parent = 0, AT(1, 0, 0)), NODE(.parent = 0, AT(2, 0, 0))),
                              RIG(NODE(.parent = -1), NODE(.parent = 3, AT(2, 0, 0)), NODE(.parent = 3, AT(1, 0, 0)),
                                  NODE(.parent = -1))),
                        "- 2 1 0");
    /* Without the mesh that hangs from its root; but not onto a chain of other bones. */
    for (int other = 0; other < 2; other++) {
        const char *found =
            nodes(RIG(NODE(.parent = -1), NODE(.parent = 0), NODE(.parent = 1, AT(0, 1, 0)), NODE(.parent = 2)),
                  RIG(NODE(.parent = -1), NODE(.parent = 0), NODE(.parent = 0),
                      NODE(.parent = 2, AT(0, other ? 2 : 1, 0)), NODE(.parent = 3)));
        assert_non_null(strstr(found, other ? "binds to nothing" : "0 - 1 2 3"));
    }
    /* Above and below named nodes. */
    assert_string_equal(
        nodes(RIG(NODE(.parent = -1), NODE(.name = "Hips", .parent = 0), NODE(.parent = 1)),
              RIG(NODE(.parent = 1), NODE(.name = "rig:Hips", .parent = 3), NODE(.parent = -1), NODE(.parent = -1))),
        "2 1 - 0");
}

TEST(a_rig_with_other_hints_binds_by_index) {
    assert_string_equal(nodes(RIG(NODE(.name = "a:x", .parent = -1), NODE(.parent = -1), NODE(.parent = -1),
                                  NODE(.name = "x", .parent = 1)),
                              RIG(NODE(.name = "a:x", .parent = -1, .still = true), NODE(.parent = -1),
                                  NODE(.parent = -1), NODE(.name = "x", .parent = 1))),
                        "0 1 2 3");
}

static sinew_rig *packed_head(void) {
    return RIG(NODE(.parent = 3, TARGETS("open"), SCALED(2)), NODE(.parent = 4, TARGETS("open"), SCALED(3)),
               NODE(.name = "Root", .parent = -1), NODE(.name = "Face", .parent = 2),
               NODE(.name = "Teeth", .parent = 2));
}

TEST(a_mesh_on_an_unnamed_child_is_found_through_its_parent) {
    assert_string_equal(weights(RIG(NODE(.name = "Teeth", .parent = -1, TARGETS("open"))), packed_head()), "- 1");
    assert_string_equal(
        weights(RIG(NODE(.parent = 1, TARGETS("open")), NODE(.name = "Teeth", .parent = -1)), packed_head()), "- 1");
    assert_string_equal(weights(packed_head(), RIG(NODE(.name = "Teeth", .parent = -1, TARGETS("open")),
                                                   NODE(.name = "Face", .parent = -1, TARGETS("blink", "open")))),
                        "11 - 1");
    assert_warned(NULL);
    /* Split by material, beside a part that is another mesh. */
    assert_string_equal(weights(RIG(NODE(.name = "Face", .parent = -1, TARGETS("open", "blink"))),
                                RIG(NODE(.name = "Face", .parent = -1), NODE(.parent = 0, TARGETS("open", "blink")),
                                    NODE(.parent = 0, TARGETS("blink", "open")), NODE(.parent = 0, TARGETS("wave")))),
                        "1 2 2 1 -");
    /* Two unnamed faces, of which the clip's could be either. */
    assert_non_null(strstr(weights(RIG(NODE(.parent = -1, TARGETS("open"))),
                                   RIG(NODE(.parent = -1, TARGETS("open")), NODE(.parent = -1, TARGETS("open")))),
                           "binds to nothing"));
    assert_string_equal(weights(RIG(NODE(.parent = -1, TARGETS("open"))),
                                RIG(NODE(.parent = -1, TARGETS("blink")), NODE(.parent = -1, TARGETS("open")))),
                        "- 1");
}

TEST(masks_and_overrides_find_a_moved_mesh_too) {
    sinew_rig *rig = packed_head();
    const int teeth = sinew_rig_find_node(rig, "Teeth", NULL);
    sinew_mask *mask = NULL;
    assert_ok(sinew_mask_create(rig,
                                SINEW_WITH(sinew_mask_entry, .path = "Teeth", .targets_only = true,
                                           .target_names = (const char *[]){"open"}, .target_name_count = 1),
                                1, NULL, &mask, &error));
    assert_true(sinew_mask_target_weight(mask, 0, 0) == 0 && sinew_mask_target_weight(mask, 1, 0) == 1);
    sinew_clip *clip = make_labels(rig, SINEW_CHANNEL_WEIGHTS);
    sinew_animator *animator = play(clip, 0);
    assert_ok(sinew_animator_override_target(animator, teeth, 0, 0.5F, 1, &error));
    sinew_animator_evaluate(animator);
    assert_true(sinew_animator_pose(animator)->values[0] == 1 && sinew_animator_pose(animator)->values[1] == 0.5F);
    assert_fails(sinew_animator_override_target(animator, 2, 0, 1, 1, &error), SINEW_ERROR_NOT_FOUND, "there are none");
    sinew_error missing;
    assert_int_equal(sinew_rig_find_target(rig, teeth, "open", &missing), -1);
    assert_non_null(strstr(missing.message, "is on its unnamed child"));
    sinew_animator_destroy(animator);
    sinew_clip_release(clip);
    sinew_mask_release(mask);
    sinew_rig_release(rig);
}

#define FACE(...) RIG(NODE(.name = "Face", .parent = -1, TARGETS(__VA_ARGS__)))

TEST(unnamed_targets_go_by_position_unless_the_order_has_changed) {
    assert_string_equal(weights(FACE(NULL, NULL), FACE("a", "b")), "1 2");
    assert_string_equal(weights(FACE(NULL, "b"), FACE(NULL, "b", "c")), "1 2 -");
    assert_warned(NULL);
    assert_string_equal(weights(FACE(NULL, "b"), FACE(NULL, "c", "b")), "- - 2");
    assert_string_equal(weights(FACE(NULL, NULL), FACE(NULL, NULL, NULL)), "1 2 -");
    assert_warned("matched by position");
}

TEST(a_pointer_to_a_node_follows_that_node) {
    sinew_rig *rigs[2];
    for (int i = 0; i < 2; i++) {
        const sinew_node_desc lamps[] = {NODE(.name = i ? "B" : "A", .parent = -1),
                                         NODE(.name = i ? "A" : "B", .parent = -1)};
        const sinew_property_desc lit[] = {{sizeof *lit, "/nodes/0/lit", 1, .on_node = true, .node = 0},
                                           {sizeof *lit, "/nodes/1/lit", 1, .on_node = true, .node = 1}};
        assert_ok(sinew_rig_create(
            SINEW_WITH(sinew_rig_desc, .nodes = lamps, .node_count = 2, .properties = lit, .property_count = 2),
            &rigs[i], &error));
    }
    const float one = 1;
    const sinew_curve_desc curve = {sizeof curve,  SINEW_CHANNEL_PROPERTY, .key_count = 1,
                                    .times = &one, .values = &one,         .value_count = 1};
    sinew_clip *clip = NULL;
    sinew_clip *bound = NULL;
    assert_ok(sinew_clip_create(
        rigs[0], SINEW_WITH(sinew_clip_desc, .name = "mixamo.com", .alias = "on", .curves = &curve, .curve_count = 1),
        &clip, &error));
    assert_ok(sinew_clip_bind(clip, rigs[1], SINEW_WITH(sinew_bind_options, .name = "Light"), &bound, &error));
    assert_true(sinew_clip_animates(bound, 1, SINEW_CHANNEL_PROPERTY) &&
                !sinew_clip_animates(bound, 0, SINEW_CHANNEL_PROPERTY));
    assert_string_equal(sinew_clip_name(bound), "Light");
    assert_null(sinew_clip_alias(bound));
    sinew_clip_release(bound);
    sinew_clip_release(clip);
    for (int i = 0; i < 2; i++)
        sinew_rig_release(rigs[i]);
}

TEST(clothing_is_matched_as_clips_are) {
    sinew_rig *host = RIG(NODE(.name = "mixamorigHips", .parent = -1), NODE(.parent = 0, SCALED(2), .target_count = 2),
                          NODE(.name = "Belt", .parent = 0, .target_count = 1));
    sinew_rig *coat = RIG(NODE(.name = "mixamorig:Hips", .parent = -1), NODE(.parent = 0, SCALED(3), .target_count = 1),
                          NODE(.name = "Belt", .parent = 0, .target_count = 1), NODE(.parent = 0, AT(1, 0, 0)));
    sinew_attachment *worn = NULL;
    assert_ok(sinew_attachment_create_clothing(host, coat, NULL, &worn, &error));
    assert_int_equal(sinew_attachment_leader(worn, 0), 0);
    assert_int_equal(sinew_attachment_leader(worn, 1), -1);
    assert_int_equal(sinew_attachment_leader(worn, 3), -1);
    assert_int_equal(sinew_attachment_weight_leader(worn, 0), -1);
    assert_int_equal(sinew_attachment_weight_leader(worn, 1), 2);
    assert_int_equal(sinew_attachment_anchor(worn, NULL), -1);
    sinew_attachment_destroy(worn);
    sinew_rig_release(host);
    sinew_rig_release(coat);
}

/* The rests of an armature, its hips, and a head that is `neck` above them. */
typedef struct skeleton {
    sinew_transform armature, hips;
    float neck;
} skeleton;

static const skeleton upright = {SINEW_TRANSFORM_IDENTITY, {{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}}, 0.6F};

static sinew_rig *make_skeleton(const skeleton *rests) {
    return RIG(NODE(.name = "Armature", .rest = &rests->armature, .parent = -1),
               NODE(.name = "Hips", .rest = &rests->hips, .parent = 0),
               NODE(.name = "Head", AT(0, rests->neck, 0), .parent = 1));
}

/* The hips sway along a spline and lean, from their rest, while the neck stretches. */
static sinew_clip *make_sway(const sinew_rig *rig) {
    static const float times[] = {0, 1};
    const sinew_transform *hips = sinew_rig_node(rig, 1)->rest;
    const float *t = hips->translation;
    const float *r = hips->rotation;
    const float *s = hips->scale;
    const float neck = sinew_rig_node(rig, 2)->rest->translation[1];
    const float places[] = {0, 0, 0, t[0], t[1], t[2], neck, neck, 0, 0, 0, neck, t[0] + neck, t[1], t[2], 0, 0, 0};
    const float turns[] = {r[0], r[1], r[2], r[3], r[0], r[1], r[2] + 0.3F, r[3]};
    const float sizes[] = {s[0], s[1], s[2], 2 * s[0], 2 * s[1], 2 * s[2]};
    const float necks[] = {0, neck, 0, 0, 2 * neck, 0};
    const size_t size = sizeof(sinew_curve_desc);
    const sinew_curve_desc curves[] = {
        {size, SINEW_CHANNEL_TRANSLATION, NULL, 1, 0, SINEW_INTERPOLATION_CUBIC_SPLINE, 2, times, places, 18},
        {size, SINEW_CHANNEL_ROTATION, NULL, 1, 0, SINEW_INTERPOLATION_LINEAR, 2, times, turns, 8},
        {size, SINEW_CHANNEL_SCALE, NULL, 1, 0, SINEW_INTERPOLATION_LINEAR, 2, times, sizes, 6},
        {size, SINEW_CHANNEL_TRANSLATION, NULL, 2, 0, SINEW_INTERPOLATION_LINEAR, 2, times, necks, 6}};
    sinew_clip *clip = NULL;
    assert_ok(sinew_clip_create(rig, SINEW_WITH(sinew_clip_desc, .name = "Sway", .curves = curves, .curve_count = 4),
                                &clip, &error));
    return clip;
}

/* Checks that the sway of one skeleton, on another, stands as that of a third does at home. */
static void check_sway(const skeleton *from, const skeleton *to, const skeleton *like, const char *warning) {
    sinew_rig *rigs[] = {make_skeleton(from), make_skeleton(to), make_skeleton(like)};
    sinew_clip *clips[] = {make_sway(rigs[0]), NULL, make_sway(rigs[2])};
    *warnings = '\0';
    assert_ok(sinew_clip_bind(clips[0], rigs[1], SINEW_WITH(sinew_bind_options, .reporter = {keep_warning, NULL}),
                              &clips[1], &error));
    assert_warned(warning);
    sinew_animator *got = play(clips[1], 0.4);
    sinew_animator *wanted = play(clips[2], 0.4);
    const float *matrices = sinew_animator_pose(got)->matrices;
    for (int i = 12 + 3; i < 36; i += 4)
        assert_near(matrices[i], sinew_animator_pose(wanted)->matrices[i], 1e-4);
    /* The skin keeps its size: by now the hips have grown by 0.4 of theirs. */
    if (!warning)
        assert_near(hypotf(matrices[24], hypotf(matrices[28], matrices[32])) /
                        (to->armature.scale[0] * to->hips.scale[0]),
                    1.4, 1e-4);
    sinew_animator_destroy(got);
    sinew_animator_destroy(wanted);
    for (int i = 0; i < 3; i++) {
        sinew_clip_release(clips[i]);
        sinew_rig_release(rigs[i]);
    }
}

static const skeleton z_up_centimetres = {
    {{0, 0, 0}, {-HALF, 0, 0, HALF}, {0.01F, 0.01F, 0.01F}}, {{0, 0, 100}, {HALF, 0, 0, HALF}, {1, 1, 1}}, 60};

TEST(other_axes_and_units_are_converted_either_way) {
    const skeleton others[] = {
        {{{0, 0, 0}, {-HALF, 0, 0, HALF}, {1, 1, 1}}, {{0, 0, 1}, {HALF, 0, 0, HALF}, {1, 1, 1}}, 0.6F},
        {{{0, 0, 0}, {0, 1, 0, 0}, {1, 1, 1}}, {{0, 1, 0}, {0, -1, 0, 0}, {1, 1, 1}}, 0.6F},
        {{{0, 0, 0}, {0, 0, 0, 1}, {0.01F, 0.01F, 0.01F}}, {{0, 100, 0}, {0, 0, 0, 1}, {100, 100, 100}}, 0.6F},
        {{{0, 1, 0}, {-HALF, 0, 0, HALF}, {1, 1, 1}}, {{0, 0, 0}, {HALF, 0, 0, HALF}, {1, 1, 1}}, 0.6F},
        {{{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}}, SINEW_TRANSFORM_IDENTITY, 0.6F},
        z_up_centimetres};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        check_sway(&others[i], &upright, &others[i], NULL);
        check_sway(&upright, &others[i], &upright, NULL);
    }
}

TEST(a_character_that_was_placed_on_purpose_stays_so) {
    const sinew_transform places[] = {{{3, 0, 1}, {0, 0, 0, 1}, {1, 1, 1}},
                                      {{0, 0, 0}, {0, 1, 0, 0}, {1, 1, 1}},
                                      {{0, 2, 0}, {HALF, 0, 0, HALF}, {2, 2, 2}},
                                      {{0, 0, 0}, {0, 0, 0, 1}, {0.9F, 0.9F, 0.9F}}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const skeleton placed = {places[i], upright.hips, upright.neck};
        check_sway(&upright, &placed, &placed, NULL);
        check_sway(&placed, &upright, &upright, NULL);
    }
}

TEST(a_difference_that_nothing_explains_is_a_warning) {
    /* The hips lie along Z, but their axes have not been turned to match. */
    const skeleton odd = {{{0, 0, 0}, {-HALF, 0, 0, HALF}, {1, 1, 1}}, {{0, 0, 1}, {0, 0, 0, 1}, {1, 1, 1}}, 0.6F};
    const skeleton unturned = {SINEW_TRANSFORM_IDENTITY, odd.hips, odd.neck};
    check_sway(&odd, &upright, &unturned, "the armature above \"Hips\" rests turned by 90 degrees and scaled by 1 ");
}

TEST(every_allocation_may_fail) {
    sinew_rig *from = make_skeleton(&z_up_centimetres);
    sinew_rig *to = RIG(NODE(.name = "a:Hips", .rest = &upright.hips, .parent = -1), NODE(.parent = 0, TARGETS("open")),
                        NODE(.name = "a:Skull", AT(0, 0.6F, 0), .parent = 0));
    sinew_clip *clip = make_sway(from);
    const size_t before = memory.live_bytes;
    for (size_t failing = 1;; failing++) {
        sinew_clip *bound = NULL;
        memory.fail_at = memory.requests + failing;
        const sinew_status status = sinew_clip_bind(
            clip, to,
            SINEW_WITH(sinew_bind_options, .renames = &(sinew_rename){"b:Head", "Hips/Skull"}, .rename_count = 1),
            &bound, NULL);
        assert_int_equal(status, memory.requests < memory.fail_at ? SINEW_OK : SINEW_ERROR_MEMORY);
        sinew_clip_release(bound);
        assert_int_equal(memory.live_bytes, before);
        if (status == SINEW_OK)
            break;
    }
    memory.fail_at = 0;
    sinew_clip_release(clip);
    sinew_rig_release(from);
    sinew_rig_release(to);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_bind_as_three_js_writes_them_either_way),
        cmocka_unit_test(an_exact_name_wins_and_a_doubt_is_not_guessed),
        cmocka_unit_test(both_sides_of_a_name_map_ignore_prefixes),
        cmocka_unit_test(unnamed_nodes_do_not_match_by_their_numbers),
        cmocka_unit_test(unnamed_nodes_match_where_the_hierarchy_leaves_no_doubt),
        cmocka_unit_test(a_rig_with_other_hints_binds_by_index),
        cmocka_unit_test(a_mesh_on_an_unnamed_child_is_found_through_its_parent),
        cmocka_unit_test(masks_and_overrides_find_a_moved_mesh_too),
        cmocka_unit_test(unnamed_targets_go_by_position_unless_the_order_has_changed),
        cmocka_unit_test(a_pointer_to_a_node_follows_that_node),
        cmocka_unit_test(clothing_is_matched_as_clips_are),
        cmocka_unit_test(other_axes_and_units_are_converted_either_way),
        cmocka_unit_test(a_character_that_was_placed_on_purpose_stays_so),
        cmocka_unit_test(a_difference_that_nothing_explains_is_a_warning),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

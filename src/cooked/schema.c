/*
 * The fields of each record. A field's number is its place in its list, and stored files depend on it: add at the end
 * only, and never change a blank. A file that leaves a new field blank still opens in older releases.
 */
#include "base/compiler.h"
#include "cooked/format.h"

/* Each list is for the struct that T stands for. */
#define AT(member) offsetof(T, member)
/* clang-format off */
#define FLAG(member) {SN_FIELD_FLAG, sizeof(bool), AT(member), 0, NULL}
#define INT(member) {SN_FIELD_INT, sizeof(int), AT(member), 0, NULL}
#define FIXED(member) {SN_FIELD_FIXED, sizeof(((T *)0)->member), AT(member), 0, NULL}
#define STRING(member) {SN_FIELD_STRING, 0, AT(member), 0, NULL}
#define RECORD(member, record) {SN_FIELD_RECORD, 0, AT(member), 0, &(record)}
#define BYTES(member, count) {SN_FIELD_BYTES, 0, AT(member), AT(count), NULL}
#define STRINGS(member, count) {SN_FIELD_STRINGS, 0, AT(member), AT(count), NULL}
#define INTS(member, count) {SN_FIELD_WHOLES, 0, AT(member), AT(count), NULL}
#define WHOLES(member) {SN_FIELD_WHOLES, 0, AT(member), AT(member) + offsetof(sn_wholes, count), NULL}
#define FLOATS(member) {SN_FIELD_FLOATS, 0, AT(member), AT(member) + offsetof(sn_floats, count), NULL}
#define RECORDS(member, count, record) {SN_FIELD_RECORDS, 0, AT(member), AT(count), &(record)}
#define DESCRIBE(name, type, fields, ...) {name, &(const type){__VA_ARGS__}, fields, sizeof(type), SN_COUNT_OF(fields)}
/* clang-format on */

_Static_assert(sizeof(sinew_blend) == sizeof(int), "enums are stored as ints");

/* The rig */

#define T sn_cooked_node
static const sn_record_field node_fields[] = {STRING(name),
                                              INT(parent),
                                              FIXED(rest.translation),
                                              FIXED(rest.rotation),
                                              FIXED(rest.scale),
                                              FLAG(still),
                                              STRINGS(target_names, target_count),
                                              FLOATS(target_weights)};
static const sn_record node = DESCRIBE("node", T, node_fields, .parent = -1, .rest = SINEW_TRANSFORM_IDENTITY);
#undef T

#define T sinew_property_desc
static const sn_record_field property_fields[] = {STRING(name), INT(width), FIXED(rest), FLAG(on_node), INT(node)};
static const sn_record property = DESCRIBE("property", T, property_fields, .size = sizeof(T));
#undef T

#define T sn_cooked_role
static const sn_record_field role_fields[] = {INT(role), INT(node), INT(doubt), FLAG(given)};
static const sn_record role = DESCRIBE("role", T, role_fields, .node = -1);
#undef T

#define T sn_cooked_humanoid
static const sn_record_field humanoid_fields[] = {RECORDS(roles, role_count, role), STRING(reason)};
static const sn_record humanoid = DESCRIBE("the humanoid map", T, humanoid_fields, 0);
#undef T

#define T sn_cooked_rig
static const sn_record_field rig_fields[] = {RECORDS(nodes, node_count, node),
                                             RECORDS(properties, property_count, property), RECORD(humanoid, humanoid),
                                             FLAG(faces_back)};
#undef T

/* The graph */

#define T sinew_parameter_desc
static const sn_record_field parameter_fields[] = {STRING(name), INT(type), FIXED(value), FIXED(lapse),
                                                   FIXED(smoothing)};
static const sn_record parameter = DESCRIBE("parameter", T, parameter_fields, .size = sizeof(T));
#undef T

#define T sinew_mask_entry
static const sn_record_field mask_fields[] = {STRING(path),
                                              INT(node),
                                              FIXED(weight),
                                              FLAG(weighted),
                                              FLAG(children),
                                              FLAG(targets_only),
                                              STRINGS(target_names, target_name_count),
                                              INTS(target_indices, target_index_count),
                                              FLAG(skip_unknown)};
static const sn_record mask_entry = DESCRIBE("mask entry", T, mask_fields, .size = sizeof(T));
#undef T

#define T sn_cooked_child
static const sn_record_field child_fields[] = {STRING(desc.name),        INT(parent),      FIXED(speed),
                                               STRING(desc.clip),        FLAG(desc.empty), FIXED(desc.point),
                                               STRING(desc.parameter),   INT(desc.tree),   STRING(desc.parameter_x),
                                               STRING(desc.parameter_y), FLAG(desc.mirror)};
static const sn_record child =
    DESCRIBE("child", T, child_fields, .desc.size = sizeof(sinew_child_desc), .speed = 1, .parent = -1);
#undef T

#define T sinew_variation
static const sn_record_field variation_fields[] = {STRING(clip), FIXED(weight)};
static const sn_record variation = DESCRIBE("variation", T, variation_fields, .weight = 1);
#undef T

#define T sn_cooked_state
static const sn_record_field state_fields[] = {STRING(desc.name),
                                               FIXED(speed),
                                               RECORDS(children, child_count, child),
                                               STRING(desc.clip),
                                               FLAG(desc.empty),
                                               FLAG(desc.once),
                                               FLAG(desc.is_default),
                                               INT(desc.tree),
                                               STRING(desc.parameter_x),
                                               STRING(desc.parameter_y),
                                               FLAG(desc.unsynchronized),
                                               STRINGS(desc.markers, desc.marker_count),
                                               STRING(desc.reference_clip),
                                               FIXED(desc.reference_time),
                                               FLAG(desc.pose),
                                               FLAG(desc.mirror),
                                               STRING(desc.group),
                                               STRINGS(desc.tags, desc.tag_count),
                                               STRING(desc.speed_parameter),
                                               STRING(desc.time_parameter),
                                               RECORDS(desc.variations, desc.variation_count, variation)};
static const sn_record state = DESCRIBE("state", T, state_fields, .desc.size = sizeof(sinew_state_desc), .speed = 1);
#undef T

#define T sinew_condition
static const sn_record_field condition_fields[] = {STRING(parameter), INT(predicate), FIXED(value)};
static const sn_record condition = DESCRIBE("condition", T, condition_fields, 0);
#undef T

#define T sinew_transition_desc
static const sn_record_field transition_fields[] = {
    STRING(from),  STRING(to),        FIXED(fade),   FIXED(exit_time), FIXED(offset),
    INT(priority), INT(interruption), FLAG(to_self), FLAG(inertial),   RECORDS(conditions, condition_count, condition),
    FIXED(window), STRING(group),     INT(easing),   FLAG(interrupt),  FLAG(on_exit)};
static const sn_record transition = DESCRIBE("transition", T, transition_fields, .size = sizeof(T));
#undef T

#define T sinew_group_desc
static const sn_record_field group_fields[] = {STRING(name), STRING(parent), FLAG(is_default),
                                               STRINGS(tags, tag_count)};
static const sn_record group = DESCRIBE("group", T, group_fields, .size = sizeof(T));
#undef T

#define T sinew_driven_target
static const sn_record_field driven_fields[] = {STRING(target), STRING(parameter)};
static const sn_record driven = DESCRIBE("driven target", T, driven_fields, 0);
#undef T

#define T sn_cooked_layer
static const sn_record_field layer_fields[] = {STRING(desc.name),
                                               FIXED(weight),
                                               RECORDS(states, state_count, state),
                                               RECORDS(transitions, transition_count, transition),
                                               INT(desc.blend),
                                               FLAG(desc.masked),
                                               RECORDS(desc.mask, desc.mask_count, mask_entry),
                                               STRING(desc.reference_clip),
                                               FIXED(desc.reference_time),
                                               STRING(desc.weight_parameter),
                                               RECORDS(desc.targets, desc.target_count, driven),
                                               RECORDS(groups, group_count, group)};
static const sn_record layer = DESCRIBE("layer", T, layer_fields, .desc.size = sizeof(sinew_layer_desc), .weight = 1);
#undef T

#define T sinew_joint_limit
static const sn_record_field limit_fields[] = {STRING(node),     FLAG(hinge),      FIXED(axis),
                                               FIXED(min_angle), FIXED(max_angle), FIXED(swing)};
static const sn_record limit = DESCRIBE("joint limit", T, limit_fields, .size = sizeof(T));
#undef T

#define T sinew_constraint_desc
static const sn_record_field constraint_fields[] = {STRING(name),           INT(type),
                                                    STRING(node),           STRING(middle),
                                                    STRING(root),           FIXED(axis),
                                                    FIXED(max_angle),       FLAG(keep_rotation),
                                                    STRING(target_node),    FIXED(target),
                                                    FIXED(target_rotation), FIXED(weight),
                                                    FIXED(softness),        FIXED(release_angle),
                                                    FLAG(keep_level),       RECORDS(limits, limit_count, limit),
                                                    INT(iterations)};
static const sn_record constraint = DESCRIBE("constraint", T, constraint_fields, .size = sizeof(T));
#undef T

#define T sinew_mirror_pair
static const sn_record_field pair_fields[] = {STRING(left), STRING(right)};
static const sn_record pair = DESCRIBE("mirror pair", T, pair_fields, 0);
#undef T

#define T sinew_collider
static const sn_record_field collider_fields[] = {STRING(node),  INT(shape),    FIXED(offset), FIXED(end),
                                                  FIXED(normal), FIXED(radius), FLAG(inside)};
static const sn_record collider = DESCRIBE("collider", T, collider_fields, .size = sizeof(T));
#undef T

#define T sinew_leg_desc
static const sn_record_field leg_fields[] = {STRING(foot), STRING(knee), STRING(hip)};
static const sn_record leg = DESCRIBE("leg", T, leg_fields, .size = sizeof(T));
#undef T

#define T sinew_feet_desc
static const sn_record_field feet_fields[] = {
    RECORDS(legs, leg_count, leg), STRING(body), FIXED(reach), FIXED(max_slope), FIXED(max_hold),
    FIXED(ankle_height),           FIXED(heel),  FIXED(ball),  FIXED(toe),       FLAG(slide)};
static const sn_record feet = DESCRIBE("the feet", T, feet_fields, .size = sizeof(T));
#undef T

#define T sinew_spring_joint
static const sn_record_field joint_fields[] = {STRING(node), FIXED(stiffness), FIXED(drag), FIXED(gravity),
                                               FIXED(radius)};
static const sn_record joint = DESCRIBE("spring joint", T, joint_fields, .size = sizeof(T));
#undef T

#define T sinew_spring_chain
static const sn_record_field chain_fields[] = {
    STRING(name),          RECORDS(joints, joint_count, joint), FIXED(tip), STRING(center),
    FLAG(picks_colliders), INTS(colliders, collider_count)};
static const sn_record chain = DESCRIBE("chain", T, chain_fields, .size = sizeof(T));
#undef T

#define T sinew_springs_desc
static const sn_record_field springs_fields[] = {FLAG(own), RECORDS(chains, chain_count, chain),
                                                 RECORDS(colliders, collider_count, collider), FIXED(wind)};
static const sn_record springs = DESCRIBE("the springs", T, springs_fields, .size = sizeof(T));
#undef T

#define T sinew_expression_bind
static const sn_record_field bind_fields[] = {STRING(target), STRING(node), STRING(property), FIXED(value)};
static const sn_record bind = DESCRIBE("bind", T, bind_fields, .size = sizeof(T));
#undef T

#define T sinew_expression_desc
static const sn_record_field expression_fields[] = {STRING(name),        RECORDS(binds, bind_count, bind),
                                                    FLAG(binary),        INT(group),
                                                    INT(override_blink), INT(override_look_at),
                                                    INT(override_mouth)};
static const sn_record expression = DESCRIBE("expression", T, expression_fields, .size = sizeof(T));
#undef T

#define T sinew_driver
static const sn_record_field driver_fields[] = {STRING(target), STRING(node), FIXED(axis), FIXED(from), FIXED(to)};
static const sn_record driver = DESCRIBE("driver", T, driver_fields, .size = sizeof(T));
#undef T

#define T sinew_corrective_desc
static const sn_record_field corrective_fields[] = {STRING(target), STRING(node),
                                                    RECORDS(drivers, driver_count, driver), FIXED(weight)};
static const sn_record corrective = DESCRIBE("corrective", T, corrective_fields, .size = sizeof(T));
#undef T

#define T sinew_gaze_desc
static const sn_record_field gaze_fields[] = {FLAG(by_expressions), STRING(head),   STRING(left_eye), STRING(right_eye),
                                              FIXED(offset),        FIXED(forward), FIXED(inner),     FIXED(outer),
                                              FIXED(down),          FIXED(up)};
static const sn_record gaze = DESCRIBE("gaze", T, gaze_fields, .size = sizeof(T));
#undef T

#define T sinew_warp_desc
static const sn_record_field warp_fields[] = {STRING(name), STRING(event), INT(parts)};
static const sn_record warp = DESCRIBE("warp", T, warp_fields, .size = sizeof(T));
#undef T

#define T sinew_clip_swap
static const sn_record_field swap_fields[] = {STRING(from), STRING(to)};
static const sn_record swap = DESCRIBE("swap", T, swap_fields, 0);
#undef T

#define T sinew_clip_set_desc
static const sn_record_field clip_set_fields[] = {STRING(name), RECORDS(swaps, swap_count, swap)};
static const sn_record clip_set = DESCRIBE("clip set", T, clip_set_fields, .size = sizeof(T));
#undef T

#define T sn_cooked_graph
static const sn_record_field graph_fields[] = {RECORDS(parameters, parameter_count, parameter),
                                               RECORDS(layers, layer_count, layer),
                                               RECORDS(constraints, constraint_count, constraint),
                                               STRING(root_node),
                                               INT(root_parts),
                                               FLAG(settings.normalize_weights),
                                               STRING(settings.root_bone),
                                               STRING(settings.entity_name),
                                               INT(settings.event_capacity),
                                               FLAG(settings.inertial),
                                               RECORDS(mirror_pairs, mirror_pair_count, pair),
                                               RECORD(springs, springs),
                                               RECORDS(expressions, expression_count, expression),
                                               RECORDS(correctives, corrective_count, corrective),
                                               RECORD(gaze, gaze),
                                               RECORD(feet, feet),
                                               RECORDS(clip_sets, clip_set_count, clip_set),
                                               RECORDS(warps, warp_count, warp)};
#undef T

/* Clips */

#define T sinew_event_desc
static const sn_record_field event_fields[] = {STRING(name),   FIXED(time),  FIXED(number),
                                               STRING(string), STRING(json), FIXED(end_time)};
static const sn_record event = DESCRIBE("event", T, event_fields, .size = sizeof(T));
#undef T

#define T sn_cooked_curve
static const sn_record_field curve_fields[] = {INT(channel),       INT(index),    INT(target),
                                               INT(interpolation), FLOATS(times), FLOATS(values)};
static const sn_record curve = DESCRIBE("curve", T, curve_fields, 0);
#undef T

#define T sn_cooked_clip
static const sn_record_field clip_fields[] = {STRING(name),
                                              STRING(alias),
                                              FIXED(duration),
                                              FIXED(fingerprint),
                                              FIXED(fingerprint_1),
                                              RECORDS(events, event_count, event),
                                              BYTES(block, block_size),
                                              RECORDS(curves, curve_count, curve)};
static const sn_record clip = DESCRIBE("clip", T, clip_fields, 0);
#undef T

#define T sn_cooked_mirror_image
static const sn_record_field mirrored_fields[] = {INT(original), FIXED(purpose), RECORD(clip, clip)};
static const sn_record mirrored = DESCRIBE("mirror image", T, mirrored_fields, 0);
#undef T

#define T sn_cooked_clips
static const sn_record_field clips_fields[] = {RECORDS(clips, count, clip),
                                               RECORDS(mirror_images, mirror_image_count, mirrored)};
#undef T

/* What is drawn */

#define T sn_cooked_skin
static const sn_record_field skin_fields[] = {STRING(name), WHOLES(nodes), FLOATS(inverse_binds)};
static const sn_record skin = DESCRIBE("skin", T, skin_fields, 0);
#undef T

#define T sn_cooked_skins
static const sn_record_field skins_fields[] = {RECORDS(skins, count, skin)};
#undef T

#define T sn_cooked_deltas
static const sn_record_field deltas_fields[] = {INT(layer), WHOLES(vertices), FLOATS(deltas)};
static const sn_record deltas = DESCRIBE("morph layer", T, deltas_fields, 0);
#undef T

#define T sn_cooked_mesh
static const sn_record_field mesh_fields[] = {INT(topology),        INT(vertex_count),
                                              FLOATS(positions),    FLOATS(normals),
                                              FLOATS(tangents),     FLOATS(texcoords[0]),
                                              FLOATS(texcoords[1]), FLOATS(colors),
                                              INT(influence_count), WHOLES(joints),
                                              FLOATS(weights),      WHOLES(indices),
                                              INT(target_count),    RECORDS(layers, layer_count, deltas)};
static const sn_record mesh = DESCRIBE("mesh", T, mesh_fields, 0);
#undef T

#define T sn_cooked_part
static const sn_record_field part_fields[] = {INT(mesh),      INT(desc.node),     INT(desc.primitive),
                                              INT(desc.skin), INT(desc.material), FLAG(desc.hidden)};
static const sn_record part =
    DESCRIBE("part", T, part_fields, .desc = {.size = sizeof(sinew_part), .skin = -1, .material = -1});
#undef T

#define T sinew_texture
static const sn_record_field texture_fields[] = {
    INT(image),    INT(texcoord),           FIXED(transform),       INT(wrap_u),    INT(wrap_v),
    FLAG(nearest), STRING(offset_property), STRING(scale_property), FIXED(rotation)};
static const sn_record texture = DESCRIBE("a texture", T, texture_fields, .size = sizeof(T));
#undef T

#define T sinew_material
static const sn_record_field material_fields[] = {STRING(name),
                                                  FIXED(base_color),
                                                  FIXED(emissive),
                                                  RECORD(base_color_texture, texture),
                                                  RECORD(emissive_texture, texture),
                                                  INT(alpha),
                                                  FIXED(alpha_cutoff),
                                                  FLAG(double_sided),
                                                  FLAG(unlit),
                                                  STRING(base_color_property),
                                                  STRING(emissive_property),
                                                  FIXED(emissive_strength)};
static const sn_record material = DESCRIBE("material", T, material_fields, .size = sizeof(T));
#undef T

#define T sinew_visibility
static const sn_record_field visibility_fields[] = {INT(node), INT(property)};
static const sn_record visibility = DESCRIBE("visibility", T, visibility_fields, 0);
#undef T

#define T sn_cooked_meshes
static const sn_record_field meshes_fields[] = {RECORDS(meshes, mesh_count, mesh), RECORDS(parts, part_count, part),
                                                RECORDS(materials, material_count, material),
                                                RECORDS(visibilities, visibility_count, visibility)};
#undef T

#define T sinew_image
static const sn_record_field image_fields[] = {STRING(name), BYTES(bytes, byte_count)};
static const sn_record image = DESCRIBE("image", T, image_fields, .size = sizeof(T));
#undef T

#define T sn_cooked_images
static const sn_record_field images_fields[] = {RECORDS(images, count, image)};
#undef T

const sn_section_kind sn_sections[SN_SECTION_COUNT] = {
    [SN_SECTION_RIG] = {"RIG ", DESCRIBE("the rig", sn_cooked_rig, rig_fields, 0)},
    [SN_SECTION_GRAPH] = {"GRPH", DESCRIBE("the graph", sn_cooked_graph, graph_fields,
                                           .settings.size = sizeof(sinew_animator_options))},
    [SN_SECTION_CLIPS] = {"CLIP", DESCRIBE("the clips", sn_cooked_clips, clips_fields, 0)},
    [SN_SECTION_SKINS] = {"SKIN", DESCRIBE("the skins", sn_cooked_skins, skins_fields, 0)},
    [SN_SECTION_MESHES] = {"MESH", DESCRIBE("the meshes", sn_cooked_meshes, meshes_fields, 0)},
    [SN_SECTION_IMAGES] = {"IMAG", DESCRIBE("the images", sn_cooked_images, images_fields, 0)},
    [SN_SECTION_OWN] = {"OWN ", DESCRIBE("the model's own declarations", sn_cooked_graph, graph_fields, 0)},
};

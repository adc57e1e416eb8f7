#include "feet/walker.h"

#include <sinew/humanoid.h>
#include <sinew/io.h>
#include <sinew/retarget.h>

#include <stdio.h>

enum {
    MOST_MODELS = 16
};

static struct {
    const char *path;
    sinew_model *model;
} loaded[MOST_MODELS];

static void release_models(void) {
    for (int i = 0; i < MOST_MODELS; i++)
        sinew_model_release(loaded[i].model);
}

const sinew_model *model_at(const char *path) {
    int i = 0;
    while (loaded[i].path && strcmp(loaded[i].path, path) != 0)
        assert_true(++i < MOST_MODELS);
    if (loaded[i].path)
        return loaded[i].model;
    FILE *file = fopen(path, "rb");
    if (file)
        fclose(file);
    else
        skip();
    if (i == 0)
        atexit(release_models);
    assert_ok(sinew_model_load(path, NULL, &loaded[i].model, &error));
    loaded[i].path = path;
    return loaded[i].model;
}

const sinew_model *fox(void) {
    return model_at(SOURCE_DIR "/examples/character.glb");
}

frame frame_at(const sinew_pose *pose, int node) {
    const float *m = pose->matrices + 12 * (size_t)node;
    return (frame){V(m[0], m[4], m[8]), V(m[1], m[5], m[9]), V(m[2], m[6], m[10]), V(m[3], m[7], m[11])};
}

vec in_world(const walker *w, const sinew_animator *animator, int node, vec point) {
    const vec posed = point_in(frame_at(sinew_animator_pose(animator), node), point);
    return along(w->position, turned(posed, V(0, w->heading, 0)), 1);
}

static vec local_to(frame f, vec point) {
    const vec offset = minus(point, f.origin);
    return V(dot(offset, f.x) / dot(f.x, f.x), dot(offset, f.y) / dot(f.y, f.y), dot(offset, f.z) / dot(f.z, f.z));
}

static int node_named(const sinew_rig *rig, const char *path, int otherwise) {
    return path ? sinew_rig_find_node(rig, path, NULL) : otherwise;
}

/* How far the mesh reaches behind and ahead of an ankle at rest, near the floor. */
static void measure_sole(const walker *w, vec ankle, double extent[2]) {
    const sinew_model *model = w->who.model;
    extent[0] = extent[1] = 0;
    for (int part = 0; part < sinew_model_part_count(model); part++) {
        const int count = sinew_mesh_data(sinew_model_part(model, part)->mesh)->vertex_count;
        float *points = calloc((size_t)count, 3 * sizeof *points);
        assert_ok(sinew_model_deform(model, part, sinew_rig_rest_pose(sinew_model_rig(model)),
                                     SINEW_WITH(sinew_vertices, .capacity = count, .positions = points), &error));
        for (const float *p = points; points && p < points + 3 * (size_t)count; p += 3) {
            if (p[1] < 0.15 * w->leg && fabs(p[0] - ankle.x) < 0.25 * w->leg &&
                fabs(p[2] - ankle.z) < (w->limb_count > 2 ? 0.3 : 1) * w->leg) {
                extent[0] = fmin(extent[0], p[2] - ankle.z);
                extent[1] = fmax(extent[1], p[2] - ankle.z);
            }
        }
        free(points);
    }
}

static void find_limbs(walker *w) {
    static const sinew_leg_desc human[] = {{0, "@leftFoot", "@leftLowerLeg", "@leftUpperLeg"},
                                           {0, "@rightFoot", "@rightLowerLeg", "@rightUpperLeg"}};
    const sinew_rig *rig = sinew_model_rig(w->who.model);
    const sinew_pose *rest = sinew_rig_rest_pose(rig);
    const bool named = w->who.feet && w->who.feet->legs;
    w->limb_count = named ? w->who.feet->leg_count : 2;
    for (int i = 0; i < w->limb_count; i++) {
        const sinew_leg_desc *desc = named ? &w->who.feet->legs[i] : &human[i];
        limb *l = &w->limbs[i];
        l->foot = node_named(rig, desc->foot, -1);
        l->knee = node_named(rig, desc->knee, sinew_rig_node(rig, l->foot)->parent);
        l->hip = node_named(rig, desc->hip, sinew_rig_node(rig, l->knee)->parent);
        const vec knee = frame_at(rest, l->knee).origin;
        w->leg +=
            (length(minus(knee, frame_at(rest, l->hip).origin)) + length(minus(knee, frame_at(rest, l->foot).origin))) /
            w->limb_count;
    }
    for (int i = 0; i < w->limb_count; i++) {
        const frame foot = frame_at(rest, w->limbs[i].foot);
        double extent[2];
        measure_sole(w, foot.origin, extent);
        /* A foot that has toes rolls on their joint, and they bend with the ground. */
        const int toes = named ? -1 : sinew_rig_humanoid(rig)->nodes[i ? SINEW_ROLE_RIGHT_TOES : SINEW_ROLE_LEFT_TOES];
        const double ball = toes < 0 ? 0.7 * extent[1] : frame_at(rest, toes).origin.z - foot.origin.z;
        const double places[3] = {0.7 * extent[0], ball, extent[1]};
        for (int k = 0; k < 3; k++)
            w->limbs[i].sole[k] = local_to(foot, V(foot.origin.x, 0, foot.origin.z + places[k]));
    }
}

static sinew_animator *playing(const subject *who) {
    sinew_animator *animator = NULL;
    sinew_clip *lent = NULL;
    if (who->lender)
        assert_ok(sinew_clip_retarget(
            sinew_model_clip(who->lender, sinew_model_find_clip(who->lender, who->clip, NULL)),
            sinew_model_rig(who->model),
            SINEW_WITH(sinew_retarget_options, .from_model = who->lender, .to_model = who->model), &lent, &error));
    const sinew_animator_options options = {sizeof options, .clips = (const sinew_clip *const *)&lent,
                                            .clip_count = lent != NULL};
    assert_ok(sinew_animator_create(who->model, &options, &animator, &error));
    sinew_clip_release(lent);
    if (who->root)
        assert_ok(
            sinew_animator_set_root_motion(animator, who->root, SINEW_ROOT_X | SINEW_ROOT_Z | SINEW_ROOT_YAW, &error));
    assert_ok(sinew_layer_play_clip(animator, 0, sinew_animator_find_clip(animator, who->clip, &error),
                                    SINEW_PLAYBACK_LOOP_FORWARD, 1, NULL, &error));
    return animator;
}

walker start_walker(subject who, terrain ground) {
    walker w = {who, ground, .plain = playing(&who)};
    assert_ok(sinew_animator_clone(w.plain, &w.fitted, &error));
    assert_ok(sinew_animator_add_feet(w.fitted, who.feet, &error));
    find_limbs(&w);
    step_walker(&w, 0);
    step_walker(&w, 0);
    return w;
}

void end_walker(walker *w) {
    sinew_animator_destroy(w->fitted);
    sinew_animator_destroy(w->plain);
}

static double ramp_height(const walker *w, double x, double z) {
    return w->ground.bank * x + w->ground.gradient * fmax(z - w->ground.start * w->leg, 0);
}

double ground_height(const walker *w, double x, double z) {
    const double tread = w->ground.tread * w->leg;
    const double start = w->ground.start * w->leg;
    return ramp_height(w, x, tread > 0 ? start + round((z - start) / tread) * tread : z);
}

void cast_ray(void *user, const sinew_ground_ray *ray, sinew_ground_hit *hit) {
    const walker *w = user;
    const double height = ground_height(w, ray->from[0], ray->from[2]);
    const bool sloping = w->ground.tread == 0 && ray->from[2] > w->ground.start * w->leg;
    if (height <= ray->from[1] && height >= ray->to[1])
        *hit = (sinew_ground_hit){{ray->from[0], (float)height, ray->from[2]},
                                  {(float)-w->ground.bank, 1, sloping ? (float)-w->ground.gradient : 0}};
}

sinew_transform place_of(const walker *w) {
    return (sinew_transform){{(float)w->position.x, (float)w->position.y, (float)w->position.z},
                             {0, (float)sin(w->heading / 2), 0, (float)cos(w->heading / 2)},
                             {1, 1, 1}};
}

void step_walker(walker *w, double dt) {
    float move[3];
    float yaw;
    assert_ok(sinew_animator_update(w->plain, dt, &error));
    sinew_animator_root_delta(w->plain, move, &yaw);
    w->position = along(w->position, turned(V(move[0], 0, move[2] + w->who.speed * dt), V(0, w->heading, 0)), 1);
    w->position.y = (w->jolted ? ground_height : ramp_height)(w, w->position.x, w->position.z);
    w->heading += yaw;
    const sinew_transform place = place_of(w);
    assert_ok(sinew_animator_set_world(w->fitted, &place, &error));
    assert_ok(sinew_feet_find_ground(w->fitted, cast_ray, w, &error));
    assert_ok(sinew_animator_update(w->fitted, dt, &error));
}

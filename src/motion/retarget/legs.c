/* The legs in one pose: where each foot belongs, and bending the leg to put it there. */
#include "motion/retarget/transfer.h"

/* Of what is left between a leg's length in the pose and straight, the share that it may use before the hips drop. */
#define SLACK_SHARE 0.5

/* Where the source's foot puts the target's ankle. */
static sn_vec3 read_foot(sn_transfer *t, int index) {
    const sn_plan *plan = t->plan;
    const sn_leg *leg = &plan->legs[index];
    sn_tread *tread = &t->treads[index];
    const sn_quat foot = t->motions[leg->foot];
    const sn_vec3 ball = sn_rotate(foot, t->balls[index]);
    tread->ankle = sn_transfer_source_place(t, leg->from_foot);
    tread->ball = sn_add(tread->ankle, ball);
    const double height = tread->ankle.y - t->levels[index];
    const double heel_lift = SN_MAX(t->balls[index].y - ball.y, 0);
    tread->clearance = (height - heel_lift) / plan->size;
    /* An ankle is below its standing height when the foot lies on its side or heel, and a low one has less to lose. */
    const bool lower = leg->ball.y > t->balls[index].y + 0.01 * plan->size;
    const double share =
        height < 0 && lower ? SN_MIN(leg->ball.y, 0) / SN_MIN(t->balls[index].y, -0.01 * plan->size) : 1;
    const sn_vec3 anchor = {tread->ankle.x, leg->level + share * height, tread->ankle.z};

    /* A foot of another size moves its ankle differently as it rolls over its ball. One that only wobbles does not. */
    const double toes_down = 2 * (foot.w * foot.v.x - foot.v.y * foot.v.z);
    if (!(toes_down > 0.1 && height > 0))
        return anchor;
    const double rolling = sn_smoothstep(toes_down, 0.1, 0.6) * sn_smoothstep(sn_uprightness(foot), -0.1, 0.6) *
                           sn_smoothstep(height, 0.015 * plan->size, SN_MAX(heel_lift, 0.1 * plan->size));
    const sn_vec3 extra = sn_sub(leg->ball, t->balls[index]);
    return sn_add(anchor, sn_scale(sn_sub(sn_rotate(sn_heading(foot), extra), sn_rotate(foot, extra)), rolling));
}

static double nearness_to_floor(const sn_tread *tread) {
    return sn_smoothstep(tread->clearance, 0.5, 0.1);
}

static void measure_leg(sn_transfer *t, int index) {
    const sn_leg *leg = &t->plan->legs[index];
    sn_tread *tread = &t->treads[index];
    const sn_vec3 knee = t->places[leg->knee];
    tread->hip = t->places[leg->hip];
    tread->goal = t->places[leg->foot];
    const double span = sn_length(sn_sub(tread->goal, tread->hip));
    const double length = sn_length(sn_sub(knee, tread->hip)) + sn_length(sn_sub(tread->goal, knee));
    const double near_floor = nearness_to_floor(tread);
    tread->reach = span + SLACK_SHARE * (length - span);
    tread->bearing = sn_smoothstep(tread->hip.y - tread->goal.y, 0.2 * length, 0.5 * length);
    tread->bearing = SN_MAX(tread->bearing, near_floor);
    tread->goal.y += near_floor * (tread->anchor.y - tread->goal.y);
}

void sn_transfer_measure_legs(sn_transfer *transfer) {
    const sn_plan *plan = transfer->plan;
    /* Wide hips that tilt far would fold the lower leg flat, so they rise instead. */
    double rise = 0;
    for (int i = 0; i < plan->leg_count; i++) {
        sn_tread *tread = &transfer->treads[i];
        tread->anchor = read_foot(transfer, i);
        const double sunk = tread->anchor.y - transfer->places[plan->legs[i].foot].y - 0.15 * plan->size;
        if (sunk > 0)
            rise = fmax(rise, nearness_to_floor(tread) * sunk * sunk / (sunk + 0.05 * plan->size));
    }
    if (rise > 0 && transfer->planting)
        sn_transfer_shift(transfer, sn_scale(SN_UP, rise));
    for (int i = 0; i < plan->leg_count; i++)
        measure_leg(transfer, i);
}

double sn_tread_speed(const sn_plan *plan, const sn_tread *before, const sn_tread *after, sn_vec3 floor,
                      double seconds) {
    const sn_vec3 ankle = sn_sub(sn_sub(after->ankle, before->ankle), floor);
    const sn_vec3 ball = sn_sub(sn_sub(after->ball, before->ball), floor);
    return sqrt(SN_MIN(sn_dot(ankle, ankle), sn_dot(ball, ball))) / (plan->size * seconds);
}

/* A runner's foot is never as still as a walker's. */
static double slow_speed(double pace) {
    return 0.6 + 0.2 * pace;
}

double sn_tread_grip(const sn_tread *tread, double speed, double pace) {
    const double ratio = slow_speed(pace) / SN_MAX(speed, 0.1 * slow_speed(pace));
    const double cubed = ratio * ratio * ratio * tread->bearing;
    return cubed * cubed;
}

bool sn_tread_is_down(const sn_tread *tread, double speed, double pace, bool was_down) {
    const double leeway = was_down ? 1.6 : 1;
    return speed < slow_speed(pace) * leeway && tread->clearance < 0.06 * leeway;
}

sn_vec3 sn_tread_limit_hold(const sn_plan *plan, sn_vec3 hold) {
    const double easy = 0.4 * plan->size;
    if (sn_dot(hold, hold) <= easy * easy)
        return hold;
    const double length = sn_length(hold);
    const double over = length - easy;
    return sn_scale(hold, (easy + over * easy / (2 * over + easy)) / length);
}

sn_vec3 sn_tread_strain(const sn_plan *plan, sn_vec3 hold) {
    const double easy = 0.2 * plan->size;
    const sn_vec3 level = sn_level(hold);
    if (sn_dot(level, level) <= easy * easy)
        return SN_NOWHERE;
    const double length = sn_length(level);
    return sn_scale(level, fmin(length - easy, 2 * plan->size) / length);
}

double sn_tread_drop(const sn_plan *plan, const sn_tread *tread, double grip) {
    const sn_vec3 leg = sn_sub(tread->hip, tread->goal);
    const double span = sn_length(leg);
    if (!(span > tread->reach))
        return 0;
    /* Lowering does little for a leg that is near level, and so is not tried. */
    const double upright = tread->reach * tread->reach - leg.x * leg.x - leg.z * leg.z;
    const double needed = fmin(leg.y - sqrt(SN_MAX(upright, 0)), 3 * (span - tread->reach));
    return sn_clamp(needed, 0, 0.4 * plan->size) * sn_smoothstep(leg.y, 0.1 * span, 0.4 * span) * grip / (grip + 1);
}

/*
 * The turn of the shin about the knee's hinge that puts the ankle `span` from the hip. The knee bends its own way, so
 * it cannot flip. One that the source overstretches a little eases over to that way.
 */
static sn_quat bend_knee(sn_vec3 thigh, sn_vec3 shin, sn_vec3 hinge, double span) {
    const double thigh_length = sn_length(thigh);
    const sn_vec3 along = sn_scale(thigh, 1 / thigh_length);
    const sn_vec3 axis = sn_unit(sn_across(hinge, along));
    const double x = sn_dot(shin, along);
    const double y = sn_dot(shin, sn_cross(axis, along));
    const double radius = sqrt(x * x + y * y);
    if (!(radius > 0))
        return SN_NO_TURN;
    const double cosine =
        sn_clamp((span * span - sn_dot(thigh, thigh) - sn_dot(shin, shin)) / (2 * thigh_length * radius), -1, 1);
    if (y < 0) {
        const double back = atan2(-y, x);
        const double more = acos(cosine) - back;
        const double change = more + 2 * back * sn_smoothstep(more, 0, 15 * SN_DEGREE + back);
        return sn_quat_about(axis, back > 25 * SN_DEGREE || more < 0 ? -more : change);
    }
    const double sine = sqrt(1 - cosine * cosine);
    return sn_quat_normalize((sn_quat){sn_scale(axis, sine * x - cosine * y), radius + cosine * x + sine * y});
}

static void solve_leg(sn_transfer *t, int index, double drop) {
    const sn_leg *leg = &t->plan->legs[index];
    const sn_tread *tread = &t->treads[index];
    const sn_vec3 thigh = sn_sub(t->places[leg->knee], t->places[leg->hip]);
    const sn_vec3 shin = sn_sub(t->places[leg->foot], t->places[leg->knee]);
    sn_vec3 wanted = sn_sub(tread->goal, t->places[leg->hip]);
    wanted.y -= drop * (1 - tread->bearing);
    double span = sn_length(wanted);
    /* Past its reach a leg nears straight ever more slowly, or the knee would snap. */
    if (span > tread->reach) {
        const double slack = fmax(sn_length(thigh) + sn_length(shin) - tread->reach, 0);
        span = tread->reach + slack * (span - tread->reach) / (span - tread->reach + slack);
    }
    const sn_quat bend =
        bend_knee(thigh, shin, sn_rotate(t->motions[t->plan->links[leg->knee].carrier], leg->hinge), span);
    t->bends[2 * index] = sn_quat_between(sn_add(thigh, sn_rotate(bend, shin)), wanted);
    t->bends[2 * index + 1] = sn_quat_multiply(t->bends[2 * index], bend);
}

void sn_transfer_solve_legs(sn_transfer *transfer, sn_vec3 sway, double drop) {
    const sn_plan *plan = transfer->plan;
    sn_transfer_shift(transfer, (sn_vec3){sway.x, -drop, sway.z});
    for (int i = 0; i < plan->leg_count; i++)
        solve_leg(transfer, i, drop);
    for (int i = 0; i < plan->bent_count; i++) {
        const int node = plan->bent[i];
        transfer->motions[node] = sn_quat_multiply(transfer->bends[plan->links[node].bone], transfer->motions[node]);
    }
    if (plan->detached)
        sn_transfer_place(transfer, plan->placed, plan->placed_count);
}

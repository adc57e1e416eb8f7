#include "figure.h"

#include "base/vector.h"

#include <stdio.h>

typedef enum word {
    HIPS,
    SPINE,
    NECK,
    HEAD,
    THIGH,
    SHIN,
    FOOT,
    TOES,
    COLLAR,
    UPPER_ARM,
    FOREARM,
    HAND,
    THUMB,
    WORD_COUNT = THUMB + 5
} word;

/* A prefix, the two sides, and then the words. `*` stands for the side and `#` for a number. */
static const char *const schemes[SCHEME_COUNT][3 + WORD_COUNT] = {
    {"mixamorig:", "Left",        "Right",       "Hips",         "Spine#",     "Neck",       "Head",
     "*UpLeg",     "*Leg",        "*Foot",       "*ToeBase",     "*Shoulder",  "*Arm",       "*ForeArm",
     "*Hand",      "*HandThumb#", "*HandIndex#", "*HandMiddle#", "*HandRing#", "*HandPinky#"},
    {"",        "l",          "r",          "pelvis",      "spine_0#",   "neck_01",    "head",
     "thigh_*", "calf_*",     "foot_*",     "ball_*",      "clavicle_*", "upperarm_*", "lowerarm_*",
     "hand_*",  "thumb_0#_*", "index_0#_*", "middle_0#_*", "ring_0#_*",  "pinky_0#_*"},
    {"DEF-",        "L",           "R",      "spine",      "spine.00#",    "spine.008",
     "spine.009",   "thigh.*",     "shin.*", "foot.*",     "toe.*",        "shoulder.*",
     "upper_arm.*", "forearm.*",   "hand.*", "thumb.0#.*", "f_index.0#.*", "f_middle.0#.*",
     "f_ring.0#.*", "f_pinky.0#.*"},
    {"J_Bip_",     "L",          "R",        "C_Hips",    "C_Spine#",   "C_Neck",     "C_Head",
     "*_UpperLeg", "*_LowerLeg", "*_Foot",   "*_ToeBase", "*_Shoulder", "*_UpperArm", "*_LowerArm",
     "*_Hand",     "*_Thumb#",   "*_Index#", "*_Middle#", "*_Ring#",    "*_Little#"},
    {"CC_Base_", "L",        "R",        "Hip",       "Spine0#",    "NeckTwist01", "Head",
     "*_Thigh",  "*_Calf",   "*_Foot",   "*_ToeBase", "*_Clavicle", "*_Upperarm",  "*_Forearm",
     "*_Hand",   "*_Thumb#", "*_Index#", "*_Mid#",    "*_Ring#",    "*_Pinky#"},
    {"Bip01 ",  "L",          "R",          "Pelvis",     "Spine#",     "Neck",       "Head",
     "* Thigh", "* Calf",     "* Foot",     "* Toe0",     "* Clavicle", "* UpperArm", "* Forearm",
     "* Hand",  "* Finger0#", "* Finger1#", "* Finger2#", "* Finger3#", "* Finger4#"},
    {"",           "l",       "r",       "hip",   "abdomen#", "neckLower",  "head",
     "*ThighBend", "*Shin",   "*Foot",   "*Toe",  "*Collar",  "*ShldrBend", "*ForearmBend",
     "*Hand",      "*Thumb#", "*Index#", "*Mid#", "*Ring#",   "*Pinky#"},
    {"",       "l",       "r",          "root",       "thorax#",    "upperneck", "head",
     "*femur", "*tibia",  "*foot",      "*toes",      "*clavicle",  "*humerus",  "*radius",
     "*wrist", "*thumb#", "*fingers1#", "*fingers2#", "*fingers3#", "*fingers4#"},
    {"",        "left",     "right",    "pelvis",    "spine#",   "neck",       "head",
     "*_hip",   "*_knee",   "*_ankle",  "*_foot",    "*_collar", "*_shoulder", "*_elbow",
     "*_wrist", "*_thumb#", "*_index#", "*_middle#", "*_ring#",  "*_pinky#"},
    {"",        "左",  "右",  "センター", "上半身#", "首",     "頭",     "*足",    "*ひざ",  "*足首",
     "*つま先", "*肩", "*腕", "*ひじ",    "*手首",   "*親指#", "*人指#", "*中指#", "*薬指#", "*小指#"},
    {"",        "izq",       "der",       "cadera",   "columna#",  "cuello",    "cabeza",
     "muslo_*", "pierna_*",  "pie_*",     "punta_*",  "hombro_*",  "brazo_*",   "antebrazo_*",
     "mano_*",  "pulgar#_*", "indice#_*", "medio#_*", "anular#_*", "meñique#_*"},
    {"",          "links",          "rechts",          "Becken",          "Wirbel#",
     "Hals",      "Kopf",           "Oberschenkel.*",  "Unterschenkel.*", "Fuß.*",
     "Zehen.*",   "Schulter.*",     "Oberarm.*",       "Unterarm.*",      "Hand.*",
     "Daumen#.*", "Zeigefinger#.*", "Mittelfinger#.*", "Ringfinger#.*",   "Kleiner#.*"}};

typedef struct maker {
    figure *made;
    scheme naming;
    unsigned traits;
    uint64_t *seed;
    int side;
    double torso, leg, arm, thigh_share, upper_arm_share, hip_width, shoulder_width;
} maker;

static sn_vec3 place_of(const figure *source, int node) {
    return node < 0 ? (sn_vec3){0, 0, 0}
                    : (sn_vec3){source->places[node][0], source->places[node][1], source->places[node][2]};
}

static void move_to(figure *made, int node, sn_vec3 at) {
    memcpy(made->places[node], (double[]){at.x, at.y, at.z}, sizeof made->places[node]);
}

/* `offset` is for the left side. */
static int add(maker *m, int parent, sn_vec3 offset, const char *pattern, int number) {
    figure *made = m->made;
    const int node = made->count++;
    assert_true(node < MOST_NODES);
    offset.x *= m->side ? -1 : 1;
    made->parents[node] = parent;
    move_to(made, node, sn_add(place_of(made, parent), offset));
    char *name = made->names[node];
    if (m->naming == NAMELESS)
        return node;
    int used = snprintf(name, sizeof made->names[node], "%s", schemes[m->naming][0]);
    for (; *pattern; pattern++) {
        const char letter[] = {(char)(*pattern == '#' ? '0' + number : *pattern), 0};
        used += snprintf(name + used, sizeof made->names[node] - (size_t)used, "%s",
                         *pattern == '*' ? schemes[m->naming][1 + m->side] : letter);
    }
    return node;
}

static int add_word(maker *m, int parent, sn_vec3 offset, int which, int number) {
    return add(m, parent, offset, schemes[m->naming % SCHEME_COUNT][3 + which], number);
}

static int add_role(maker *m, int parent, sn_vec3 offset, int which, int number, int role) {
    const int node = add_word(m, parent, offset, which, number);
    m->made->roles[m->side ? (int)sinew_role_opposite((sinew_role)role) : role] = node;
    return node;
}

static int add_marker(maker *m, int parent, sn_vec3 offset) {
    char pattern[64];
    const size_t prefix = strlen(schemes[m->naming % SCHEME_COUNT][0]);
    snprintf(pattern, sizeof pattern, "%.30s_end", m->naming == NAMELESS ? "" : m->made->names[parent] + prefix);
    return m->traits & END_MARKERS ? add(m, parent, offset, pattern, 0) : -1;
}

static void add_chain(maker *m, int parent, sn_vec3 start, sn_vec3 step, int count, const char *pattern) {
    for (int i = 0; i < count; i++)
        parent = add(m, parent, i ? step : start, pattern, i);
}

/* The next joint of a limb, with any twist joint on the way. */
static int add_bone(maker *m, int parent, sn_vec3 bone, int which, int role) {
    if (m->traits & TWISTS_ASIDE)
        add(m, parent, sn_scale(bone, 0.4), "twist_*", 0);
    if (m->traits & TWISTS_IN_LINE) {
        bone = sn_scale(bone, 0.5);
        parent = add(m, parent, bone, "roll_*", 0);
    }
    return add_role(m, parent, bone, which, 0, role);
}

static void add_fingers(maker *m, int hand, sn_vec3 along) {
    const double size = m->arm * 0.17;
    for (int finger = 0; finger < 5; finger++) {
        const sn_vec3 way = finger ? along : sn_add(sn_scale(along, 0.7), (sn_vec3){0, -0.2, 0.7});
        sn_vec3 offset = sn_add(sn_scale(along, size * (finger ? 1 : 0.3)),
                                (sn_vec3){0, 0, size * 0.22 * (finger ? 2.3 - finger : 1)});
        int node = hand;
        if (finger && m->traits & METACARPALS) {
            node = add(m, node, sn_scale(offset, 0.35), "metacarpal#_*", finger);
            offset = sn_scale(offset, 0.65);
        }
        for (int link = 0; link < 3; link++) {
            node = add_role(m, node, offset, THUMB + finger, link + 1,
                            SINEW_ROLE_LEFT_THUMB_METACARPAL + 3 * finger + link);
            offset = sn_scale(way, size * (0.42 - 0.1 * link));
        }
        add_marker(m, node, offset);
    }
}

static void add_arm(maker *m, int chest, double rise, double droop) {
    const sn_vec3 along = {cos(droop), -sin(droop), 0}, bend = {0, 0, 0.02 * m->arm};
    sn_vec3 offset = {m->shoulder_width, rise, 0};
    int node = chest;
    if (!(m->traits & NO_COLLARS)) {
        node = add_role(m, node, (sn_vec3){0.25 * offset.x, rise, 0}, COLLAR, 0, SINEW_ROLE_LEFT_SHOULDER);
        offset = (sn_vec3){0.75 * offset.x, 0, 0};
    }
    node = add_role(m, node, offset, UPPER_ARM, 0, SINEW_ROLE_LEFT_UPPER_ARM);
    node = add_bone(m, node, sn_sub(sn_scale(along, m->arm * m->upper_arm_share), bend), FOREARM,
                    SINEW_ROLE_LEFT_LOWER_ARM);
    offset = sn_add(sn_scale(along, m->arm * (1 - m->upper_arm_share)), bend);
    if (m->traits & NO_HANDS) {
        add_marker(m, node, offset);
        return;
    }
    node = add_bone(m, node, offset, HAND, SINEW_ROLE_LEFT_HAND);
    if (m->traits & FINGERS)
        add_fingers(m, node, along);
    else
        add_marker(m, node, sn_scale(along, 0.25 * m->arm));
    if (m->traits & WEAPON && m->side)
        add_chain(m, node, sn_scale(along, 0.1 * m->arm), (sn_vec3){0, 0, 0.9 * m->arm}, 3, "weapon#");
}

static void add_leg(maker *m, int hips) {
    const sn_vec3 shin = {0, -m->leg * (1 - m->thigh_share), -0.03 * m->leg};
    int node = add_role(m, hips, (sn_vec3){m->hip_width, -0.1 * m->torso, 0}, THIGH, 0, SINEW_ROLE_LEFT_UPPER_LEG);
    const int knee =
        add_bone(m, node, (sn_vec3){0, -m->leg * m->thigh_share, -shin.z}, SHIN, SINEW_ROLE_LEFT_LOWER_LEG);
    if (m->traits & LOOSE_FEET)
        add_marker(m, knee, shin);
    const int foot = m->traits & LOOSE_FEET ? add_role(m, knee, shin, FOOT, 0, SINEW_ROLE_LEFT_FOOT)
                                            : add_bone(m, knee, shin, FOOT, SINEW_ROLE_LEFT_FOOT);
    node = add_role(m, foot, (sn_vec3){0, -0.08 * m->leg, 0.16 * m->leg}, TOES, 0, SINEW_ROLE_LEFT_TOES);
    add_marker(m, node, (sn_vec3){0, 0, 0.07 * m->leg});
    if (m->traits & CONTROLS) {
        sn_vec3 at = place_of(m->made, foot);
        at.x = fabs(at.x);
        add_chain(m, 0, at, (sn_vec3){0, -0.05 * m->leg, -0.1 * m->leg}, m->traits & LOOSE_FEET ? 0 : 3, "ik_foot#_*");
        add(m, 0, (sn_vec3){at.x, at.y + 0.5 * m->leg, 0.7 * m->leg}, "knee_pole_*", 0);
    }
}

static void add_extras(maker *m, int hips, int chest, int head) {
    const double size = m->torso;
    if (m->traits & TAIL && !m->side)
        add_chain(m, hips, (sn_vec3){0, -0.1 * size, -0.2 * size}, (sn_vec3){0, -0.1 * size, -0.3 * size}, 7, "tail#");
    if (m->traits & WINGS)
        add_chain(m, chest, (sn_vec3){0.15 * size, 0, -0.3 * size}, (sn_vec3){0.6 * size, 0.25 * size, -0.3 * size}, 5,
                  "wing#_*");
    for (int i = 0; m->traits & HAIR && i < 3; i++)
        add_chain(m, head, (sn_vec3){0.15 * size, 0.3 * size, -0.1 * i * size}, (sn_vec3){0.03 * size, -0.2 * size, 0},
                  3 + 2 * i, "hair#_*");
    for (int i = -1; m->traits & SKIRT && i <= 1; i++)
        add_chain(m, hips, (sn_vec3){m->hip_width * (i ? 1 : 1.7), 0, 0.25 * i * size},
                  (sn_vec3){0.04 * size, -0.2 * m->leg, 0.05 * i * size}, 4, "skirt#_*");
}

/* Turns a node's descendants about it. Children come after their parents. */
static void turn_below(figure *made, int top, sn_vec3 axis, double angle) {
    const sn_quat turn = {sn_scale(axis, sin(angle / 2)), cos(angle / 2)};
    bool below[MOST_NODES] = {false};
    for (int node = top + 1; top >= 0 && node < made->count; node++) {
        below[node] = made->parents[node] == top || below[made->parents[node]];
        if (below[node])
            move_to(made, node,
                    sn_add(place_of(made, top), sn_rotate(turn, sn_sub(place_of(made, node), place_of(made, top)))));
    }
}

static void pose_side(maker *m) {
    const sn_vec3 x = {1, 0, 0}, y = {0, m->side ? 1 : -1, 0};
    const int *roles = m->made->roles + m->side * (SINEW_ROLE_RIGHT_EYE - SINEW_ROLE_LEFT_EYE);
    if (m->traits & POSED) {
        turn_below(m->made, roles[SINEW_ROLE_LEFT_LOWER_LEG], x, random_between(m->seed, 0, 1));
        turn_below(m->made, roles[SINEW_ROLE_LEFT_UPPER_LEG], x, random_between(m->seed, -0.8, 0.3));
        turn_below(m->made, roles[SINEW_ROLE_LEFT_LOWER_ARM], y, random_between(m->seed, 0, 1.4));
        turn_below(m->made, roles[SINEW_ROLE_LEFT_UPPER_ARM], x, random_between(m->seed, -1, 1));
    }
    if (m->traits & ON_ALL_FOURS) {
        turn_below(m->made, roles[SINEW_ROLE_LEFT_UPPER_ARM], x, -SN_PI / 2);
        turn_below(m->made, roles[SINEW_ROLE_LEFT_UPPER_LEG], x, -SN_PI / 2);
    }
}

static void loosen(const maker *m) {
    figure *made = m->made;
    for (int node = 1; m->traits & FLAT && node < made->count; node++)
        made->parents[node] = 0;
    for (int side = 0; side < 2; side++) {
        const int *roles = made->roles + side * (SINEW_ROLE_RIGHT_EYE - SINEW_ROLE_LEFT_EYE);
        if (m->traits & LOOSE_FEET)
            made->parents[roles[SINEW_ROLE_LEFT_FOOT]] = 0;
        if (m->traits & LOOSE_LIMBS)
            made->parents[roles[SINEW_ROLE_LEFT_UPPER_LEG]] = made->parents[roles[SINEW_ROLE_LEFT_UPPER_ARM]] = 0;
    }
}

void figure_make(figure *made, scheme naming, unsigned traits, uint64_t *seed) {
    memset(made, 0, sizeof *made);
    memset(made->roles, -1, sizeof made->roles);
    maker m = {made, naming, traits, seed, .torso = 0.5};
    m.leg = m.torso * random_between(seed, 0.9, 2.1);
    m.arm = m.torso * random_between(seed, 0.9, 1.4);
    m.thigh_share = random_between(seed, 0.45, 0.57);
    m.upper_arm_share = random_between(seed, 0.47, 0.57);
    m.hip_width = m.torso * random_between(seed, 0.15, 0.25);
    m.shoulder_width = m.torso * random_between(seed, 0.3, 0.45);
    const int vertebrae = 1 + random_below(seed, 6);
    const double step = 0.9 * m.torso / (vertebrae + 1),
                 droop = traits & ON_ALL_FOURS ? SN_PI / 2 : random_between(seed, 0, 1.2);
    const int root = add(&m, -1, (sn_vec3){0, 0, 0}, "Armature", 0);
    const int hips = add_role(&m, root, (sn_vec3){0, 1.1 * m.leg, 0}, HIPS, 0, SINEW_ROLE_HIPS);
    int chest = add_role(&m, hips, (sn_vec3){0, step, 0}, SPINE, 1, SINEW_ROLE_SPINE);
    for (int i = 1; i < vertebrae; i++)
        chest = add_role(&m, chest, (sn_vec3){0, step, 0}, SPINE, i + 1,
                         vertebrae > 2 ? SINEW_ROLE_UPPER_CHEST : SINEW_ROLE_CHEST);
    const int neck =
        traits & NO_NECK ? chest : add_role(&m, chest, (sn_vec3){0, step + 0.1 * m.torso, 0}, NECK, 0, SINEW_ROLE_NECK);
    const int head =
        add_role(&m, neck, (sn_vec3){0, 0.2 * m.torso + (neck == chest ? step : 0), 0.02}, HEAD, 0, SINEW_ROLE_HEAD);
    add_marker(&m, head, (sn_vec3){0, 0.4 * m.torso, 0});
    for (m.side = 0; m.side < 2; m.side++) {
        add_leg(&m, hips);
        add_arm(&m, chest, step, droop);
        add_extras(&m, hips, chest, head);
        pose_side(&m);
    }
    if (traits & ON_ALL_FOURS)
        turn_below(made, hips, (sn_vec3){1, 0, 0}, SN_PI / 2);
    loosen(&m);
}

static sn_quat random_turn(uint64_t *seed) {
    double parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = random_between(seed, -1, 1);
    return sn_quat_normalize((sn_quat){{parts[0], parts[1], parts[2]}, parts[3]});
}

sinew_rig *figure_rig(const figure *source, uint64_t *seed, sinew_allocator allocator) {
    static sinew_node_desc nodes[MOST_NODES];
    static sinew_transform rests[MOST_NODES];
    static sn_quat turns[MOST_NODES];
    const double unit = pow(10, random_between(seed, -2, 2));
    for (int node = 0; node < source->count; node++) {
        const int parent = source->parents[node];
        const sn_quat undo = parent < 0 ? random_turn(seed) : sn_quat_inverse(turns[parent]);
        turns[node] = random_turn(seed);
        rests[node] = (sinew_transform)SINEW_TRANSFORM_IDENTITY;
        sn_quat_store(rests[node].rotation, sn_quat_multiply(undo, turns[node]));
        sn_vec3_store(rests[node].translation,
                      sn_rotate(undo, sn_scale(sn_sub(place_of(source, node), place_of(source, parent)), unit)));
        nodes[node] = (sinew_node_desc){
            .size = sizeof *nodes, .name = source->names[node], .rest = &rests[node], .parent = parent};
    }
    sinew_rig *rig = NULL;
    assert_ok(sinew_rig_create(
        SINEW_WITH(sinew_rig_desc, .nodes = nodes, .node_count = source->count, .allocator = allocator), &rig, &error));
    return rig;
}

sinew_rig *figure_mapped_rig(const figure *source, uint64_t *seed) {
    sinew_rig *plain = figure_rig(source, seed, (sinew_allocator){0}), *rig = NULL;
    sinew_humanoid map;
    assert_ok(sinew_humanoid_find(plain, NULL, &map, &error));
    assert_ok(sinew_rig_with_humanoid(plain, &map, &rig, &error));
    sinew_rig_release(plain);
    return rig;
}

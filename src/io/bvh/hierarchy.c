/* The HIERARCHY section. A closing brace climbs to the parent, so any depth needs no stack. */
#include "io/bvh/bvh.h"

#include <string.h>

#define END_SUFFIX "_end"

static bool opens_block(const sn_bvh *bvh, const char *at) {
    return *at == '{' && (at + 1 == bvh->end || sn_bvh_is_blank(at[1]));
}

/* Passes what stands before a block on its line, without the blanks around it. */
static sn_bvh_word pass_title(sn_bvh *bvh) {
    while (bvh->at < bvh->end && sn_bvh_is_blank(*bvh->at))
        bvh->at++;
    sn_bvh_word title = {bvh->at, 0};
    for (; bvh->at < bvh->end && !sn_bvh_ends_line(*bvh->at) && !opens_block(bvh, bvh->at); bvh->at++)
        if (!sn_bvh_is_blank(*bvh->at))
            title.length = (size_t)(bvh->at + 1 - title.text);
    return title;
}

static const char *name_end_site(sn_bvh *bvh, const char *where, int parent) {
    const char *stem = bvh->import->nodes[parent].name;
    const size_t length = strlen(stem);
    char *name = SN_IMPORT_TAKE(bvh->import, where, char, length + sizeof END_SUFFIX);
    if (name && length) {
        memcpy(name, stem, length + 1);
        memcpy(name + length, END_SUFFIX, sizeof END_SUFFIX);
    }
    return name;
}

/* Passes a node's name and its opening brace. Returns the node, or -1. */
static int open_node(sn_bvh *bvh, int parent, bool end_site) {
    sn_import *import = bvh->import;
    const sn_bvh_word title = pass_title(bvh);
    const sn_bvh_word brace = sn_bvh_next(bvh);
    if (!sn_bvh_is(brace, "{"))
        sn_bvh_unexpected(bvh, brace, "\"{\" after a joint's name");
    const char *name = end_site ? name_end_site(bvh, title.text, parent)
                                : sn_import_name(import, title.text, title.text, title.length);
    /* The rig keeps a copy. */
    sn_import_spend(import, title.text, name ? strlen(name) : 0, 1);
    const int node = sn_import_add_nodes(import, title.text, 1);
    if (node >= 0) {
        import->nodes[node].name = name;
        import->nodes[node].parent = parent;
    }
    return node;
}

static void read_offset(sn_bvh *bvh, int node) {
    double number = 0;
    for (int axis = 0; axis < 3 && sn_bvh_number(bvh, "three numbers after OFFSET", bvh->metres, &number); axis++)
        bvh->import->rests[node].translation[axis] = (float)number;
}

static bool read_channel(sn_bvh *bvh, sn_bvh_joint *joint) {
    static const char *const names[][3] = {[SINEW_CHANNEL_TRANSLATION] = {"XPOSITION", "YPOSITION", "ZPOSITION"},
                                           [SINEW_CHANNEL_ROTATION] = {"XROTATION", "YROTATION", "ZROTATION"},
                                           [SINEW_CHANNEL_SCALE] = {"XSCALE", "YSCALE", "ZSCALE"}};
    const sn_bvh_word word = sn_bvh_next(bvh);
    for (int channel = 0; channel < SN_COUNT_OF(names); channel++)
        for (int axis = 0; axis < 3; axis++)
            if (sn_bvh_is(word, names[channel][axis])) {
                joint->channels[joint->channel_count].channel = (uint8_t)channel;
                joint->channels[joint->channel_count++].axis = (uint8_t)axis;
                return true;
            }
    return sn_bvh_unexpected(bvh, word, "a channel, such as Xposition, Yrotation or Zscale");
}

static bool read_channels(sn_bvh *bvh, const char *where, int node) {
    if (bvh->joint_count && bvh->joints[bvh->joint_count - 1].node >= node)
        return sn_import_fail(bvh->import, where, "a joint's CHANNELS must stand once, before the joints inside it");
    double count = 0;
    if (!sn_bvh_number(bvh, "the number of channels", 1, &count))
        return false;
    if (count < 0 || count > SN_BVH_MOST_CHANNELS || count != (int)count)
        return sn_import_fail(bvh->import, where, "a joint has from 0 to %d channels, not %s", SN_BVH_MOST_CHANNELS,
                              sn_number(count).text);
    sn_bvh_joint joint = {.node = node};
    while (joint.channel_count < (int)count)
        if (!read_channel(bvh, &joint))
            return false;
    /* Joints without channels are left out, so that a frame costs no more than its own text. */
    if (!joint.channel_count)
        return true;
    bvh->joints = sn_import_grow(bvh->import, where, bvh->joints, bvh->joint_count, sizeof joint);
    if (!sn_import_ok(bvh->import))
        return false;
    bvh->joints[bvh->joint_count++] = joint;
    bvh->channel_count += (size_t)joint.channel_count;
    return true;
}

/* Passes one statement inside a node's braces. Returns the node that the next is in, or -1 after a root. */
static int read_statement(sn_bvh *bvh, int node) {
    const sn_bvh_word word = sn_bvh_next(bvh);
    if (sn_bvh_is(word, "}"))
        return bvh->import->nodes[node].parent;
    if (sn_bvh_is(word, "JOINT"))
        return open_node(bvh, node, false);
    if (sn_bvh_is(word, "END") || sn_bvh_is(word, "ENDSITE"))
        return open_node(bvh, node, true);
    if (sn_bvh_is(word, "OFFSET"))
        read_offset(bvh, node);
    else if (sn_bvh_is(word, "CHANNELS"))
        read_channels(bvh, word.text, node);
    else if (sn_bvh_is(word, "MOTION") || sn_bvh_is(word, "ROOT"))
        sn_import_stop(bvh->import, SINEW_ERROR_DATA, word.text,
                       "a \"}\" is missing: the joint \"%.200s\" is still open", bvh->import->nodes[node].name);
    else
        sn_bvh_unexpected(bvh, word, "OFFSET, CHANNELS, JOINT, End Site or \"}\"");
    return node;
}

bool sn_bvh_read_hierarchy(sn_bvh *bvh, bool *has_motion) {
    while (sn_import_ok(bvh->import)) {
        const sn_bvh_word word = sn_bvh_next(bvh);
        const bool any = bvh->import->node_count > 0;
        *has_motion = sn_bvh_is(word, "MOTION");
        if (any && (*has_motion || !word.length))
            return true;
        /* Some files repeat the heading before each root. */
        if (sn_bvh_is(word, "HIERARCHY"))
            continue;
        if (!sn_bvh_is(word, "ROOT"))
            return sn_bvh_unexpected(bvh, word, any ? "ROOT or MOTION" : "ROOT");
        for (int node = open_node(bvh, -1, false); node >= 0 && sn_import_ok(bvh->import);)
            node = read_statement(bvh, node);
    }
    return false;
}

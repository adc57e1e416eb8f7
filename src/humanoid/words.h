/* What a node's name says about it. It is only ever a hint. */
#ifndef SINEW_HUMANOID_WORDS_H
#define SINEW_HUMANOID_WORDS_H

#include <stdbool.h>
#include <stdint.h>

/* A name may allow several parts: a "shoulder" is a collarbone in one scheme and an upper arm in the next. */
enum {
    SN_PART_HIPS = 1 << 0,
    SN_PART_SPINE = 1 << 1,
    SN_PART_NECK = 1 << 2,
    SN_PART_HEAD = 1 << 3,
    SN_PART_JAW = 1 << 4,
    SN_PART_EYE = 1 << 5,
    SN_PART_THIGH = 1 << 6,
    SN_PART_SHIN = 1 << 7,
    SN_PART_FOOT = 1 << 8,
    SN_PART_TOES = 1 << 9,
    SN_PART_COLLAR = 1 << 10,
    SN_PART_UPPER_ARM = 1 << 11,
    SN_PART_FOREARM = 1 << 12,
    SN_PART_HAND = 1 << 13,
    SN_PART_THUMB = 1 << 14, /* and the next four bits for the other fingers */
    SN_PART_FINGERS = 31 << 14,
    SN_PARTS = (1 << 19) - 1,

    SN_NAME_PALM = 1 << 19,    /* a metacarpal */
    SN_NAME_HELPER = 1 << 20,  /* a twist or corrective joint, or a pivot */
    SN_NAME_CONTROL = 1 << 21, /* an animator's handle, or machinery behind one */
    SN_NAME_EXTRA = 1 << 22,   /* hair, cloth, a tail, a weapon */
    SN_NAME_END = 1 << 23,     /* marks where its parent's bone ends */
    SN_NAME_DEFORMS = 1 << 24, /* Rigify's DEF- */
    SN_NAME_LEFT = 1 << 25,
    SN_NAME_RIGHT = 1 << 26,
    SN_NAME_ANIMAL = 1 << 27,
    SN_NAME_NO_JOINT = SN_NAME_HELPER | SN_NAME_CONTROL | SN_NAME_EXTRA | SN_NAME_END
};

enum {
    SN_MOST_WORDS = 640
};

/* The known words, chained by a hash of their first two bytes. */
typedef struct sn_dictionary {
    uint16_t first[256];
    struct {
        const char *text;
        uint16_t next;
        uint8_t length, group;
    } words[SN_MOST_WORDS];
} sn_dictionary;

void sn_dictionary_make(sn_dictionary *dictionary);
/* The bits above that a name has. */
uint32_t sn_name_meaning(const sn_dictionary *dictionary, const char *name);

#endif

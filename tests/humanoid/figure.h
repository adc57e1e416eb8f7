/* Made-up characters whose roles are known. */
#ifndef SINEW_TESTS_HUMANOID_FIGURE_H
#define SINEW_TESTS_HUMANOID_FIGURE_H

#include "support/test.h"

#include <sinew/sinew.h>

enum {
    MOST_NODES = 400
};

typedef enum scheme {
    MIXAMO,
    UNREAL,
    RIGIFY,
    VROID,
    CHARACTER_CREATOR,
    BIPED,
    DAZ,
    CMU,
    SMPL,
    MMD,
    SPANISH,
    GERMAN,
    SCHEME_COUNT,
    NAMELESS = SCHEME_COUNT
} scheme;

typedef enum figure_trait {
    NO_NECK = 1 << 0,
    NO_COLLARS = 1 << 1,
    NO_HANDS = 1 << 2,
    FINGERS = 1 << 3,
    METACARPALS = 1 << 4,
    END_MARKERS = 1 << 5,
    TWISTS_IN_LINE = 1 << 6,
    TWISTS_ASIDE = 1 << 7,
    CONTROLS = 1 << 8,
    TAIL = 1 << 9,
    WINGS = 1 << 10,
    HAIR = 1 << 11,
    SKIRT = 1 << 12,
    WEAPON = 1 << 13,
    LOOSE_FEET = 1 << 14,
    POSED = 1 << 15,
    ANY_TRAITS = (1 << 16) - 1,
    LOOSE_LIMBS = 1 << 16, /* the thighs and upper arms hang from the root */
    FLAT = 1 << 17,        /* everything does */
    ON_ALL_FOURS = 1 << 18
} figure_trait;

typedef struct figure {
    int count;
    int parents[MOST_NODES];
    char names[MOST_NODES][48];
    double places[MOST_NODES][3]; /* in model space, facing +Z */
    int roles[SINEW_ROLE_COUNT];
} figure;

/* Its proportions and its number of spine joints are random. */
void figure_make(figure *made, scheme naming, unsigned traits, uint64_t *seed);
/* With random bone axes, units and facing. */
sinew_rig *figure_rig(const figure *source, uint64_t *seed, sinew_allocator allocator);
/* The same with the map that the finder makes. */
sinew_rig *figure_mapped_rig(const figure *source, uint64_t *seed);

#endif

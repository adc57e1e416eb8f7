/* Choosing the few colours that best stand for many. Colours are 0xRRGGBB. */
#ifndef SINEW_RENDER_PALETTE_H
#define SINEW_RENDER_PALETTE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    PALETTE_SIZE = 255, /* a GIF's last index is kept for transparency */
    PALETTE_CACHE = 1 << 16
};

/* How often each colour has been seen. All zero is an empty one. */
typedef struct census {
    uint32_t *counts; /* by colour; only the pages in use take memory */
    uint32_t *colors;
    size_t color_count;
} census;

typedef struct palette {
    uint32_t colors[PALETTE_SIZE];
    int count;
    uint32_t cache[PALETTE_CACHE]; /* a colour, with its index plus 1 in the top byte */
} palette;

static inline uint32_t color_at(const uint8_t *rgba) {
    return (uint32_t)rgba[0] << 16 | (uint32_t)rgba[1] << 8 | rgba[2];
}

/* Squared, with the channels weighted as the eye weighs them. */
int color_distance(uint32_t a, uint32_t b);

/* Counts the opaque pixels of an RGBA picture. This and palette_choose() return false without memory. */
bool census_add(census *self, const uint8_t *pixels, size_t count);
void census_free(census *self);

/* The commonest colour is kept exactly. */
bool palette_choose(palette *self, const census *seen);
int palette_nearest(palette *self, uint32_t color);

#endif

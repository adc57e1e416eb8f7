/* Colours are split into clusters along their widest spread, and the clusters are then refined by k-means. */
#include "render/palette.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ALL_COLORS = 1 << 24,
    MOST_SAMPLES = 1 << 16,
    REFINEMENTS = 4
};

static const int channel_weights[3] = {2, 4, 3}; /* blue, green, red */

typedef struct sample {
    uint32_t color;
    float weight;
} sample;

typedef struct cluster {
    size_t first, count;
    double weight, sums[3], squares[3];
} cluster;

static int channel(uint32_t color, int which) {
    return (int)(color >> 8 * which & 255);
}

int color_distance(uint32_t a, uint32_t b) {
    int sum = 0;
    for (int i = 0; i < 3; i++)
        sum += channel_weights[i] * (channel(a, i) - channel(b, i)) * (channel(a, i) - channel(b, i));
    return sum;
}

bool census_add(census *self, const uint8_t *pixels, size_t count) {
    if (!self->counts)
        self->counts = calloc(2 * (size_t)ALL_COLORS, sizeof *self->counts);
    if (!self->counts)
        return false;
    self->colors = self->counts + ALL_COLORS;
    for (const uint8_t *pixel = pixels; pixel < pixels + 4 * count; pixel += 4) {
        uint32_t *seen = &self->counts[color_at(pixel)];
        if (pixel[3] >= 128 && *seen < UINT32_MAX && (*seen)++ == 0)
            self->colors[self->color_count++] = color_at(pixel);
    }
    return true;
}

void census_free(census *self) {
    free(self->counts);
    *self = (census){0};
}

static void include(cluster *self, sample one) {
    self->weight += one.weight;
    for (int i = 0; i < 3; i++) {
        const double value = channel(one.color, i);
        self->sums[i] += one.weight * value;
        self->squares[i] += one.weight * value * value;
    }
}

static cluster gather(const sample *samples, size_t first, size_t count) {
    cluster result = {.first = first, .count = count};
    for (size_t i = first; i < first + count; i++)
        include(&result, samples[i]);
    return result;
}

static uint32_t mean_color(const cluster *self) {
    uint32_t color = 0;
    for (int i = 0; i < 3; i++)
        color |= (uint32_t)lround(self->sums[i] / self->weight) << 8 * i;
    return color;
}

/* Splits the cluster with the most error in one channel at its mean. Returns false if each is one colour. */
static bool split_worst(sample *samples, cluster *clusters, int count) {
    cluster *worst = NULL;
    int axis = 0;
    double most = 0.01;
    for (cluster *one = clusters; one < clusters + count; one++) {
        for (int i = 0; i < 3 && one->count > 1; i++) {
            const double error = channel_weights[i] * (one->squares[i] - one->sums[i] * one->sums[i] / one->weight);
            if (error > most) {
                most = error;
                worst = one;
                axis = i;
            }
        }
    }
    if (!worst)
        return false;
    const size_t end = worst->first + worst->count;
    size_t middle = worst->first;
    for (size_t i = worst->first; i < end; i++) {
        const sample one = samples[i];
        if (channel(one.color, axis) * worst->weight < worst->sums[axis]) {
            samples[i] = samples[middle];
            samples[middle++] = one;
        }
    }
    if (middle == worst->first || middle == end)
        return false;
    clusters[count] = gather(samples, middle, end - middle);
    *worst = gather(samples, worst->first, middle - worst->first);
    return true;
}

static int search(const palette *self, uint32_t color) {
    /* The index rides in the low byte, which lets the loop vectorise. */
    int best = INT32_MAX;
    for (int i = 0; i < self->count; i++) {
        const int ranked = color_distance(self->colors[i], color) << 8 | i;
        best = ranked < best ? ranked : best;
    }
    return best & 255;
}

static void refine(palette *self, const sample *samples, size_t count) {
    cluster clusters[PALETTE_SIZE] = {{0}};
    for (size_t i = 0; i < count; i++)
        include(&clusters[search(self, samples[i].color)], samples[i]);
    for (int i = 0; i < self->count; i++)
        if (clusters[i].weight > 0)
            self->colors[i] = mean_color(&clusters[i]);
}

bool palette_choose(palette *self, const census *seen) {
    memset(self, 0, sizeof *self);
    self->count = 1;
    if (seen->color_count == 0)
        return true;
    sample *samples = calloc(MOST_SAMPLES, sizeof *samples);
    if (!samples)
        return false;
    size_t count = 0;
    uint32_t commonest = seen->colors[0];
    for (size_t i = 0; i < seen->color_count; i++) {
        const uint32_t color = seen->colors[i];
        commonest = seen->counts[color] > seen->counts[commonest] ? color : commonest;
        /* Weighing less than in proportion leaves some colours for small things, such as eyes. */
        if (i % (seen->color_count / MOST_SAMPLES + 1) == 0)
            samples[count++] = (sample){color, powf((float)seen->counts[color], 0.8F)};
    }

    cluster clusters[PALETTE_SIZE] = {gather(samples, 0, count)};
    while (self->count < PALETTE_SIZE && split_worst(samples, clusters, self->count))
        self->count++;
    for (int i = 0; i < self->count; i++)
        self->colors[i] = mean_color(&clusters[i]);
    for (int i = 0; i < REFINEMENTS; i++)
        refine(self, samples, count);
    self->colors[search(self, commonest)] = commonest;
    free(samples);
    return true;
}

int palette_nearest(palette *self, uint32_t color) {
    uint32_t *slot = &self->cache[color * 0x9E3779B1U >> 16];
    if (*slot >> 24 == 0 || (*slot & 0xFFFFFF) != color)
        *slot = (uint32_t)(search(self, color) + 1) << 24 | color;
    return (int)(*slot >> 24) - 1;
}

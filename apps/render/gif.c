#include "render/gif.h"

#include <gif_lib.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CLEAR = PALETTE_SIZE, /* the transparent index */
    NOTHING_SHOWN = 1 << 24,
    UNSEEN_ERROR = 9 * 2 * 2,   /* as color_distance() has it: two levels in every channel */
    GLARING_ERROR = 9 * 24 * 24 /* likewise */
};

struct gif {
    GifFileType *file;
    int width, height;
    bool see_through;
    long long hundredths; /* written so far */
    uint32_t *shown;      /* the colour of each pixel on the screen */
    uint8_t *indices;
    palette global, local;
};

typedef struct area {
    int left, top, right, bottom; /* the last two are inside it */
} area;

static int write_bytes(GifFileType *file, const GifByteType *bytes, int count) {
    return (int)fwrite(bytes, 1, (size_t)count, file->UserData);
}

static ColorMapObject color_map(const palette *colors, GifColorType entries[256]) {
    for (int i = 0; i < 256; i++) {
        const uint32_t color = i < colors->count ? colors->colors[i] : 0;
        entries[i] = (GifColorType){(GifByteType)(color >> 16), (GifByteType)(color >> 8), (GifByteType)color};
    }
    return (ColorMapObject){.ColorCount = 256, .BitsPerPixel = 8, .Colors = entries};
}

static size_t pixel_count(const gif *self) {
    return (size_t)self->width * (size_t)self->height;
}

static bool write_header(gif *self) {
    GifColorType entries[256];
    const ColorMapObject map = color_map(&self->global, entries);
    EGifSetGifVersion(self->file, true);
    return EGifPutScreenDesc(self->file, self->width, self->height, 8, CLEAR, &map) &&
           EGifPutExtensionLeader(self->file, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(self->file, 11, "NETSCAPE2.0") &&
           EGifPutExtensionBlock(self->file, 3, "\1\0\0") && /* loop for ever */
           EGifPutExtensionTrailer(self->file);
}

gif *gif_open(FILE *file, int width, int height, const census *seen, bool see_through) {
    gif *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->width = width;
    self->height = height;
    self->see_through = see_through;
    self->shown = malloc(pixel_count(self) * sizeof *self->shown);
    self->indices = malloc(pixel_count(self));
    self->file = EGifOpen(file, write_bytes, NULL);
    if (!self->shown || !self->indices || !self->file || !palette_choose(&self->global, seen) || !write_header(self)) {
        gif_close(self);
        return NULL;
    }
    for (size_t i = 0; i < pixel_count(self); i++)
        self->shown[i] = NOTHING_SHOWN;
    return self;
}

/* A frame with colours that the census missed gets a palette of its own. */
static palette *palette_for(gif *self, const uint8_t *pixels) {
    size_t glaring = 0;
    for (const uint8_t *pixel = pixels; pixel < pixels + 4 * pixel_count(self); pixel += 4) {
        const uint32_t nearest = self->global.colors[palette_nearest(&self->global, color_at(pixel))];
        glaring += pixel[3] >= 128 && color_distance(nearest, color_at(pixel)) > GLARING_ERROR;
    }
    if (glaring <= pixel_count(self) / 1000)
        return &self->global;
    census seen = {0};
    const bool chosen = census_add(&seen, pixels, pixel_count(self)) && palette_choose(&self->local, &seen);
    census_free(&seen);
    return chosen ? &self->local : NULL;
}

/* Runs of one index are what compresses, so where the screen would do as well, the index before decides. */
static uint8_t index_for(const gif *self, palette *colors, const uint8_t *pixel, uint32_t shown, uint8_t before) {
    const uint32_t wanted = color_at(pixel);
    const int nearest = palette_nearest(colors, wanted);
    if (self->see_through)
        return pixel[3] < 128 ? CLEAR : (uint8_t)nearest;
    if (shown == NOTHING_SHOWN || nearest == before)
        return (uint8_t)nearest;
    /* An exact colour, such as the background's, is always restored, or moving things would leave faint trails. */
    const int least = color_distance(colors->colors[nearest], wanted);
    return color_distance(shown, wanted) <= least + (least ? UNSEEN_ERROR : 0) ? CLEAR : (uint8_t)nearest;
}

/* Fills in the indices, and returns the area that differs from the screen: at least one pixel. */
static area index_frame(gif *self, palette *colors, const uint8_t *pixels) {
    area changed = {self->width - 1, self->height - 1, 0, 0};
    uint8_t index = CLEAR;
    size_t i = 0;
    for (int y = 0; y < self->height; y++) {
        for (int x = 0; x < self->width; x++, i++) {
            self->indices[i] = index = index_for(self, colors, pixels + 4 * i, self->shown[i], index);
            if (!self->see_through && (index == CLEAR || colors->colors[index] == self->shown[i]))
                continue;
            self->shown[i] = index == CLEAR ? NOTHING_SHOWN : colors->colors[index];
            changed = (area){x < changed.left ? x : changed.left, y < changed.top ? y : changed.top,
                             x > changed.right ? x : changed.right, y};
        }
    }
    return changed.left <= changed.right && changed.top <= changed.bottom ? changed : (area){0};
}

static bool write_frame(gif *self, const palette *colors, area part, int delay) {
    const GraphicsControlBlock control = {.DisposalMode = self->see_through ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT,
                                          .DelayTime = delay,
                                          .TransparentColor = CLEAR};
    GifByteType extension[4];
    GifColorType entries[256];
    const ColorMapObject map = color_map(colors, entries);
    const int width = part.right - part.left + 1;
    /* giflib loses its copy of the last local palette when the next frame has none. */
    GifFreeMapObject(self->file->Image.ColorMap);
    self->file->Image.ColorMap = NULL;
    bool written =
        EGifPutExtension(self->file, GRAPHICS_EXT_FUNC_CODE, (int)EGifGCBToExtension(&control, extension), extension) &&
        EGifPutImageDesc(self->file, part.left, part.top, width, part.bottom - part.top + 1, false,
                         colors == &self->global ? NULL : &map);
    for (int y = part.top; written && y <= part.bottom; y++)
        written = EGifPutLine(self->file, self->indices + (size_t)y * (size_t)self->width + part.left, width);
    return written;
}

bool gif_add(gif *self, const uint8_t *pixels, double until) {
    palette *colors = palette_for(self, pixels);
    if (!colors)
        return false;
    const int delay = (int)fmin(fmax(round(100 * until) - (double)self->hundredths, 100 / GIF_MOST_FPS), UINT16_MAX);
    self->hundredths += delay;
    return write_frame(self, colors, index_frame(self, colors, pixels), delay);
}

bool gif_close(gif *self) {
    if (!self)
        return false;
    int reason = 0;
    const bool closed = self->file && EGifCloseFile(self->file, &reason);
    free(self->shown);
    free(self->indices);
    free(self);
    return closed;
}

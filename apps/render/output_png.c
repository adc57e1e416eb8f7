#include "render/outputs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Analysers get only stb's declarations. */
#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#include <stb_easy_font.h>
#include <stb_image_write.h>

typedef struct picture {
    uint8_t *pixels;
    int width, height;
} picture;

static void write_bytes(void *file, void *bytes, int count) {
    fwrite(bytes, 1, (size_t)count, file);
}

static int write_png(picture image, cli_output *output) {
    if (!stbi_write_png_to_func(write_bytes, output->file, image.width, image.height, 4, image.pixels, 0))
        return cli_fail("%s: out of memory", output->path);
    return CLI_OK;
}

static picture frame_of(const shoot *source) {
    return (picture){source->pixels, source->job->width, source->job->height};
}

static uint8_t *pixel_at(picture image, int x, int y) {
    return image.pixels + 4 * ((size_t)y * (size_t)image.width + (size_t)x);
}

int output_still(shoot *source, cli_output *output) {
    CLI_TRY(shoot_frame(source, source->job->frame < 0 ? 0 : source->job->frame));
    return write_png(frame_of(source), output);
}

/* Writes in the top left corner. stb gives the letters as rectangles. */
static void label(picture image, char *text) {
    struct {
        float x, y, z;
        unsigned char color[4];
    } corners[4 * 256];
    const int count = stb_easy_font_print(4, 4, text, NULL, corners, sizeof corners);
    const int scale = 1 + image.height / 400;
    const uint8_t ink = image.pixels[1] < 128 && image.pixels[3] > 0 ? 200 : 80;
    for (int i = 0; i < 4 * count; i += 4)
        for (int y = scale * (int)corners[i].y; y < scale * (int)corners[i + 2].y && y < image.height; y++)
            for (int x = scale * (int)corners[i].x; x < scale * (int)corners[i + 2].x && x < image.width; x++)
                memcpy(pixel_at(image, x, y), (const uint8_t[]){ink, ink, ink, 255}, 4);
}

static int fill_sheet(shoot *source, picture sheet, int cells) {
    const picture cell = frame_of(source);
    const int columns = sheet.width / cell.width;
    const int last = take_frame_count(source->take) - 1;
    for (int i = 0; i < cells; i++) {
        const int frame = cells > 1 ? (int)lround((double)i * last / (cells - 1)) : 0;
        shoot_progress(source, i, cells);
        CLI_TRY(shoot_frame(source, frame));
        /* Cells that stay empty take the background. */
        for (size_t k = 0; i == 0 && k < (size_t)sheet.width * (size_t)sheet.height; k++)
            memcpy(sheet.pixels + 4 * k, cell.pixels, 4);
        char text[64];
        snprintf(text, sizeof text, "%d:  %.2f s", frame, frame / take_fps(source->take));
        label(cell, text);
        for (int y = 0; y < cell.height; y++)
            memcpy(pixel_at(sheet, i % columns * cell.width, i / columns * cell.height + y), pixel_at(cell, 0, y),
                   4 * (size_t)cell.width);
    }
    return CLI_OK;
}

int output_sheet(shoot *source, cli_output *output) {
    const job *asked = source->job;
    const int frames = take_frame_count(source->take);
    const int cells = asked->cells < frames ? asked->cells : frames;
    const int rows = (int)sqrt(cells);
    const int columns = (cells + rows - 1) / rows;
    picture sheet = {NULL, columns * asked->width, rows * asked->height};
    sheet.pixels = calloc((size_t)sheet.width * (size_t)sheet.height, 4);
    if (!sheet.pixels)
        return cli_fail("out of memory");
    int status = fill_sheet(source, sheet, cells);
    if (status == CLI_OK)
        status = write_png(sheet, output);
    free(sheet.pixels);
    return status;
}

static int write_numbered(shoot *source, int index, cli_output *output) {
    char path[JOB_PATH_CAPACITY];
    CLI_TRY(job_numbered_path(source->job, index, path));
    CLI_TRY(cli_output_open(path, output));
    CLI_TRY(shoot_frame(source, job_numbered_frame(source->job, index)));
    CLI_TRY(write_png(frame_of(source), output));
    return cli_output_close(output);
}

int output_frames(shoot *source) {
    const int count = job_numbered_count(source->job, source->take);
    cli_output *outputs = calloc((size_t)count, sizeof *outputs);
    if (!outputs)
        return cli_fail("out of memory");
    int status = CLI_OK;
    for (int i = 0; i < count && status == CLI_OK; i++) {
        shoot_progress(source, i, count);
        status = write_numbered(source, i, &outputs[i]);
    }
    for (int i = 0; i < count; i++) {
        if (status == CLI_OK)
            status = cli_output_commit(&outputs[i]);
        cli_output_discard(&outputs[i]);
    }
    free(outputs);
    return status;
}

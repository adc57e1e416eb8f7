#include "take/ground_read.h"

#include "take/ground.h"

#include <math.h>

#define SHORTEST_PIECE 1e-3
#define FARTHEST 1e5
#define RADIANS_PER_DEGREE (3.14159265358979323846 / 180)

enum {
    MOST_PIECES = 256,
    MOST_STEPS = 256 /* in one piece */
};

/* Level ground without a rise, a slope with one, and stairs with steps too. A wall stands on any of them. */
typedef struct piece {
    double length, rise, wall;
    int steps;
} piece;

static bool read_piece(sinew_form *form, const sinew_json *json, piece *result) {
    const sinew_field fields[] = {
        {"length", .number = &result->length, .low = SHORTEST_PIECE, .high = FARTHEST, .required = true},
        {"rise", .number = &result->rise, .low = -FARTHEST, .high = FARTHEST},
        {"steps", .integer = &result->steps, .low = 1, .high = MOST_STEPS},
        {"wall", .number = &result->wall, .low = 0, .high = FARTHEST},
        {0}};
    if (!sinew_form_read(form, json, "a piece of ground", fields))
        return false;
    if (result->steps && result->rise == 0)
        sinew_form_report(form, sinew_json_get(json, "steps"), SINEW_OK, "without a \"rise\" these steps are level");
    return true;
}

/* A corner never lies before the last one. */
static void add_corner(take_outline *outline, double along, double height) {
    along = outline->count ? fmax(along, outline->corners[outline->count - 1].along) : along;
    outline->corners[outline->count++] = (take_corner){along, height};
}

/* Each riser stands in the middle of its share of the length, so stairs are the same from either end. A wall is only in
   the surface: getting over it is up to the character's own motion. */
static void add_piece(take_ground *ground, const piece *next) {
    const take_corner from = ground->ramps.corners[ground->ramps.count - 1];
    const double foot = from.height + next->wall;
    if (next->wall > 0)
        add_corner(&ground->surface, from.along, foot);
    for (int i = 0; i < next->steps; i++) {
        const double along = from.along + next->length * (i + 0.5) / next->steps;
        add_corner(&ground->surface, along, foot + next->rise * i / next->steps);
        add_corner(&ground->surface, along, foot + next->rise * (i + 1) / next->steps);
    }
    if (next->wall > 0)
        add_corner(&ground->surface, from.along + next->length, foot + next->rise);
    add_corner(&ground->surface, from.along + next->length, from.height + next->rise);
    add_corner(&ground->ramps, from.along + next->length, from.height + next->rise);
}

static void build(take_loader *loader, const piece *pieces, int count, double start, double heading) {
    int risers = 0;
    for (int i = 0; i < count; i++)
        risers += pieces[i].steps + (pieces[i].wall > 0);
    take_ground *ground = take_allocate(loader, 1, sizeof *ground);
    take_corner *corners = take_allocate(loader, 2 * (count + 1 + risers), sizeof *corners);
    if (!ground || !corners)
        return;
    *ground = (take_ground){sin(heading), cos(heading), .surface = {corners + count + 1, 0}, .ramps = {corners, 0}};
    add_corner(&ground->surface, start, 0);
    add_corner(&ground->ramps, start, 0);
    for (int i = 0; i < count; i++)
        add_piece(ground, &pieces[i]);
    loader->take->ground = ground;
}

void take_read_ground(take_loader *loader, const sinew_json *json) {
    if (!json)
        return;
    sinew_form *form = &loader->form;
    const sinew_json *list = sinew_json_type_of(json) == SINEW_JSON_ARRAY ? json : NULL;
    double start = 0;
    double degrees = 0;
    const sinew_field fields[] = {{"pieces", .value = &list, .types = SINEW_FIELD_TYPE(ARRAY), .required = true},
                                  {"start", .number = &start, .low = -FARTHEST, .high = FARTHEST},
                                  {"degrees", .number = &degrees, .low = -360, .high = 360},
                                  {0}};
    bool valid = list || sinew_form_read(form, json, "the ground", fields);
    const int count = sinew_json_count(list);
    if (count > MOST_PIECES) {
        sinew_form_report(form, list, SINEW_ERROR_LIMIT, "the ground has %d pieces, and the limit is %d", count,
                          MOST_PIECES);
        return;
    }
    piece pieces[MOST_PIECES] = {0};
    for (int i = 0; i < count; i++)
        valid &= read_piece(form, sinew_json_at(list, i), &pieces[i]);
    if (valid)
        build(loader, pieces, count, start, degrees * RADIANS_PER_DEGREE);
}

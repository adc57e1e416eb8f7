/* All that a script's commands can change: an animator, where it stands, what it wears, and its glides and snapshots.
 */
#ifndef SINEW_TAKE_CHARACTER_H
#define SINEW_TAKE_CHARACTER_H

#include "take/contents.h"

/* Where a target's weight and rotation follow its point. A rotation of zeros is none. */
enum {
    TAKE_GLIDE_WEIGHT = 3,
    TAKE_GLIDE_ROTATION = 4,
    TAKE_GLIDE_FLOATS = 8
};

/* A parameter, or a constraint's target and weight, moving linearly. */
typedef struct take_glide {
    int index; /* of the parameter or constraint */
    bool is_target, world;
    bool of_face; /* an expression in place of a parameter, or the gaze in place of a constraint */
    double start, time;
    float from[TAKE_GLIDE_FLOATS], to[TAKE_GLIDE_FLOATS];
    bool has_point, has_rotation, has_pole; /* whether it sets these */
    float pole[3];
} take_glide;

/* Where root motion has led, in double precision since it is a long sum. */
typedef struct take_place {
    double position[3], yaw;
    double ground; /* the part of its height that the ground gives */
} take_place;

/* A move that the script has asked for: what is left of it, in x, y, z and yaw, and when it ends. */
typedef struct take_travel {
    double left[4], end;
} take_travel;

typedef struct take_snapshot {
    void *bytes; /* NULL until saved */
    size_t size;
    take_place place;
} take_snapshot;

typedef struct take_worn {
    sinew_attachment *attachment;
    bool attached;
} take_worn;

typedef struct take_character {
    const take_file *take;
    sinew_animator *animator;
    double time; /* on the script's clock */
    take_place place;
    take_travel travel;
    take_worn *worn; /* by model; the first is unused */
    bool *hidden;    /* by the character's part; NULL while nothing has been */
    take_snapshot *snapshots;
    take_glide *glides;
    int glide_count;
    sinew_reporter reporter; /* hears its commands' warnings, during the rehearsal */
} take_character;

/* These two leave nothing to free after a failure. */
sinew_status take_character_create(const take_file *take, take_character *character, sinew_error *error);
sinew_status take_character_copy(const take_character *source, take_character *copy, sinew_error *error);
void take_character_free(take_character *character);

/* Saves the animator and the place, over what `snapshot` held. */
sinew_status take_character_save(const take_character *character, take_snapshot *snapshot, sinew_error *error);
/* Poses what is attached. */
sinew_status take_character_update_attachments(take_character *character, sinew_error *error);

/* Joins a prop or clothing to the take's model. */
sinew_status take_attach(const take_file *take, const take_item *item, sinew_reporter reporter,
                         sinew_attachment **attachment, sinew_error *error);

#endif

#include "take/feet.h"

#include "take/ground.h"

#include <sinew/feet_io.h>

void take_read_feet(take_loader *loader, const sinew_json *json) {
    sinew_animator *animator = loader->take->animator;
    sinew_feet_desc desc;
    sinew_leg_desc legs[SINEW_MAX_LEGS];
    sinew_error error;
    if (json && sinew_form_feet(&loader->form, json, loader->rig, &desc, legs) && animator)
        sinew_form_check(&loader->form, json, sinew_animator_add_feet(animator, &desc, &error), &error);
}

/* A take's character stays upright, so its rays are vertical. */
static void cast_ray(void *user, const sinew_ground_ray *ray, sinew_ground_hit *hit) {
    const take_ground level = {0, 1, .surface = {&(take_corner){0, 0}, 1}};
    const take_ground *own = ((const take_character *)user)->take->ground;
    const take_ground *ground = own ? own : &level;
    double gradient;
    const double height =
        take_outline_height(&ground->surface, take_ground_along(ground, ray->from[0], ray->from[2]), &gradient);
    if (height <= ray->from[1] && height >= ray->to[1])
        *hit = (sinew_ground_hit){{ray->from[0], (float)height, ray->from[2]},
                                  {(float)(-gradient * ground->x), 1, (float)(-gradient * ground->z)}};
}

sinew_status take_find_ground(take_character *character, sinew_error *error) {
    return sinew_feet_count(character->animator)
               ? sinew_feet_find_ground(character->animator, cast_ray, character, error)
               : SINEW_OK;
}

sinew_status take_set_feet(take_run *run) {
    return sinew_feet_set_weight(run->animator, run->command->weight, run->command->time, &run->error);
}

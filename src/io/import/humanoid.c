/* Gives a model's rig its humanoid map. */
#include "io/import/front.h"

/* A file's map may give one node two roles, or put them in the wrong order. The first of each such pair is kept. */
static void drop_contradictions(sn_import *import) {
    sinew_humanoid *given = &import->humanoid, sound;
    sinew_error error;
    for (int role = 0; role < SINEW_ROLE_COUNT; role++)
        given->nodes[role] = given->given[role] ? given->nodes[role] : -1;
    if (sinew_humanoid_check(given, import->model.rig, &error) == SINEW_OK)
        return;
    sn_import_warn(import, NULL, "the file's humanoid map is repaired: %s", error.message);
    sinew_humanoid_clear(&sound);
    for (int role = 0; role < SINEW_ROLE_COUNT; role++) {
        sound.nodes[role] = given->nodes[role];
        sound.given[role] = given->given[role] && sinew_humanoid_check(&sound, import->model.rig, NULL) == SINEW_OK;
        if (!sound.given[role])
            sound.nodes[role] = -1;
    }
    *given = sound;
}

/* Whether the rest pose may be to blame, so that a clip is worth building twice. */
static bool needs_poses(const sinew_humanoid *map) {
    const int sides = map->doubts[SINEW_ROLE_LEFT_UPPER_ARM];
    return sides == SINEW_DOUBT_SIDE || sides == SINEW_DOUBT_SIDE_NAME ||
           map->doubts[SINEW_ROLE_HIPS] == SINEW_DOUBT_PROPORTIONS;
}

static sinew_status find(sn_import *import, sinew_humanoid *map) {
    const sinew_rig *rig = import->model.rig;
    sinew_humanoid_options options = {.size = sizeof options, .corrections = &import->humanoid};
    SN_TRY(sinew_humanoid_find(rig, &options, map, &import->failure));
    /* A file with a skin rests in a pose that someone modelled. */
    if (!import->clip_count || !needs_poses(map) || (map->reason[0] && import->skin_count))
        return SINEW_OK;
    sinew_clip_desc desc = import->clips[0];
    desc.reporter = (sinew_reporter){0};
    sinew_clip *clip = NULL;
    SN_TRY(sinew_clip_create(rig, &desc, &clip, &import->failure));
    options.clip = clip;
    const sinew_status status = sinew_humanoid_find(rig, &options, map, &import->failure);
    sinew_clip_release(clip);
    return status;
}

bool sn_import_find_humanoid(sn_import *import) {
    const sinew_rig *plain = import->model.rig;
    sinew_humanoid map;
    sinew_rig *rig = NULL;
    drop_contradictions(import);
    if (!sn_import_adopt(import, NULL, find(import, &map)) ||
        !sn_import_adopt(import, NULL, sinew_rig_with_humanoid(plain, &map, &rig, &import->failure)))
        return false;
    sinew_rig_release(plain);
    import->model.rig = rig;
    return true;
}

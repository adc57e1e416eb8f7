#include "asset/mirrored.h"

#include "asset/model.h"
#include "base/error.h"

#include <sinew/humanoid.h>

sn_mirror_key sn_mirror_key_of(const sinew_mirror_options *options) {
    const sinew_model_desc *model = &options->model->data;
    const sinew_humanoid *humanoid = sinew_rig_humanoid(model->rig);
    uint64_t key = sn_hash(0, humanoid->nodes, sizeof humanoid->nodes);
    for (int i = 0; i < model->skin_count; i++) {
        const sinew_skin_desc *skin = sinew_skin_data(model->skins[i]);
        key = sn_hash(key, skin->nodes, (size_t)skin->joint_count * sizeof(int));
        key = sn_hash(key, skin->inverse_binds, (size_t)skin->joint_count * 12 * sizeof(float));
    }
    for (int i = 0; i < model->clip_count; i++)
        key = sn_hash(key, &(uint64_t){sn_clip_fingerprint(model->clips[i])}, sizeof(uint64_t));
    uint64_t pairs = 0;
    for (int i = 0; i < options->pair_count; i++)
        pairs = sn_hash_string(sn_hash_string(pairs, options->pairs[i].left), options->pairs[i].right);
    return (sn_mirror_key){sn_hash_number(key, model->part_count) | 1, pairs};
}

sinew_status sn_mirrored_add(const sinew_clip *clip, sn_mirror_image image, sinew_error *error) {
    const sinew_clip *made = image.clip;
    const bool fits = made && made != clip && sn_rig_same(made->rig, clip->rig) && made->duration == clip->duration;
    sn_mirror_image *added = fits ? sn_allocate(&clip->arena->allocator, 1, sizeof *added) : NULL;
    if (!added) {
        sinew_clip_release(made);
        return fits ? sn_fail_memory(error)
                    : sn_fail(error, SINEW_ERROR_ARGUMENT, "`mirror` made no new clip of the same rig and length");
    }
    *added = image;
    /* Two threads may both add the same image, which does no harm. */
    void **list = (void **)&clip->mirror_images;
    do
        added->next = sn_atomic_load_pointer(list);
    while (!sn_atomic_swap_pointer(list, added->next, added));
    return SINEW_OK;
}

sinew_status sn_clip_mirrored(const sinew_clip *clip, sinew_mirror_function *mirror,
                              const sinew_mirror_options *options, sn_mirror_key key, const sinew_clip **mirrored,
                              sinew_error *error) {
    uint64_t purpose = sn_hash_number(sn_hash_number(key.pairs, options->use), options->reference_time);
    if (options->reference_clip)
        purpose = sn_hash(purpose, &(uint64_t){sn_clip_fingerprint(options->reference_clip)}, sizeof(uint64_t));
    for (const sn_mirror_image *image = sn_atomic_load_pointer(&clip->mirror_images); image; image = image->next) {
        if (image->purpose == purpose && (!image->maker || (image->maker == mirror && image->model == key.model))) {
            *mirrored = image->clip;
            return SINEW_OK;
        }
    }
    if (!mirror)
        return sn_fail(error, SINEW_ERROR_UNSUPPORTED,
                       "it is mirrored, so link sinew_motion and create the animator with the option "
                       "`.mirror = sinew_clip_mirror`");
    sinew_clip *made = NULL;
    SN_TRY(mirror(clip, options, &made, error));
    SN_TRY(sn_mirrored_add(clip, (sn_mirror_image){NULL, purpose, mirror, key.model, made}, error));
    *mirrored = made;
    return SINEW_OK;
}

void sn_mirrored_free(const sinew_clip *clip) {
    for (sn_mirror_image *image = clip->mirror_images, *next; image; image = next) {
        next = image->next;
        sinew_clip_release(image->clip);
        sn_free(&clip->arena->allocator, image);
    }
}

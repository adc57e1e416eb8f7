#include "asset/mirrored.h"

#include "asset/model.h"
#include "base/error.h"

#include <sinew/humanoid.h>

typedef struct mirror_image {
    struct mirror_image *next;
    sinew_mirror_function *maker;
    uint64_t key; /* stands for the model, which a clip cannot hold without keeping itself alive */
    sinew_clip *clip;
} mirror_image;

uint64_t sn_mirror_key(const sinew_mirror_options *options) {
    const sinew_model_desc *model = &options->model->data;
    const sinew_humanoid *humanoid = sinew_rig_humanoid(model->rig);
    uint64_t key = sn_hash(0, humanoid->nodes, sizeof humanoid->nodes);
    for (int i = 0; i < model->skin_count; i++) {
        const sinew_skin_desc *skin = sinew_skin_data(model->skins[i]);
        key = sn_hash(key, skin->nodes, (size_t)skin->joint_count * sizeof(int));
        key = sn_hash(key, skin->inverse_binds, (size_t)skin->joint_count * 12 * sizeof(float));
    }
    for (int i = 0; i < model->clip_count; i++)
        key = sn_hash(key, &model->clips[i]->fingerprints.authored, sizeof(uint64_t));
    for (int i = 0; i < options->pair_count; i++)
        key = sn_hash_string(sn_hash_string(key, options->pairs[i].left), options->pairs[i].right);
    return sn_hash_number(key, model->part_count);
}

sinew_status sn_clip_mirrored(const sinew_clip *clip, sinew_mirror_function *mirror,
                              const sinew_mirror_options *options, uint64_t key, const sinew_clip **mirrored,
                              sinew_error *error) {
    key = sn_hash_number(sn_hash_number(key, options->use), options->reference_time);
    if (options->reference_clip)
        key = sn_hash(key, &options->reference_clip->fingerprints.authored, sizeof(uint64_t));
    void **list = (void **)&clip->mirror_images;
    mirror_image *image = sn_atomic_load_pointer(list);
    while (image && (image->key != key || image->maker != mirror))
        image = image->next;
    if (!image) {
        sinew_clip *made = NULL;
        SN_TRY(mirror(clip, options, &made, error));
        const bool fits = made && made != clip && sn_rig_same(made->rig, clip->rig) && made->duration == clip->duration;
        image = fits ? sn_allocate(&clip->asset.arena.allocator, 1, sizeof *image) : NULL;
        if (!image) {
            sinew_clip_release(made);
            return fits ? sn_fail_memory(error)
                        : sn_fail(error, SINEW_ERROR_ARGUMENT, "`mirror` made no new clip of the same rig and length");
        }
        *image = (mirror_image){NULL, mirror, key, made};
        /* Two threads may both add the same image, which does no harm. */
        do
            image->next = sn_atomic_load_pointer(list);
        while (!sn_atomic_swap_pointer(list, image->next, image));
    }
    *mirrored = image->clip;
    return SINEW_OK;
}

void sn_mirrored_free(const sinew_clip *clip) {
    for (mirror_image *image = clip->mirror_images, *next; image; image = next) {
        next = image->next;
        sinew_clip_release(image->clip);
        sn_free(&clip->asset.arena.allocator, image);
    }
}

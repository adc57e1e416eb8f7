/* The images that textures use: embedded, or in files near the model. One that cannot be had is only a warning. */
#ifndef SINEW_IO_FBX_IMAGES_H
#define SINEW_IO_FBX_IMAGES_H

#include "io/fbx/fbx.h"

typedef struct sn_fbx_picture {
    const sn_fbx_record *content; /* or NULL if it is not embedded */
    bool tried;
    int image; /* in the model, or -1 */
} sn_fbx_picture;

/* Textures and videos that name the same file share one picture, as only one of them has its bytes. */
typedef struct sn_fbx_images {
    sn_fbx *fbx;
    sn_names names;
    sn_fbx_picture *pictures;  /* for each name */
    sn_fbx_picture *namesakes; /* for each video, in case it has other bytes than an earlier one of its name */
} sn_fbx_images;

bool sn_fbx_find_embedded(sn_fbx_images *images);
/* The index of a texture's image in the model; or -1, also when the host wants no images. */
int sn_fbx_image_of(sn_fbx_images *images, const sn_fbx_object *texture);
/* Tells the host's listener of every texture's file, also those that no material here has a use for. */
bool sn_fbx_mention_images(sn_fbx *fbx);

#endif

/* In place of asset/mirrored.c: the core can neither make a clip's mirror image nor open a cooked one. */
#include "asset/mirrored.h"
#include "base/error.h"

sn_mirror_key sn_mirror_key_of(const sinew_mirror_options *options) {
    (void)options;
    return (sn_mirror_key){0};
}

sinew_status sn_clip_mirrored(const sinew_clip *clip, sinew_mirror_function *mirror,
                              const sinew_mirror_options *options, sn_mirror_key key, const sinew_clip **mirrored,
                              sinew_error *error) {
    (void)clip, (void)mirror, (void)options, (void)key, (void)mirrored;
    return sn_fail(error, SINEW_ERROR_UNSUPPORTED, "it is mirrored, so import everything from 'sinew/full'");
}

sinew_status sn_mirrored_add(const sinew_clip *clip, sn_mirror_image image, sinew_error *error) {
    (void)clip, (void)image, (void)error;
    __builtin_trap();
}

void sn_mirrored_free(const sinew_clip *clip) {
    (void)clip;
}

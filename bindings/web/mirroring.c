/* An animator's options take sinew_clip_mirror() by its address, which JavaScript cannot get from an export. */
#include <sinew/animator.h>
#include <sinew/mirror.h>

sinew_mirror_function *mirror_function(void);
sinew_mirror_function *mirror_function(void) {
    return sinew_clip_mirror;
}

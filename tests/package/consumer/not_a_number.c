/* sinew refuses a NaN even in a project that compiles with -ffast-math. */
#include <sinew/io.h>
#include <sinew/sinew.h>
#include <stdlib.h>

int main(void) {
    sinew_model *model = NULL;
    sinew_animator *animator = NULL;
    if (sinew_model_load("arm.glb", NULL, &model, NULL) || sinew_animator_create(model, NULL, &animator, NULL))
        return 2;
    const sinew_status status = sinew_layer_set_weight(animator, 0, strtof("nan", NULL), NULL);
    sinew_animator_destroy(animator);
    sinew_model_release(model);
    return status != SINEW_ERROR_ARGUMENT;
}

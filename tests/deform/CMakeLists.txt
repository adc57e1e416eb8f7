sinew_add_test(deform SOURCES deform.c scene.c LABELS kernels)
sinew_add_test(deform_assets SOURCES assets.c scene.c)
sinew_add_test(deform_models SOURCES models.c LIBRARIES sinew_io LABELS kernels)

# This folder is read before the option is declared.
if(SINEW_BVH OR NOT DEFINED SINEW_BVH)
  sinew_seed_from_tests(bvh bvh)
endif()

if(SINEW_BVH)
  sinew_seed_from_tests(bvh bvh)
endif()

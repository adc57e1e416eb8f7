sinew_add_test(curves SOURCES curves.c fixture.c LIBRARIES sinew_motion)
sinew_add_test(motion_timing SOURCES timing.c fixture.c LIBRARIES sinew_motion LABELS platform)
sinew_add_test(motion_loops SOURCES loops.c fixture.c LIBRARIES sinew_motion)

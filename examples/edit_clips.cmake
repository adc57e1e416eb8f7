sinew_add_example(edit_clips "Moonwalk: 1.60 s.*KeepWaving: 0.80 s.*1.2 s: root at z -?0.00, hand at y" sinew_motion)

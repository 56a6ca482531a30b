# One program that needs no files, so that it can be carried to a machine with other devices.
crosslane_add_test(conformance
  SOURCES
    atomic_test.cpp
    bounds_test.cpp
    builder_test.cpp
    control_test.cpp
    debug_test.cpp
    devices_test.cpp
    group_test.cpp
    half_test.cpp
    helper_test.cpp
    image_test.cpp
    launch_test.cpp
    math_test.cpp
    memory_test.cpp
    move_test.cpp
    operations_test.cpp
    queue_test.cpp
    random_test.cpp
    recording_test.cpp
    shared_reuse_test.cpp
    struct_test.cpp
    view_test.cpp
    model/datum.cpp
    model/evaluate.cpp
    model/term.cpp
    random/device.cpp
    random/expressions.cpp
    random/generate.cpp
    random/halves.cpp
    random/host.cpp
    random/listing.cpp
  LIBRARIES crosslane_test_support crosslane_glsl_passes Threads::Threads)
set_target_properties(test_conformance PROPERTIES BUILD_RPATH_USE_ORIGIN ON)

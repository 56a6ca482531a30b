# Users' programs may be built by either of GCC and Clang, whichever built the library.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  find_program(CROSSLANE_OTHER_COMPILER NAMES clang++-20 clang++-19 clang++-18 clang++-17 clang++-16)
else()
  find_program(CROSSLANE_OTHER_COMPILER NAMES g++)
endif()

# A test that runs a script of this folder; further arguments define more of its variables.
function(crosslane_add_compiler_test name compiler script source)
  add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}"
    "-DCOMPILER=${compiler}"
    "-DINCLUDE=${PROJECT_SOURCE_DIR}/core/include"
    "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/${source}"
    ${ARGN} -P "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
endfunction()

function(crosslane_add_overload_test name compiler)
  add_test(NAME ${name} COMMAND "${compiler}" -std=c++20 -fsyntax-only
    "-I${PROJECT_SOURCE_DIR}/core/include" "${CMAKE_CURRENT_SOURCE_DIR}/beside_std.cpp")
endfunction()

crosslane_add_overload_test(beside_std "${CMAKE_CXX_COMPILER}")
crosslane_add_compiler_test(rejected "${CMAKE_CXX_COMPILER}" check_rejected.cmake rejected.cpp)
crosslane_add_test(operand_order SOURCES operand_order.cpp LIBRARIES crosslane::crosslane)

# One compiler's sanitizers do not link with the other's code.
if(CROSSLANE_OTHER_COMPILER AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  crosslane_add_overload_test(beside_std_other_compiler "${CROSSLANE_OTHER_COMPILER}")
  crosslane_add_compiler_test(rejected_other_compiler "${CROSSLANE_OTHER_COMPILER}"
    check_rejected.cmake rejected.cpp)
  crosslane_add_compiler_test(operand_order_other_compiler "${CROSSLANE_OTHER_COMPILER}"
    build_and_run.cmake operand_order.cpp
    "-DLIBRARY=$<TARGET_FILE:crosslane>" "-DPROGRAM=${CMAKE_CURRENT_BINARY_DIR}/operand_order")
else()
  crosslane_skip_test(other_compiler
    "both GCC and Clang 16 or later, and a build without sanitizers")
endif()

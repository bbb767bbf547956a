# Adds the .cpp files of some folders to a target, with the project's warnings.
#
# With CMAKE_UNITY_BUILD each folder is compiled as one file, so names private to a file must be unique in its
# folder. Files named *_kernel.cpp stay apart: Highway includes them again for each processor.
function(cellc_add_folders target)
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
    target_sources(${target} PRIVATE ${sources})
    file(GLOB kernels "${folder}/*_kernel.cpp")
    # vector_set.hpp never chooses this target.
    set_source_files_properties(${kernels} PROPERTIES COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=HWY_SSSE3")
    list(FILTER sources EXCLUDE REGEX "_kernel\\.cpp$|/antlr_[a-z_]*\\.cpp$")
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP "${group}")
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  # Without contraction, searches and simulations take the same decisions on every processor.
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wno-missing-field-initializers -ffp-contract=off)
endfunction()

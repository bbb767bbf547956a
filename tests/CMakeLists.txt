find_package(doctest REQUIRED)
# Clang warns of doctest's own <ciso646> and __COUNTER__.
target_compile_options(doctest::doctest INTERFACE "$<$<CXX_COMPILER_ID:Clang>:-Wno-cpp;-Wno-c2y-extensions>")

add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest)

add_library(test_harness STATIC)
cellc_add_folders(test_harness harness)
target_link_libraries(test_harness PUBLIC cellc doctest::doctest)
target_compile_definitions(test_harness
  PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  PRIVATE CELLC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One program for each folder of the source that has a folder here.
foreach(source_folder IN LISTS CELLC_FOLDERS ITEMS properties fuzz)
  cmake_path(GET source_folder FILENAME folder)
  file(GLOB has_tests CONFIGURE_DEPENDS "${folder}/*.cpp")
  if(has_tests)
    add_executable(test_${folder})
    cellc_add_folders(test_${folder} ${folder})
    target_link_libraries(test_${folder} PRIVATE test_main test_harness)
    # Tests spend their time in the library, and compile much faster this way.
    target_compile_options(test_${folder} PRIVATE -O0)
    add_test(NAME ${folder} COMMAND test_${folder})
    set_tests_properties(${folder} PROPERTIES LABELS unit)
  endif()
endforeach()

# Debian's Python modules belong to Debian's own interpreter, which need not be the first on the PATH.
set(CELLC_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with pytest, SciPy, Pillow and scikit-image")
file(GLOB outside_tests CONFIGURE_DEPENDS outside/test_*.py)
foreach(script IN LISTS outside_tests)
  cmake_path(GET script STEM name)
  string(REPLACE "test_" "outside_" name ${name})
  add_test(NAME ${name} COMMAND "${CELLC_PYTHON}" -B -m pytest "${script}")
  set_tests_properties(${name} PROPERTIES LABELS outside ENVIRONMENT "CELLC=$<TARGET_FILE:cellc_command>")
endforeach()

# Each bench/NAME.cpp is a program bench_NAME.
file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp)
foreach(source IN LISTS benchmarks)
  cmake_path(GET source STEM name)
  add_executable(bench_${name} "${source}")
  target_compile_options(bench_${name} PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
  target_link_libraries(bench_${name} PRIVATE cellc cellc_dependency::leptonica)
endforeach()
target_compile_options(bench_dense_euler PRIVATE -O3 -march=native)

# Only Clang links this; see scripts/fuzz.
add_executable(fuzzer EXCLUDE_FROM_ALL libfuzzer.cpp fuzz/parsers.cpp)
target_link_libraries(fuzzer PRIVATE cellc)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

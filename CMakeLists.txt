cmake_minimum_required(VERSION 4.4)
project(cellc VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Compiler from cellular-automaton rules to cellular neural networks")

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "cellc needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Name another in the variable CXX, and use a new build folder.")
endif()

option(CELLC_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  # The hot loops are vectorised by hand. They do not need -O3.
  set(CMAKE_CXX_FLAGS_RELEASE -O2 CACHE STRING "Flags for a release build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # There are none, and scanning rules out unity builds.
# Not every GCC does this by default, and merely loading libhwy.so takes longer than a small job.
add_link_options(LINKER:--as-needed)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Grammar.cmake)
include(cmake/Sources.cmake)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)

# A folder includes only those before it.
set(CELLC_FOLDERS
    runtime/support runtime/grid runtime/logic runtime/lp runtime/automaton runtime/network
    runtime/simulation runtime/tnn
    compiler/syntax compiler/notation compiler/lowering compiler/synthesis compiler/scheduling
    compiler/explanation compiler/verification compiler/formats compiler/presentation compiler/api)

add_library(cellc STATIC $<TARGET_OBJECTS:cellc_grammar>)
add_library(cellc::cellc ALIAS cellc)
cellc_add_folders(cellc ${CELLC_FOLDERS})
add_dependencies(cellc cellc_grammar)
target_compile_features(cellc PUBLIC cxx_std_23)
target_include_directories(cellc PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/cellc>")
target_include_directories(cellc SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/generated")
target_link_libraries(cellc
  PUBLIC fmt::fmt TBB::tbb cellc_dependency::gmpxx cellc_dependency::gmp
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> ZLIB::ZLIB Threads::Threads
          cellc_dependency::antlr cellc_dependency::cadical cellc_dependency::gif cellc_dependency::glpk
          cellc_dependency::highway cellc_dependency::leptonica cellc_dependency::png)

# The command finds the rule library relative to itself, so that an installed tree can be moved.
set(CELLC_RULES_DIR "${CMAKE_INSTALL_DATADIR}/cellc/rules")
file(RELATIVE_PATH rules_from_command "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/cellc/rules")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/rules" "${PROJECT_BINARY_DIR}/rule-library" SYMBOLIC)
configure_file(cmake/build_settings.hpp.in generated/build_settings.hpp)

add_executable(cellc_command)
target_include_directories(cellc_command SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/generated")
cellc_add_folders(cellc_command compiler/driver)
set_target_properties(cellc_command PROPERTIES OUTPUT_NAME cellc)
target_link_libraries(cellc_command PRIVATE cellc CLI11::CLI11 nlohmann_json::nlohmann_json)
# Debian 12's libstdc++ is older than the compiler's, and the packaged command must run there.
target_link_options(cellc_command PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-static-libstdc++>")

include(cmake/Install.cmake)

if(CELLC_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

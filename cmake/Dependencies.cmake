# The libraries that cellc links. The installed package includes this file too.

find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Threads REQUIRED)

# These ship no usable CMake package on Debian 12.
function(cellc_find_library name header)
  if(TARGET cellc_dependency::${name})
    return()
  endif()
  find_path(CELLC_${name}_INCLUDE_DIR ${header} PATH_SUFFIXES antlr4-runtime REQUIRED)
  find_library(CELLC_${name}_LIBRARY NAMES ${ARGN} REQUIRED)
  add_library(cellc_dependency::${name} UNKNOWN IMPORTED)
  set_target_properties(cellc_dependency::${name} PROPERTIES
    IMPORTED_LOCATION "${CELLC_${name}_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${CELLC_${name}_INCLUDE_DIR}")
endfunction()

# As a shared library, ANTLR's many symbols add over a millisecond to every start.
cellc_find_library(antlr antlr4-runtime.h libantlr4-runtime.a antlr4-runtime)
cellc_find_library(cadical cadical.hpp cadical)
cellc_find_library(gif gif_lib.h gif)
cellc_find_library(glpk glpk.h glpk)
cellc_find_library(gmp gmp.h gmp)
cellc_find_library(gmpxx gmpxx.h gmpxx)
cellc_find_library(highway hwy/highway.h hwy)
cellc_find_library(leptonica leptonica/allheaders.h lept leptonica)
cellc_find_library(png png.h png)

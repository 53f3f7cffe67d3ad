# gegen_flint is FLINT 3, or FLINT 2 with Arb and Calcium. gegen_dependencies is everything else.

# An active conda environment that has FLINT supplies everything: its compiler cannot use the
# system's libraries.
if(DEFINED ENV{CONDA_PREFIX} AND EXISTS $ENV{CONDA_PREFIX}/include/flint/flint.h)
  set(GEGEN_CONDA_PREFIX $ENV{CONDA_PREFIX} CACHE INTERNAL "")
endif()
if(GEGEN_CONDA_PREFIX)
  list(APPEND CMAKE_PREFIX_PATH ${GEGEN_CONDA_PREFIX})
  list(APPEND CMAKE_IGNORE_PREFIX_PATH / /usr /usr/local)
endif()

function(gegen_link target)
  foreach(name IN LISTS ARGN)
    find_library(GEGEN_LIBRARY_${name} ${name} REQUIRED)
    target_link_libraries(${target} INTERFACE ${GEGEN_LIBRARY_${name}})
  endforeach()
endfunction()

add_library(gegen_flint INTERFACE)
find_path(GEGEN_FLINT_INCLUDE flint/flint.h REQUIRED)
target_include_directories(gegen_flint SYSTEM INTERFACE ${GEGEN_FLINT_INCLUDE})
if(NOT EXISTS ${GEGEN_FLINT_INCLUDE}/flint/arb.h)
  gegen_link(gegen_flint calcium flint-arb)
endif()
gegen_link(gegen_flint flint mpfr gmpxx gmp)

add_library(gegen_dependencies INTERFACE)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
# Boost has this header from version 1.81 on.
foreach(header boost/unordered/unordered_flat_map.hpp CLI/CLI.hpp nlohmann/json.hpp toml++/toml.h hwy/highway.h)
  string(MAKE_C_IDENTIFIER ${header} name)
  find_path(GEGEN_INCLUDE_${name} ${header} REQUIRED)
  target_include_directories(gegen_dependencies SYSTEM INTERFACE ${GEGEN_INCLUDE_${name}})
endforeach()
# All builds of OpenBLAS share one library name, so the first that a process loads serves NumPy too.
# Where the system has the serial one as an archive, gegen carries a copy that nobody else sees.
find_library(GEGEN_OPENBLAS_ARCHIVE openblas-serial/libopenblas.a)
if(GEGEN_OPENBLAS_ARCHIVE)
  target_link_libraries(gegen_dependencies INTERFACE ${GEGEN_OPENBLAS_ARCHIVE})
  gegen_link(gegen_dependencies libgfortran.so.5)
else()
  gegen_link(gegen_dependencies openblas)
endif()
gegen_link(gegen_dependencies hwy)
target_link_libraries(gegen_dependencies INTERFACE fmt::fmt Threads::Threads)
# toml++ is compiled with gegen only where the system has no library of it.
find_library(GEGEN_LIBRARY_tomlplusplus tomlplusplus)
if(GEGEN_LIBRARY_tomlplusplus)
  gegen_link(gegen_dependencies tomlplusplus)
  target_compile_definitions(gegen_dependencies INTERFACE TOML_HEADER_ONLY=0 TOML_SHARED_LIB=1)
endif()
# One kernel for each of AVX-512, AVX2, NEON and the baseline, chosen at run time. The vectors of SVE
# and RISC-V have no size, so they cannot be members. Highway's list of targets grows with its version.
file(STRINGS ${GEGEN_INCLUDE_hwy_highway_h}/hwy/detect_targets.h unused_targets
     REGEX "^#define HWY_(SSSE3|SSE4|AVX3_.*|AVX10.*|SVE.*|NEON_BF16|RVV) \\(1LL")
list(TRANSFORM unused_targets REPLACE "^#define ([A-Z0-9_]+) .*" "\\1")
list(FILTER unused_targets INCLUDE REGEX "^HWY_")
list(JOIN unused_targets "|" unused_targets)
target_compile_definitions(gegen_dependencies INTERFACE "HWY_DISABLED_TARGETS=(${unused_targets})")

# A shared library of gegen keeps the archives within it to itself. Apple's linker binds each symbol
# to its library anyway.
function(gegen_hide_archives target)
  if(NOT APPLE)
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
  endif()
endfunction()

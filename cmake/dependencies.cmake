# gegen_flint is FLINT 3, or FLINT 2 with Arb and Calcium. gegen_dependencies is everything else.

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
find_package(Boost 1.81 REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
foreach(header CLI/CLI.hpp nlohmann/json.hpp toml++/toml.h hwy/highway.h)
  string(MAKE_C_IDENTIFIER ${header} name)
  find_path(GEGEN_INCLUDE_${name} ${header} REQUIRED)
  target_include_directories(gegen_dependencies SYSTEM INTERFACE ${GEGEN_INCLUDE_${name}})
endforeach()
# The products are small, so the serial OpenBLAS is preferred: the threaded one spins at start-up.
find_library(GEGEN_LIBRARY_openblas openblas PATH_SUFFIXES openblas-serial REQUIRED)
gegen_link(gegen_dependencies openblas hwy csv)
target_link_libraries(gegen_dependencies INTERFACE Boost::headers fmt::fmt Threads::Threads)
# toml++ is compiled with gegen only where the system has no library of it.
find_library(GEGEN_LIBRARY_tomlplusplus tomlplusplus)
if(GEGEN_LIBRARY_tomlplusplus)
  gegen_link(gegen_dependencies tomlplusplus)
  target_compile_definitions(gegen_dependencies INTERFACE TOML_HEADER_ONLY=0 TOML_SHARED_LIB=1)
endif()
# One kernel for each of AVX-512, AVX2 and the baseline, chosen at run time.
target_compile_definitions(gegen_dependencies INTERFACE "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4)")

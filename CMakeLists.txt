cmake_minimum_required(VERSION 3.25)
project(gegen VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A calculator for the theory of learning hidden directions")

option(GEGEN_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GEGEN_PYTHON "Build the Python package" OFF)
option(GEGEN_UNITY "Compile many sources as one file, which is faster unless you edit the code" ON)
option(GEGEN_SANITIZE "Check addresses and undefined behaviour, and with Clang, allow fuzzing" OFF)
option(GEGEN_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  find_program(CCACHE ccache)
  if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # With the compiler's own list of headers, a miss costs no extra run of the preprocessor.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
        CCACHE_DEPEND=1 ${CCACHE})
  endif()
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(cmake/dependencies.cmake)
include(cmake/unity.cmake)

# What every part of the project compiles with.
add_library(gegen_internal INTERFACE)
target_include_directories(gegen_internal INTERFACE include src)
target_compile_options(gegen_internal INTERFACE -Wall -Wextra -ffp-contract=off -fno-semantic-interposition
                       $<$<BOOL:${GEGEN_WARNINGS_AS_ERRORS}>:-Werror>)
# Boost's statistics include <execution>, which else needs TBB at link time wherever TBB is installed.
target_compile_definitions(gegen_internal INTERFACE _GLIBCXX_USE_TBB_PAR_BACKEND=0)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC 12 reports overlapping copies inside std::string, and unset values inside
  # std::optional, that cannot happen (its bugs 105329 and 80635).
  target_compile_options(gegen_internal INTERFACE -Wno-restrict -Wno-maybe-uninitialized)
  # From GCC 13 on, any reference returned by a call with a temporary argument is taken for dangling.
  # Its notes on calling conventions concern objects built by releases long past.
  target_compile_options(gegen_internal INTERFACE -Wno-dangling-reference -Wno-psabi)
  # The compiler collects its garbage only beyond 1 GB, which saves a sixth of its time.
  target_compile_options(gegen_internal INTERFACE --param=ggc-min-heapsize=1000000)
endif()
set(GEGEN_SANITIZER_FLAGS -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
if(GEGEN_SANITIZE)
  list(APPEND GEGEN_SANITIZER_FLAGS $<$<CXX_COMPILER_ID:Clang>:-fsanitize=fuzzer-no-link>)
  target_compile_options(gegen_internal INTERFACE ${GEGEN_SANITIZER_FLAGS})
  target_link_options(gegen_internal INTERFACE ${GEGEN_SANITIZER_FLAGS})
endif()
target_link_libraries(gegen_internal INTERFACE gegen_dependencies)

# The simulator is a library of its own, which must link without FLINT.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/*.cpp)
list(REMOVE_ITEM sources cli/main.cpp)
set(base_sources ${sources})
list(FILTER base_sources INCLUDE REGEX "^(core|syntax|model|sim)/")
list(REMOVE_ITEM sources ${base_sources})
add_library(gegen_simulator OBJECT)
gegen_add_sources(gegen_simulator ${base_sources})
target_link_libraries(gegen_simulator PRIVATE gegen_internal)

add_library(gegen_library STATIC $<TARGET_OBJECTS:gegen_simulator>)
gegen_add_sources(gegen_library ${sources})
add_library(gegen::gegen ALIAS gegen_library)
set_target_properties(gegen_library PROPERTIES OUTPUT_NAME gegen_static)
target_compile_features(gegen_library PUBLIC cxx_std_20)
target_include_directories(gegen_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(gegen_library PRIVATE gegen_internal gegen_flint)
target_compile_definitions(gegen_library PRIVATE GEGEN_VERSION="${PROJECT_VERSION}")

include(cmake/table_specs.cmake)
target_include_directories(gegen_library PRIVATE ${PROJECT_BINARY_DIR}/generated)

# The objects in the order of cmake/unity.cmake. An archive would give them in the order of need.
set(GEGEN_OBJECTS $<TARGET_OBJECTS:gegen_simulator> $<TARGET_OBJECTS:gegen_library>)
add_executable(gegen src/cli/main.cpp ${GEGEN_OBJECTS})
target_link_libraries(gegen PRIVATE gegen_library gegen_internal)

if(GEGEN_PYTHON)
  add_subdirectory(python)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  include(cmake/install.cmake)
endif()

if(GEGEN_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()

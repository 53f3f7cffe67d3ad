# Parsing the standard, Boost and FLINT headers takes most of the time of the compiler and of
# clang-tidy, so each layer is one unit. Names that are private to a file must differ within its layer.
# The spectrum takes as long as the rest of the theory, and so is a unit of its own.
function(gegen_group_by_layer target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${GEGEN_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    # A Highway kernel includes its own file, once for each instruction set.
    file(STRINGS ${source} dispatches REGEX "hwy/foreach_target.h")
    if(NOT dispatches)
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/src OUTPUT_VARIABLE path)
      string(REGEX MATCH "^(theory/[^/]+|[^/]+)" layer ${path})
      string(MAKE_C_IDENTIFIER ${layer} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

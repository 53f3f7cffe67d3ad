# Parsing the standard, Boost and FLINT headers takes most of the time of the compiler and of
# clang-tidy, so each folder is one unit. Names that are private to a file must differ within its folder.
function(gegen_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${GEGEN_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    # A Highway kernel includes its own file, once for each instruction set.
    file(STRINGS ${source} dispatches REGEX "hwy/foreach_target.h")
    if(NOT dispatches)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/src)
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

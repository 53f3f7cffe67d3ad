find_package(Catch2 REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(gegen_tests EXCLUDE_FROM_ALL ${sources} main.cpp)
set_target_properties(gegen_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(gegen_tests PRIVATE .)
target_compile_options(gegen_tests PRIVATE -O0)
target_link_libraries(gegen_tests PRIVATE gegen_library gegen_internal gegen_flint Catch2::Catch2)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(gegen_tests PROPERTIES UNITY_BUILD ${GEGEN_UNITY} UNITY_BUILD_BATCH_SIZE 0)
add_dependencies(gegen_tests gegen)

# Tests run in tests/, so they name their files from there. GEGEN is the program.
function(gegen_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT GEGEN=$<TARGET_FILE:gegen>)
endfunction()

# One test a source file, through Catch2's tags of file names.
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  gegen_test(${name} gegen_tests --filenames-as-tags "[#${name}]~[slow]")
endforeach()

file(GLOB references CONFIGURE_DEPENDS reference/*.jsonl)
foreach(cases IN LISTS references)
  cmake_path(GET cases STEM name)
  gegen_test(reference_${name} ${Python3_EXECUTABLE} check_reference.py $<TARGET_FILE:gegen> ${cases})
  set_tests_properties(reference_${name} PROPERTIES PROCESSORS 2)
endforeach()

find_package(Catch2 REQUIRED)
find_package(Python REQUIRED COMPONENTS Interpreter)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
if(TARGET Catch2::Catch2WithMain)
  add_library(catch_main ALIAS Catch2::Catch2WithMain)
else()
  add_library(catch_main OBJECT EXCLUDE_FROM_ALL main.cpp)
  target_compile_options(catch_main PRIVATE -O0)
  target_link_libraries(catch_main PUBLIC Catch2::Catch2 PRIVATE gegen_internal)
endif()
add_library(test_cases OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(test_cases PRIVATE .)
target_compile_options(test_cases PRIVATE -O0)
target_link_libraries(test_cases PRIVATE gegen_internal gegen_flint Catch2::Catch2)
set_target_properties(test_cases PROPERTIES UNITY_BUILD ${GEGEN_UNITY} UNITY_BUILD_BATCH_SIZE 0)
# The tests come last, or their unoptimised copies of templates would serve the library too.
add_executable(gegen_tests EXCLUDE_FROM_ALL ${GEGEN_OBJECTS} $<TARGET_OBJECTS:test_cases>)
set_target_properties(gegen_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINKER_LANGUAGE CXX)
target_link_libraries(gegen_tests PRIVATE gegen_library gegen_internal gegen_flint catch_main)
add_dependencies(gegen_tests gegen)

# The readers of users' text under the sanitizers: the slice of scripts/sanitize that CI has time for.
file(GLOB readers CONFIGURE_DEPENDS ../src/core/*.cpp ../src/syntax/*.cpp ../src/model/*.cpp
     ../src/verify/reader/*.cpp syntax/*_test.cpp verify/run_file*_test.cpp fuzz/mutation_test.cpp)
add_executable(sanitized_readers EXCLUDE_FROM_ALL ${readers})
set_target_properties(sanitized_readers PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD ${GEGEN_UNITY}
                      UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(sanitized_readers PRIVATE .)
target_compile_options(sanitized_readers PRIVATE -O0 ${GEGEN_SANITIZER_FLAGS})
target_link_options(sanitized_readers PRIVATE ${GEGEN_SANITIZER_FLAGS})
target_link_libraries(sanitized_readers PRIVATE gegen_internal catch_main)
add_dependencies(gegen_tests sanitized_readers)

foreach(input model options run_file spec)
  add_executable(fuzz_${input} EXCLUDE_FROM_ALL fuzz/fuzzer.cpp)
  target_include_directories(fuzz_${input} PRIVATE .)
  target_compile_definitions(fuzz_${input} PRIVATE GEGEN_PROPERTY=check_${input})
  target_link_libraries(fuzz_${input} PRIVATE gegen_library gegen_internal)
  target_link_options(fuzz_${input} PRIVATE -fsanitize=fuzzer)
endforeach()

# Tests run in tests/, so they name their files from there. GEGEN is the program. Python keeps its
# bytecode in the build folder, since compiling pandas or Dask takes longer than a test of them.
function(gegen_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "GEGEN=$<TARGET_FILE:gegen>;PYTHONDONTWRITEBYTECODE=;PYTHONPYCACHEPREFIX=${PROJECT_BINARY_DIR}/bytecode")
endfunction()

# One test a source file, through Catch2's tags of file names.
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  gegen_test(${name} gegen_tests --filenames-as-tags "[#${name}]~[slow]")
endforeach()

gegen_test(sanitized_readers sanitized_readers)
gegen_test(audit ${Python_EXECUTABLE} ../scripts/audit.py $<TARGET_FILE:gegen> --count 3 --jobs 1)
gegen_test(audit_faults ${Python_EXECUTABLE} ../scripts/audit_faults.py --check)

file(GLOB references CONFIGURE_DEPENDS reference/*.jsonl)
foreach(cases IN LISTS references)
  cmake_path(GET cases STEM name)
  gegen_test(reference_${name} ${Python_EXECUTABLE} check_reference.py $<TARGET_FILE:gegen> ${cases})
  set_tests_properties(reference_${name} PROPERTIES PROCESSORS 2)
endforeach()

if(GEGEN_PYTHON)
  file(GLOB scripts CONFIGURE_DEPENDS program/test_*.py ../python/tests/test_*.py)
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    gegen_test(${name} ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider ${script})
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
  endforeach()
endif()

# conda-forge has no sources of locales and no C++ grammar for tree-sitter. Outside CI, a
# test is left out if this command fails, and ctest names it as disabled.
function(gegen_test_needs name)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(TEST ${name} AND NOT status EQUAL 0 AND NOT DEFINED ENV{CI})
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endfunction()
gegen_test_needs(test_reference ${Python_EXECUTABLE} -c "import tree_sitter_cpp")
gegen_test_needs(locale_test test -e /usr/share/i18n/locales/tr_TR)

# The longest tests start first, so that no core waits for the last one.
foreach(name spectrum_test curves_test checks_test test_output test_docs audit test_executors groups_test)
  if(TEST ${name})
    set_tests_properties(${name} PROPERTIES COST 10)
  endif()
endforeach()

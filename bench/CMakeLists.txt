# Each .cpp file here is a program that bench/run.py builds when it needs it.
file(GLOB programs CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS programs)
  cmake_path(GET source STEM name)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${source} ${GEGEN_OBJECTS})
  target_link_libraries(bench_${name} PRIVATE gegen_library gegen_internal gegen_flint)
endforeach()

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir OUTPUT_VARIABLE pybind11_hint
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(pybind11 CONFIG REQUIRED HINTS ${pybind11_hint})

pybind11_add_module(gegen_python NO_EXTRAS bindings.cpp)
target_link_libraries(gegen_python PRIVATE gegen_library gegen_internal)
target_compile_options(gegen_python PRIVATE $<$<CONFIG:Release,>:-Og>)
gegen_hide_archives(gegen_python)
set_target_properties(gegen_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY gegen
                      INSTALL_RPATH_USE_LINK_PATH ON)
if(SKBUILD)
  install(TARGETS gegen_python DESTINATION gegen)
  return()
endif()

# With links to the sources beside the module, this build folder can go on PYTHONPATH.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} gegen/*.py gegen/*.pyi
     gegen/py.typed gegen/_records gegen/explore)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/gegen)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
endforeach()

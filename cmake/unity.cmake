# How the sources are grouped into units, and how far each is optimised.
#
# Parsing headers and instantiating the standard containers take most of the compiler's time, and a
# unit pays for them once. So a release has a few large units, and another build has one for each
# folder. Names that are private to a file must therefore differ within their namespace.

# The unit of a release and its optimisation, by the first pattern that matches a path within src/.
# Time is spent in the loops over samples and nodes; the rest mostly calls FLINT or builds text.
set(vectorised "-O2 -ftree-vectorize -fno-math-errno")
# GCC 12 takes the move of a boost::container::small_vector for a read past its end.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(small_vectors " -Wno-stringop-overread")
endif()
set(GEGEN_UNITS
    "^(core|syntax|model)/"                           base   -O1
    "^sim/"                                           sim    ${vectorised}
    "^numeric/(triple|wide|dense|sobol)"              loops  ${vectorised}
    "^channel/(laplace|student)"                      noise  ${vectorised}
    "^calculus/(real_operations|block_evaluator)"     loops  ${vectorised}
    "^expectation/.*(one_grid|stretch|panel_tree)"    loops  ${vectorised}
    "^basis/characters|/cube_function"                loops  ${vectorised}
    "/(ball_basis|label_(bins|draws)|sampled_gamma)"  loops  ${vectorised}
    "/harmonic_set|/diffusion"                        loops  ${vectorised}
    "^theory/groups/finite/"                          finite -O2
    "^expectation/joint/"                             joint  "${vectorised}${small_vectors}"
    "^expectation/smoothed/"                          smooth ${vectorised}
    "^theory/bayes/"                                  bayes  -O1
    "^theory/matrix_bayes/"                           matrix ${vectorised}
    "^(channel|expectation)/"                         engine -O1
    "^(numeric|basis|calculus|analysis)/"             exact  -O1
    "^theory/(groups|equivariant|matrix_spectral)/"   groups -O1
    "^(enclosure|theory)/"                            theory -O1
    "."                                               glue   -Og)

set(GEGEN_APART "" CACHE STRING "A pattern of the sources under work, which are compiled one by one")

# A parent project with no build type gets a release of gegen too.
if(CMAKE_BUILD_TYPE MATCHES "^(Release|)$")
  set(GEGEN_IS_RELEASE ON)
endif()

# Writes the unit `name`, which includes the other arguments, and sets `result` to its path.
function(gegen_write_unit result name)
  list(TRANSFORM ARGN REPLACE "(.+)" "#include \"\\1\"\n" OUTPUT_VARIABLE lines)
  string(JOIN "" text ${lines})
  set(${result} ${PROJECT_BINARY_DIR}/units/${name}.cpp PARENT_SCOPE)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/units/${name}.cpp CONTENT "@text@" @ONLY)
endfunction()

function(gegen_add_unit target file)
  target_sources(${target} PRIVATE ${file})
  if(GEGEN_IS_RELEASE)
    set_source_files_properties(${file} PROPERTIES COMPILE_FLAGS "$<$<CONFIG:Release,>:${ARGN}>")
  endif()
endfunction()

# Adds these sources, named from src/, to the target.
function(gegen_add_sources target)
  set(units "")
  foreach(path IN LISTS ARGN)
    set(table ${GEGEN_UNITS})
    set(pattern "^$")
    while(NOT path MATCHES "${pattern}")
      list(POP_FRONT table pattern unit level)
    endwhile()
    # A Highway kernel includes its own file, once for each instruction set.
    file(STRINGS src/${path} dispatches REGEX "hwy/foreach_target.h")
    if(dispatches)
      gegen_add_unit(${target} src/${path} -O3)
    elseif(NOT GEGEN_UNITY OR (GEGEN_APART AND path MATCHES "${GEGEN_APART}"))
      gegen_add_unit(${target} src/${path} ${level})
    else()
      if(NOT GEGEN_IS_RELEASE)
        string(REGEX MATCH "^(theory/[^/]+|[^/]+)" folder ${path})
        string(MAKE_C_IDENTIFIER ${folder} unit)
      endif()
      list(APPEND units ${unit})
      list(APPEND paths_of_${unit} ${path})
      set(level_of_${unit} ${level})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES units)
  # The linker keeps the first copy of an inline function, so the least optimised unit goes last.
  if(glue IN_LIST units)
    list(REMOVE_ITEM units glue)
    list(APPEND units glue)
  endif()
  foreach(unit IN LISTS units)
    gegen_write_unit(file ${unit} ${paths_of_${unit}})
    gegen_add_unit(${target} ${file} ${level_of_${unit}})
  endforeach()
endfunction()

# The installed library is shared, so that its users need none of the headers that gegen builds with.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_library(gegen_shared SHARED ${GEGEN_OBJECTS})
target_link_libraries(gegen_shared PRIVATE gegen_internal gegen_flint)
target_compile_features(gegen_shared PUBLIC cxx_std_20)
set_target_properties(gegen_shared PROPERTIES OUTPUT_NAME gegen EXPORT_NAME gegen
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_target_properties(gegen gegen_shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gegen)
install(TARGETS gegen)
install(TARGETS gegen_shared EXPORT gegen INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/gegen TYPE INCLUDE)
install(DIRECTORY docs tables TYPE DOC)
install(FILES README.md LICENSE CITATION.cff TYPE DOC)
install(EXPORT gegen NAMESPACE gegen:: FILE gegenConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(gegenConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/gegenConfigVersion.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The gegen developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS gnuplot-nox)
include(CPack)

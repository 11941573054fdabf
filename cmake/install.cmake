# Two components: `library`, for find_package(premain), and `program`.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/premain)
install(TARGETS premain EXPORT premain COMPONENT library
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/premain TYPE INCLUDE COMPONENT library)
install(EXPORT premain NAMESPACE premain:: FILE targets.cmake
  DESTINATION ${package_folder} COMPONENT library)
write_basic_package_version_file(premainConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/premainConfig.cmake cmake/dependencies.cmake
  ${PROJECT_BINARY_DIR}/premainConfigVersion.cmake DESTINATION ${package_folder} COMPONENT library)

if(NOT PREMAIN_BUILD_PROGRAM)
  return()
endif()
set(share ${CMAKE_INSTALL_DATADIR})
install(TARGETS premain_cli COMPONENT program)
install(FILES docs/premain.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)
install(FILES LICENSE TYPE DOC COMPONENT program)
install(FILES scripts/completions/premain.bash RENAME premain
  DESTINATION ${share}/bash-completion/completions COMPONENT program)
install(FILES scripts/completions/_premain DESTINATION ${share}/zsh/site-functions COMPONENT program)
install(FILES scripts/completions/premain.fish
  DESTINATION ${share}/fish/vendor_completions.d COMPONENT program)

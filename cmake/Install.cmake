# What `cmake --install` puts where, and the Debian package that `./dev package` makes of it.
include(GNUInstallDirs)

set(id org.lowerscope.Lowerscope)
set(desktop ${PROJECT_SOURCE_DIR}/resources/desktop)
set(made ${PROJECT_BINARY_DIR}/shell)

add_custom_command(OUTPUT ${made}/lowerscope.1.gz ${made}/lowerscope ${made}/_lowerscope
  COMMAND ${CMAKE_COMMAND} -E make_directory ${made}
  COMMAND lowerscope --print man > ${made}/lowerscope.1
  COMMAND gzip -9nf ${made}/lowerscope.1
  COMMAND lowerscope --print bash > ${made}/lowerscope
  COMMAND lowerscope --print zsh > ${made}/_lowerscope
  DEPENDS lowerscope
  COMMENT "Writing the man page and the completions")
add_custom_target(shell-files ALL DEPENDS ${made}/lowerscope.1.gz)

# The programs find each other in their own folder, and their files in ../share. So these two are fixed.
install(TARGETS lowerscope lowerscope-opt lowerscope-run DESTINATION bin)
install(PROGRAMS resources/python/lowerscope-bindings-opt DESTINATION bin)
install(TARGETS buffer-lines example-plugin DESTINATION lib/lowerscope)
install(FILES resources/examples/plugin/CMakeLists.txt DESTINATION share/lowerscope/examples/plugin)
install(DIRECTORY resources/ DESTINATION share/lowerscope PATTERN desktop EXCLUDE PATTERN CMakeLists.txt EXCLUDE
  PATTERN lowerscope-bindings-opt EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/share/lowerscope/reference.json DESTINATION share/lowerscope)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/lowerscope/upstream DESTINATION share/lowerscope)

set(data ${CMAKE_INSTALL_DATAROOTDIR})
install(FILES ${desktop}/${id}.desktop DESTINATION ${data}/applications)
install(FILES ${desktop}/${id}.metainfo.xml DESTINATION ${data}/metainfo)
install(FILES ${desktop}/${id}.xml DESTINATION ${data}/mime/packages)
install(FILES resources/lowerscope.svg DESTINATION ${data}/icons/hicolor/scalable/apps RENAME ${id}.svg)
install(FILES ${made}/lowerscope.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/lowerscope DESTINATION ${data}/bash-completion/completions)
install(FILES ${made}/_lowerscope DESTINATION ${data}/zsh/vendor-completions)
install(FILES README.md DESTINATION ${data}/doc/lowerscope)
install(DIRECTORY docs DESTINATION ${data}/doc/lowerscope)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME lowerscope)
set(CPACK_PACKAGE_CONTACT "The Lowerscope project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "debugger for MLIR lowerings")
set(CPACK_PACKAGE_DESCRIPTION "Runs a lowering pipeline pass by pass, shows what each pass did, explains\nfailures, and reduces them to reproducers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Beside the libraries that are linked: Qt's way to the display, and the font that the graph is measured in.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core, graphviz")
# FileCheck verifies exported lit tests, and llvm-tblgen reads .td files, which include MLIR's.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "llvm-22, llvm-22-tools, fonts-inter")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libmlir-22-dev, mlir-22-tools, qt6-wayland")
include(CPack)

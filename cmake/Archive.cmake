# What `cpack` makes: the installed tree as one archive, with a list of the libraries that it needs.
# This file comes last, because the list is made from all that was installed before.

set(doc_dir "${CMAKE_INSTALL_DATADIR}/doc/crosslane")
install(FILES README.md CHANGELOG.md DESTINATION "${doc_dir}")
install(DIRECTORY docs examples DESTINATION "${doc_dir}")
install(CODE "
  set(objdump [[${CMAKE_OBJDUMP}]])
  set(doc_dir [[${doc_dir}]])
  include([[${CMAKE_CURRENT_LIST_DIR}/ListNeeds.cmake]])")

set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_FILE_NAME "crosslane-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)

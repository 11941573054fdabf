# Turns data files into headers, again whenever one of them changes.
function(embed variable folder)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${folder}/)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(all "")
  foreach(path IN LISTS ARGN)
    file(READ ${path} text)
    string(APPEND all "${text}")
  endforeach()
  set(${variable} "${all}" PARENT_SCOPE)
endfunction()

embed(page report/html page.html)
embed(style report/html style.css)
embed(script report/html dom.js address.js overview.js findings.js map.js tree.js events.js
  steps.js libraries.js changes.js main.js)
configure_file(report/html_assets.hpp.in generated/report/html_assets.hpp @ONLY)

embed(table dyld system_libraries.tsv)
# Without the comments and the sources.
string(REGEX REPLACE "#[^\n]*\n" "" table "${table}")
string(REGEX REPLACE "\t[^\t\n]*\n" "\n" table "${table}")
configure_file(dyld/system_table.hpp.in generated/dyld/system_table.hpp @ONLY)

target_include_directories(premain PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

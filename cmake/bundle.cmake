# cmake -DBUILT=program -DSTAGE=folder -DENVIRONMENT=prefix -P bundle.cmake
#
# Copies into STAGE the libraries that the program loads from the conda environment, and the licence
# of each package that they, or code compiled into the program, come from.
cmake_minimum_required(VERSION 3.24)
set(compiled_in cli11 libcapstone nlohmann_json)

file(REAL_PATH ${ENVIRONMENT} environment)
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${BUILT} RESOLVED_DEPENDENCIES_VAR libraries
  CONFLICTING_DEPENDENCIES_PREFIX conflicts DIRECTORIES ${environment}/lib
  PRE_EXCLUDE_REGEXES "^(ld-linux|lib(c|m|dl|rt|pthread)\\.so|/usr/lib/|/System/)")
if(conflicts_FILENAMES)
  message(FATAL_ERROR "More than one copy is loaded of: ${conflicts_FILENAMES}")
endif()

file(MAKE_DIRECTORY ${STAGE}/lib/premain)
set(unlicensed "")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH ${library} real)
  file(COPY_FILE ${real} ${STAGE}/lib/premain/${name})
  file(RELATIVE_PATH inside ${environment} ${real})
  list(APPEND unlicensed ${inside})
endforeach()

function(copy_licence record name)
  string(JSON unpacked GET "${record}" extracted_package_dir)
  string(JSON version GET "${record}" version)
  string(JSON terms GET "${record}" license)
  set(folder ${STAGE}/share/doc/premain/licenses)
  file(APPEND ${folder}/INDEX "${name} ${version}: ${terms}\n")
  file(GLOB texts ${unpacked}/info/licenses/* ${unpacked}/share/licenses/*/*)
  if(NOT texts)
    message(FATAL_ERROR "No licence of ${name} is in ${unpacked}. If the package cache was "
      "cleaned, delete ${ENVIRONMENT} and run this again.")
  endif()
  file(COPY ${texts} DESTINATION ${folder}/${name})
endfunction()

file(GLOB records ${environment}/conda-meta/*.json)
foreach(path IN LISTS records)
  file(READ ${path} record)
  cmake_path(GET path FILENAME name)
  string(REGEX REPLACE "-[^-]+-[^-]+$" "" name ${name})
  set(used NO)
  foreach(library IN LISTS unlicensed)
    string(FIND "${record}" "\"${library}\"" at)
    if(at GREATER -1)
      list(REMOVE_ITEM unlicensed ${library})
      set(used YES)
    endif()
  endforeach()
  if(used OR name IN_LIST compiled_in)
    copy_licence("${record}" ${name})
  endif()
endforeach()
if(unlicensed)
  message(FATAL_ERROR "These come from no package of ${ENVIRONMENT}: ${unlicensed}")
endif()

# pitchlight_embed(TARGET NAME FILE) links FILE into TARGET. Code reaches it through
#   #include "embedded/NAME.hpp"      pitchlight::embedded::NAME() -> std::string_view
function(pitchlight_embed target name file)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  foreach(extension hpp cpp)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.${extension}.in ${folder}/embedded/${name}.${extension} @ONLY)
  endforeach()
  set_source_files_properties(${folder}/embedded/${name}.cpp PROPERTIES OBJECT_DEPENDS ${file})
  target_sources(${target} PRIVATE ${folder}/embedded/${name}.cpp)
  target_include_directories(${target} PRIVATE ${folder})
endfunction()

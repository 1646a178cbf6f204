# Makes the whole service one translation unit, so that headers are parsed and templates instantiated once, and not
# once a layer. It is for clang-tidy and the sanitizers. The usual build would compile everything again after any edit.
# Layers that share a namespace must not share a private name.
set(nothing ${PROJECT_BINARY_DIR}/nothing.cpp)
file(CONFIGURE OUTPUT ${nothing} CONTENT "")

get_directory_property(layers DIRECTORY src BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM layers seckill seckill_tools)
foreach(layer IN LISTS layers)
    get_target_property(sources ${layer} SOURCES)
    target_sources(seckill_tools PRIVATE ${sources})
    set_target_properties(${layer} PROPERTIES SOURCES ${nothing})
    target_link_libraries(${layer} INTERFACE seckill_tools)
endforeach()

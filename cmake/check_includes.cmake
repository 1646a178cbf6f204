# cmake -D SOURCE=src -P check_includes.cmake: fails if a file includes a header or a script from a later folder of this list.
set(folders base model store journal hmdp login purchase orders sales line audit doctor webhooks carry buyers keeper http api settings cli tools)

file(GLOB_RECURSE files RELATIVE ${SOURCE} ${SOURCE}/*.cpp ${SOURCE}/*.hpp ${SOURCE}/*.lua)
foreach(file IN LISTS files)
    string(REGEX MATCH "^[^/]+" folder ${file})
    list(FIND folders ${folder} place)
    math(EXPR count "${place} + 1")
    list(SUBLIST folders 0 ${count} allowed)
    if(folder STREQUAL "http")
        set(allowed base http)  # The server knows nothing of sales.
    endif()

    list(JOIN folders "|" any_folder)
    file(STRINGS ${SOURCE}/${file} includes REGEX "^ *# *include *(\"[^\"]*/|<(${any_folder})/|\"[a-z]+_(lua|sql)\\.hpp)")
    file(STRINGS ${SOURCE}/${file} scripts REGEX "^-- include ")
    foreach(include IN LISTS includes scripts)
        string(REGEX REPLACE "^(-- include |[^\"<]*[\"<])([^/_]*).*" "\\2" included "${include}")
        list(FIND allowed "${included}" found)
        if(found EQUAL -1)
            message(SEND_ERROR "${file} must not ${include}")
        endif()
    endforeach()
endforeach()

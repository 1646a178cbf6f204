if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    message(FATAL_ERROR
        "g++ ${CMAKE_CXX_COMPILER_VERSION} miscompiles coroutines: it destroys temporaries in a co_await "
        "expression twice. Build with clang 19 or newer (CXX=clang++-22), or run ./dev build.")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(PROJECT_IS_TOP_LEVEL)
    add_compile_options(-Wall -Wextra -Wshadow -Wimplicit-fallthrough -Wno-missing-field-initializers)
    add_compile_options(-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)  # The same objects in any folder.
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
    endif()
endif()

if(SECKILL_SANITIZE)
    add_compile_options(-fsanitize=${SECKILL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${SECKILL_SANITIZE})
endif()
if(SECKILL_SANITIZE MATCHES "thread")
    # Asio's own reference count relies on a fence, which TSan cannot see. Boost's count does without one.
    add_compile_definitions(BOOST_ASIO_DISABLE_STD_ATOMIC)
endif()

find_package(Threads REQUIRED)

# Two components: `libraries`, for find_package(seckill), and `service`, which is also the .deb.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/seckill)
configure_package_config_file(cmake/seckill-config.cmake.in seckill-config.cmake
    INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(seckill-config-version.cmake COMPATIBILITY SameMajorVersion)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME libraries)
install(TARGETS seckill_limiter seckill_lock seckill_redis EXPORT seckill-targets)
install(DIRECTORY libs/limiter/include/ libs/lock/include/ libs/redis/include/ TYPE INCLUDE)
install(EXPORT seckill-targets NAMESPACE seckill:: DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/seckill-config.cmake ${PROJECT_BINARY_DIR}/seckill-config-version.cmake
    DESTINATION ${package_folder})

if(NOT TARGET seckill)
    return()
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME service)
configure_file(deploy/seckill.1.in seckill.1 @ONLY)
file(ARCHIVE_CREATE OUTPUT ${PROJECT_BINARY_DIR}/seckill.1.gz PATHS ${PROJECT_BINARY_DIR}/seckill.1
    FORMAT raw COMPRESSION GZip)
install(TARGETS seckill)
install(FILES ${PROJECT_BINARY_DIR}/seckill.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES deploy/seckill.service DESTINATION lib/systemd/system)
# One by one, because filled-in copies with passwords tend to be left beside them.
install(FILES deploy/alerts.yml deploy/grafana.json deploy/hmdp.toml deploy/nginx.conf deploy/nginx-cache.conf
    deploy/seckill.example.toml
    DESTINATION ${CMAKE_INSTALL_DATADIR}/seckill)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} service /)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_CONTACT "The seckill authors")
set(CPACK_PACKAGE_DESCRIPTION "Sells a small stock to a huge crowd without overselling. Redis decides who
wins, RabbitMQ carries the wins and MySQL records them. The recommended
servers are needed only by `seckill up`, which runs private copies of them.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION web)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "mariadb-client-core, mariadb-server-core, rabbitmq-server, redis-server (>= 5:7)")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
    ${PROJECT_SOURCE_DIR}/deploy/debian/postinst ${PROJECT_SOURCE_DIR}/deploy/debian/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)

#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"
#include "settings/settings.hpp"

namespace seckill::cli::up {

/// How the private servers are reached. It is kept in servers.toml, as seckill.toml is the user's to edit.
struct Access {
    struct Ports {
        std::uint16_t redis = 0;
        std::uint16_t mariadb = 0;
        std::uint16_t rabbitmq = 0;
        std::uint16_t erlang = 0;
        std::uint16_t epmd = 0;
    } ports;

    struct Passwords {
        std::string redis;
        std::string mariadb;
        std::string rabbitmq;
        std::string erlang;
    } passwords;

    /// The account in MariaDB and RabbitMQ, and the database.
    static constexpr std::string_view name = "seckill";
};

/// The folder of one `up`, held against any other.
class Workspace {
public:
    /// Makes what is missing, and moves a server whose port has been taken since the last time.
    explicit Workspace(const std::filesystem::path& folder);

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    [[nodiscard]] std::filesystem::path settings_path() const { return folder_ / "seckill.toml"; }
    [[nodiscard]] const Access& access() const { return access_; }

    /// Records where the service listens, so that other commands find it.
    void set_listener(const Settings::Endpoint& listener) const;

private:
    void lock();
    void write_first_settings() const;
    void follow_move(std::string_view section, const std::string& url, std::uint16_t from,
                     std::uint16_t to) const;

    std::filesystem::path folder_;
    Descriptor lock_;
    Access access_;
};

/// Replaces a file in one step, on disk when this returns, readable by its owner only.
void write_private_file(const std::filesystem::path& path, std::string_view content);

}  // namespace seckill::cli::up

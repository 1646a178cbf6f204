#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "base/background_log.hpp"
#include "settings/settings.hpp"

namespace seckill::cli {

/// The roles that one process runs, from their start to their stop.
class Service {
public:
    struct Options {
        bool gateway = true;
        bool relay = true;
        bool writer = true;
        bool keeper = true;
        bool notifier = true;
        /// Also serves the buyer's demonstration page and its routes.
        bool demo = false;
    };

    /// Returns once it listens. Throws if a port is taken, the schema is older than this program's, or the
    /// stores are not of one installation. Block the signals that stop the process first: its threads inherit
    /// the mask.
    Service(const Settings& settings, const Options& options);
    Service(const Service&) = delete;
    Service& operator=(const Service&) = delete;
    /// Fails /readyz, answers what was accepted, then stops the roles in order.
    ~Service();

    /// Takes over what `read` gives, as far as that needs no restart, and logs the rest. If the settings are
    /// wrong, it logs why and changes nothing.
    void reload(const std::function<Settings()>& read);

    /// A later release has migrated the database. The service has then sent its own process SIGTERM.
    [[nodiscard]] bool found_newer_schema() const;

    [[nodiscard]] std::uint16_t port() const;

private:
    struct Parts;
    log::BackgroundLog log_;
    std::unique_ptr<Parts> parts_;
};

/// Creates or extends the tables, as `seckill migrate` does, without printing.
void migrate(const Settings& settings);

}  // namespace seckill::cli

#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "cli/command.hpp"
#include "tools/drill/target.hpp"

namespace seckill::cli::drill {

struct Options {
    std::int64_t buyers = 0;
    std::int64_t stock = 0;
    std::int64_t max_quantity = 1;
    /// How many of the buyers are scripts. With any, the drill compares the three kinds of sale.
    std::int64_t scripts = 0;
    std::int64_t connections = 0;
    double paying = 0;
    std::optional<std::chrono::seconds> pay_within;
    std::chrono::milliseconds patience{};
    std::optional<Target> shop;
    std::optional<Target> admin;
};

/// The options as they were typed.
struct Words {
    std::optional<std::string> buyers;
    std::optional<std::string> stock;
    std::string max_quantity = "1";
    std::optional<std::string> scripts;
    std::string connections = "256";
    std::string pay = "0";
    std::optional<std::string> pay_within;
    std::string patience = "1m";
    std::optional<std::string> url;
    std::optional<std::string> admin_url;
    bool json = false;
    bool clean = false;

    void declare(Command command);

    /// Throws a UsageError that names the wrong option.
    [[nodiscard]] Options checked() const;
};

}  // namespace seckill::cli::drill

#pragma once

#include <map>
#include <optional>
#include <string>

#include "cli/command.hpp"
#include "model/input.hpp"
#include "model/terms.hpp"

namespace seckill::cli {

/// A sale's fields from flags and from a JSON file, so that they pass the same checks as over HTTP.
class SaleFlags {
public:
    enum class Purpose : std::uint8_t { create, edit };

    SaleFlags(Command command, Purpose purpose);

    /// Flags override the file. A new sale without a file gets defaults for all but its stock and its price.
    [[nodiscard]] Input fields(const Zone& zone) const;

private:
    Purpose purpose_;
    std::optional<std::string> file_;
    std::optional<std::string> stock_;
    std::map<const Field*, std::optional<std::string>> flags_;
};

}  // namespace seckill::cli

#pragma once

#include <map>
#include <optional>
#include <string>

#include "cli/command.hpp"
#include "domain/time.hpp"
#include "http/json/fields.hpp"

namespace seckill::cli {

/// A sale's fields from flags and from a JSON file, so that they pass the same checks as over HTTP.
class SaleInput {
public:
    enum class Purpose : std::uint8_t { create, edit };

    SaleInput(Command command, Purpose purpose);

    /// Flags override the file. A new sale without a file gets defaults for all but its stock.
    [[nodiscard]] http::Fields fields(const domain::Zone& zone) const;

private:
    Purpose purpose_;
    std::optional<std::string> file_;
    std::map<std::string_view, std::optional<std::string>> flags_;
};

}  // namespace seckill::cli

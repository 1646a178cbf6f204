#include "cli/output.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include <fmt/core.h>
#include <boost/json/serialize.hpp>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "model/change.hpp"
#include "model/input.hpp"

namespace seckill::cli {

SaleId parse_sale_id(std::string_view word) {
    const auto id = parse_id<SaleId>(trim(word));
    if (!id) throw UsageError{"VOUCHER_ID must be a whole number, not \"" + printable(word) + "\""};
    return *id;
}

std::optional<std::string> read_reason(const std::optional<std::string>& word) {
    return word ? Input{boost::json::object{{"reason", *word}}}.text("reason", longest_reason) : std::nullopt;
}

void print_json(const boost::json::value& value) {
    print_exactly(boost::json::serialize(value) + "\n");
}

void print_audit(const audit::Audit& audit) {
    fmt::print("sale {}: {}; total {}, stock {}, stored {}, queued {}, owed {}, rejected {}\n", audit.sale,
               audit.balanced() ? "balanced"
                                : fmt::format("{} difference{}", audit.difference_count,
                                              audit.difference_count == 1 ? "" : "s"),
               audit.total, audit.stock, audit.stored, audit.queued, audit.owed, audit.rejected);
    for (const auto& [kind, detail, buyer, order] : audit.differences) {
        fmt::print("  {}{}{}: {}\n", kind, order ? fmt::format(", order {}", *order) : "",
                   buyer ? fmt::format(", user {}", *buyer) : "", detail);
    }
    if (const auto unlisted = audit.difference_count - std::ssize(audit.differences); unlisted > 0)
        fmt::print("  and {} more\n", unlisted);
    if (audit.mendable > 0) fmt::print("  To mend it: seckill sale repair {}\n", audit.sale);
}

void print_exactly(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw std::system_error{errno, std::generic_category(), "cannot write the output"};
    }
}

}  // namespace seckill::cli

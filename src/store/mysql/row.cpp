#include "store/mysql/row.hpp"

#include <stdexcept>

#include "base/text.hpp"

namespace seckill {

std::int64_t Row::integer(std::string_view cell) {
    const auto value = parse_integer(cell);
    if (!value) throw std::range_error{"MySQL holds a number past 2^63: " + printable(cell)};
    return *value;
}

Instant Row::instant(std::string_view cell) {
    const auto part = [&](std::size_t at, std::size_t size) {
        return static_cast<int>(integer(cell.substr(at, size)));
    };
    const auto date = std::chrono::year{part(0, 4)} / part(5, 2) / part(8, 2);
    if (!date.ok()) return {};  // The zero date, which some forks of hmdp have as a default.
    return std::chrono::sys_days{date} + std::chrono::hours{part(11, 2)} + std::chrono::minutes{part(14, 2)} +
           std::chrono::seconds{part(17, 2)} + std::chrono::milliseconds{cell.size() >= 23 ? part(20, 3) : 0};
}

}  // namespace seckill

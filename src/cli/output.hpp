#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include <boost/json/value.hpp>

#include "audit/differences.hpp"
#include "model/denial.hpp"

/// What several commands read and print.
namespace seckill::cli {

/// Throws a UsageError.
SaleId parse_sale_id(std::string_view word);

/// The value of `--reason`. Throws `Invalid` if it is too long.
std::optional<std::string> read_reason(const std::optional<std::string>& word);

void print_json(const boost::json::value& value);
void print_audit(const audit::Audit& audit);
/// Throws if standard output cannot take it, as on a full disk.
void print_exactly(std::string_view text);

/// The value, or else the denial as a failed job.
template <typename T>
T granted(Answer<T> answer) {
    if (!answer) throw std::runtime_error{std::string{wording_of(answer.error().why).english}};
    if constexpr (!std::is_void_v<T>) return std::move(*answer);
}

}  // namespace seckill::cli

#include "base/currency.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <stdexcept>

#include <fmt/core.h>
#include <unicode/locid.h>
#include <unicode/ucurr.h>
#include <unicode/uenum.h>
#include <unicode/unistr.h>

namespace seckill {
namespace {

/// Small enough to be read and replaced without a lock.
struct Unit {
    std::array<char, 3> code{};
    std::uint8_t digits = 0;
};

/// With more, one whole unit would not fit an amount.
constexpr int most_digits = 18;

[[noreturn]] void refuse(std::string_view code) {
    throw std::invalid_argument{
        fmt::format("'{}' is not the ISO 4217 code of a currency, like CNY, EUR or JPY", code)};
}

Unit unit_of(std::string_view code, int digits) {
    Unit unit{.digits = static_cast<std::uint8_t>(digits)};
    if (code.size() != unit.code.size() || digits < 0 || digits > most_digits) refuse(code);
    std::ranges::copy(code, unit.code.begin());
    return unit;
}

/// Metals, funds and the codes for tests are left out.
bool is_money(std::string_view code) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUEnumerationPointer codes{ucurr_openISOCurrencies(UCURR_COMMON, &status)};
    while (const char* known = uenum_next(codes.getAlias(), nullptr, &status)) {
        if (known == code) return true;
    }
    return false;
}

Unit look_up(std::string_view typed) {
    auto wide = icu::UnicodeString::fromUTF8(typed).toUpper(icu::Locale::getRoot());
    std::string code;
    if (!is_money(wide.toUTF8String(code))) refuse(typed);
    UErrorCode status = U_ZERO_ERROR;
    const int digits = ucurr_getDefaultFractionDigits(wide.getTerminatedBuffer(), &status);
    if (U_FAILURE(status) != 0) {
        throw std::runtime_error{fmt::format("ICU has no decimals for {}: {}", code, u_errorName(status))};
    }
    return unit_of(code, digits);
}

}  // namespace

struct Currency::Shared {
    explicit Shared(Unit first) : unit{first} {}

    std::atomic<Unit> unit;
};

Currency::Currency() : Currency{"CNY", 2} {}

Currency::Currency(std::string_view code) : shared_{std::make_shared<Shared>(look_up(code))} {}

Currency::Currency(std::string_view code, int digits)
    : shared_{std::make_shared<Shared>(unit_of(code, digits))} {}

void Currency::change_to(const Currency& other) const {
    shared_->unit = other.shared_->unit.load();
}

std::string Currency::code() const {
    const auto unit = shared_->unit.load();
    return {unit.code.begin(), unit.code.end()};
}

int Currency::digits() const {
    return shared_->unit.load().digits;
}

std::string Currency::minor_unit() const {
    return format(1);
}

std::string Currency::format(std::int64_t minor) const {
    const auto unit = shared_->unit.load();
    const std::size_t sign = minor < 0 ? 1 : 0;
    auto number = fmt::format("{:0{}}", minor, sign + 1 + unit.digits);
    if (unit.digits > 0) number.insert(number.size() - unit.digits, 1, '.');
    return fmt::format("{} {}", number, std::string_view{unit.code.data(), unit.code.size()});
}

}  // namespace seckill

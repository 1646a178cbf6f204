#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace seckill {

/// The shop's currency. Every amount is a whole number of its minor unit.
class Currency {
public:
    /// CNY, which hmdp's amounts are in.
    Currency();
    /// An ISO 4217 code in either case, with the decimals that ICU gives it. Throws std::invalid_argument.
    explicit Currency(std::string_view code);
    /// A currency as it was recorded. Its decimals are kept, because another release of ICU may give it
    /// others, which would change what every stored amount means.
    Currency(std::string_view code, int digits);

    /// Changes this currency and every copy of it, on whichever thread that is in use.
    void change_to(const Currency& other) const;

    /// `EUR`.
    [[nodiscard]] std::string code() const;
    /// How many decimals it has: 2 for EUR, 0 for JPY.
    [[nodiscard]] int digits() const;
    /// `0.01 EUR` or `1 JPY`.
    [[nodiscard]] std::string minor_unit() const;
    /// `49.00 EUR` for 4900, or `4900 JPY`.
    [[nodiscard]] std::string format(std::int64_t minor) const;

private:
    struct Shared;
    std::shared_ptr<Shared> shared_;
};

}  // namespace seckill

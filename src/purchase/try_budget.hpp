#pragma once

#include <algorithm>

namespace seckill::purchase {

/// Rations a shortcut that is wasted work whenever it fails. The budget lasts as long as four tries in five
/// succeed. Once it is spent, `renew` allows a few tries, which find out whether things have changed.
class TryBudget {
public:
    static constexpr int tries_after_renewal = 32;
    static constexpr int most_tries_at_once = 4096;

    /// Pays for a try, if it can.
    [[nodiscard]] bool spend() {
        if (credit_ < price) return false;
        credit_ -= price;
        return true;
    }

    /// A try has succeeded.
    void reward() { credit_ = std::min(credit_ + price + 1, most_tries_at_once * price); }
    void renew() { credit_ = std::max(credit_, tries_after_renewal * price); }

private:
    static constexpr int price = 4;

    int credit_ = tries_after_renewal * price;
};

}  // namespace seckill::purchase

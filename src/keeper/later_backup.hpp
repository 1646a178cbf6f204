#pragma once

#include <cstdint>

#include "journal/stores.hpp"

namespace seckill::keeper {

/// During a hold the operator may load a later backup. The rows of sales and campaigns that were written in
/// that hold lack what its gap took, and must not replace that backup's. Only what a person changed in them
/// is carried over.
class LaterBackup {
public:
    LaterBackup(Stores& stores, Transaction& transaction) : stores_{stores}, transaction_{transaction} {}

    /// Takes each entry in its turn, and leaves in it the rows that can be replayed as they are.
    void carry_over(Changes& changes, std::int64_t last_change_in_backup);

private:
    [[nodiscard]] bool rests_on_older_backup(const RowImage& row);
    void repeat_action(const RowImage& action, const Changes& changes);
    void write_term(const Field& field, SaleId sale, const Changes& changes);

    Stores& stores_;
    Transaction& transaction_;
    /// While the entries are of such a hold, the last sale from before it. Otherwise 0.
    std::int64_t last_outdated_sale_ = 0;
};

}  // namespace seckill::keeper

#pragma once

#include <map>
#include <set>
#include <string>

#include "journal/transaction.hpp"

namespace seckill {

/// Writes the journal's changes back into MySQL. Writing one twice does no harm.
class Replay {
public:
    explicit Replay(Transaction& transaction) : transaction_{transaction} {}

    /// Throws if MySQL refuses a part of them. The events get the numbers that they had at `position`.
    void apply(const Changes& changes, const Position& position);

private:
    struct Columns {
        std::set<std::string, std::less<>> writable;
        std::set<std::string, std::less<>> key;
    };

    const Columns& columns_of(const std::string& table);
    Sql write_row(const RowImage& image);
    void execute(const Sql& sql);

    Transaction& transaction_;
    std::map<std::string, Columns> tables_;
};

}  // namespace seckill

#pragma once

#include <ranges>

#include "model/erased.hpp"
#include "store/mysql/reader.hpp"

namespace seckill {

/// `which` is what follows WHERE.
Erased select_erased(Reader& mysql, const Sql& which = {"TRUE"});

/// Of these order ids or tickets.
Erased erased_among(Reader& mysql, const std::ranges::range auto& references) {
    return select_erased(mysql, statement("reference IN (?)", references));
}

bool has_erased_buyers(Reader& mysql, SaleId sale);

}  // namespace seckill

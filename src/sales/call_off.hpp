#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "journal/stores.hpp"
#include "model/denial.hpp"
#include "model/sale.hpp"

// Calling a sale off is one flag in its row. From that commit on, none of its orders can be paid or redeemed.
// The orders themselves, and the wins that are still on their way, are then wound up batch by batch.
namespace seckill::sales {

/// Sets the flag of a locked sale, in MySQL alone.
void mark_called_off(Stores& stores, Transaction& transaction, Sale& sale);

/// Returns false if the sale had been called off before. Either way it sells nothing any more, and its first
/// orders are wound up.
Answer<bool> call_off(Stores& stores, SaleId id, const std::optional<std::string>& reason,
                      std::string_view actor);

/// The same for all the sales of a campaign, in one commit.
Answer<bool> call_off_campaign(Stores& stores, const std::string& campaign,
                               const std::optional<std::string>& reason, std::string_view actor);

/// Winds up one batch of each sale that has been called off. Returns whether there was any order to wind up.
bool wind_up_called_off_sales(Stores& stores);

}  // namespace seckill::sales

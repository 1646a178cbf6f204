#include "base/names.hpp"

#include <vector>

#include <gtest/gtest.h>

#include "model/terms.hpp"

namespace seckill {
namespace {

/// Among the fields that a sale may lack.
std::string_view optional_field_close_to(std::string_view typed) {
    std::vector<std::string_view> names;
    for (const auto& field : sale_fields()) {
        if (!field.required && !field.name.empty()) names.push_back(field.name);
    }
    return name_close_to(typed, names).value_or("");
}

TEST(Names, ASwapIsOneEdit) {
    EXPECT_EQ(edit_distance("titel", "title"), 1);
    EXPECT_EQ(edit_distance("kitten", "sitting"), 3);
    EXPECT_EQ(edit_distance("", "sku"), 3);
    EXPECT_EQ(edit_distance("sku", ""), 3);
}

TEST(Names, ASlipIsTracedToItsField) {
    for (const auto* typed : {"requiredGroups", "Group", "GROUPS", "requierdGruop", "reqGroup",
                              "groupRequired", "required_group_name", "memberGroup", "Group（会员）"})
        EXPECT_EQ(optional_field_close_to(typed), "requiredGroup") << typed;
    for (const auto* typed : {"maxQuantty", "maxQty", "Quantity", "qty", "maximumQuantity"})
        EXPECT_EQ(optional_field_close_to(typed), "maxQuantity") << typed;
    for (const auto* typed : {"campain", "Campaigns", "Campaign name", "campaignId"})
        EXPECT_EQ(optional_field_close_to(typed), "campaign") << typed;
    for (const auto* typed : {"Draw", "drawAt", "Draw date", "darwTime"})
        EXPECT_EQ(optional_field_close_to(typed), "drawTime") << typed;
    EXPECT_EQ(optional_field_close_to("allowRebuy"), "mayRebuy");
    EXPECT_EQ(optional_field_close_to("waitingList"), "waitList");
    EXPECT_EQ(optional_field_close_to("paymentWithin"), "payWithin");
    EXPECT_EQ(optional_field_close_to("state"), "status");
}

TEST(Names, WhatHmdpAndOtherShopsCallTheirOwnFieldsIsNoSlip) {
    for (const auto* typed : {"id",
                              "ID",
                              "createTime",
                              "updateTime",
                              "Name",
                              "Vendor",
                              "Tags",
                              "Weight (kg)",
                              "Width",
                              "Quality",
                              "SEO Title",
                              "Tax status",
                              "Tax rules id",
                              "Grouped products",
                              "Option1 Value",
                              "List price",
                              "Google Shopping / Age Group",
                              "Variant Requires Shipping",
                              "Sub category",
                              "备注",
                              "42",
                              ""})
        EXPECT_EQ(optional_field_close_to(typed), "") << typed;
}

}  // namespace
}  // namespace seckill

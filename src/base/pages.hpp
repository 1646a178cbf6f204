#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace seckill {

/// Cuts a list into parts of at most `size` items, which refer to that list.
auto pages_of(auto& list, std::size_t size) {
    std::span rest{list};
    std::vector<decltype(rest)> pages;
    for (; !rest.empty(); rest = rest.subspan(pages.back().size()))
        pages.push_back(rest.first(std::min(size, rest.size())));
    return pages;
}

}  // namespace seckill

#pragma once

#include <boost/json/object.hpp>

#include "base/phrase.hpp"

namespace seckill::api {

/// The schema `Words`: what the console shows, in each of its languages.
inline boost::json::object words_json(const Phrase& said) {
    return {{"en", said.english}, {"zh", said.chinese}};
}

}  // namespace seckill::api

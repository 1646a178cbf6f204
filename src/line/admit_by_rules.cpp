#include "line/admit_by_rules.hpp"

#include "line_lua.hpp"

namespace seckill::line {

const redis::Script& admit_by_rules_script() {
    static const redis::Script script{lua::admit_by_rules_lua};
    return script;
}

}  // namespace seckill::line

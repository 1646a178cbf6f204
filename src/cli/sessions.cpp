#include <memory>

#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/output.hpp"
#include "journal/installation.hpp"
#include "login/test_logins.hpp"

namespace seckill::cli {

void add_sessions(Command root) {
    auto command = root.add("sessions", "Make one-hour test logins, and print one token a line");
    const auto count = std::make_shared<std::int64_t>(1);
    command.option("--count", *count, "How many (default: 1)");
    command.runs([command, count] {
        const login::TestLogins logins{*count, login::TestLogins::Purpose::testing};
        Stores stores{store_options(command.settings())};
        refuse_foreign_stores(stores);
        std::int64_t printed = 0;
        logins.create(stores, [&](std::int64_t done) {
            std::string lines;
            for (; printed < done; ++printed) lines += logins.token(printed) + "\n";
            print_exactly(lines);
        });
        return 0;
    });
}

}  // namespace seckill::cli

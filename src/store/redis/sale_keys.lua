-- Names the keys for the scripts that take a sale's keys in the order of `Key` in keys.hpp.
local sale, stock_key, holders, order_ids, outbox, claims, forfeited, campaign_key, entries, line, line_by_size =
    unpack(KEYS, 1, 11)

-- A campaign's record has this field while it is complete. Its value is the history in which the record was made.
local COMPLETE = '#'
-- A score of `line_by_size` is the entry's quantity times this, plus its score in `line`.
local SIZE = 2 ^ 40

-- Some releases of Redis would write a round number as 1e+8.
local function digits(number) return string.format('%d', number) end

-- Returns the stock, unless it is missing or no plain integer, which DECRBY would refuse half way through a script.
local function read_stock()
    local text = redis.pcall('GET', stock_key)
    return type(text) == 'string' and #text <= 11 and (text == '0' or text:find('^-?[1-9]%d*$')) and tonumber(text)
end

-- Decides a batch of like requests to one sale, in order: to buy, to enter its line, to look at an entry, or to leave.
-- A batch that only refuses writes nothing. Like admit.lua, it has no shebang.
-- KEYS all of the sale's
-- ARGV those of selling.lua, the action, the group that the caller checked, the longest line, the buyers..., and
--      then each one's wish: "quantity 1-if-in-the-group fresh-ticket subject"
-- Returns {one letter a buyer, stock left, one more word for each letter that has one...}
local KNOWS_RULES, CHECKED_GROUP = true, ARGV[7]
-- include purchase/selling.lua
-- include purchase/entries.lua
local action, longest_line = ARGV[6], tonumber(ARGV[8])
local WON, DUPLICATE, SOLD_OUT, BUSY, OVER_LIMIT, NOT_ENOUGH, CAMPAIGN_LIMIT = 'W', 'D', 'S', 'B', 'O', 'T', 'C'
local NOT_ELIGIBLE, FORFEITED, DRAW_PENDING, NO_LINE, NO_ENTRY, LINE_FULL = 'G', 'F', 'R', 'X', 'Z', 'M'
local ENTERED, ENTERED_AND_WON = 'Q', 'V'

local count = (#ARGV - 8) / 2
local buyers, wishes = {unpack(ARGV, 9, 8 + count)}, {}

-- Most buyers wish for the same, which is then read once.
local function read_wish(words)
    local quantity, eligible, ticket, subject = words:match('^(%d+) (%d) (%d+) (%w+)$')
    wishes[words] = {quantity = tonumber(quantity), eligible = eligible == '1', ticket = ticket, subject = subject,
                     details = details_of(quantity, ticket, subject)}
    return wishes[words]
end

-- One command a key tells what is known of all the buyers.
local function ask(wanted, command, key) return wanted and redis.call(command, key, unpack(buyers)) or {} end
local wants_units = action == 'buy' or action == 'enter'
local held = ask(wants_units, 'SMISMEMBER', holders)
local has_forfeited = ask(wants_units and bars_buyers, 'SMISMEMBER', forfeited)
local held_in_campaign = ask(wants_units and in_campaign, 'HMGET', campaign_key)
local entry_words = ask((tonumber(entry_count) or 0) > 0, 'HMGET', entries)

local reserved = wants_units and ruled and line_can_take(stock)
local by_size = max_quantity > 1 or (tonumber(sized) or 0) > 0 or before_draw
local entry_of, joining, joining_by_size = {}, {}, {}

-- The entry with its rank, and then its place.
local function show(entry)
    if entry.state ~= WAITING or (before_draw and not has_ended) then return entry.words .. ' 0' end
    local shown = read_entry(entry.words)
    local turn = tonumber(redis.call('ZSCORE', line, entry.buyer))
    if turn and turn < LATE then shown.rank = digits(turn) end
    if has_ended then shown.state = LOST end
    return pack_entry(shown) .. ' ' .. digits(has_ended and 0 or entry.place or redis.call('ZRANK', line, entry.buyer) + 1)
end

-- Why the buyer may neither buy nor enter. The first reason wins.
local function refusal(i, buyer, wish)
    if order_of[buyer] or held[i] == 1 then return DUPLICATE, order_of[buyer] or redis.call('HGET', order_ids, buyer) end
    if closed == DELISTED then return closed end
    if held_in_campaign[i] and held_in_campaign[i]:match('^%d+') ~= sale_id then return CAMPAIGN_LIMIT, held_in_campaign[i] end
    if closed then return closed end
    if not wish.eligible then return NOT_ELIGIBLE end
    if has_forfeited[i] == 1 then return FORFEITED end
    if wish.quantity > max_quantity then return OVER_LIMIT, max_quantity end
end

local function win(buyer, quantity, details)
    local order_id = grant(buyer, quantity, details)
    if order_id then hold_in_campaign(buyer, order_id) end
    return order_id
end

local actions = {}

function actions.buy(i, entry, buyer, wish)
    local letter, word = refusal(i, buyer, wish)
    if letter then return letter, word end
    if before_draw then return DRAW_PENDING end
    if reserved or stock <= 0 then return SOLD_OUT end
    if stock < wish.quantity then return NOT_ENOUGH, stock end
    -- A buyer who waits for more than there is may settle for less. That uses the entry up.
    local was_waiting = entry and entry.state == WAITING
    local details = was_waiting and details_of(wish.quantity, entry.ticket, wish.subject) or wish.details
    if not win(buyer, wish.quantity, details) then return BUSY end
    if was_waiting then end_entry(entry, WON_ENTRY, order_of[buyer]) end
    return WON
end

function actions.enter(i, entry, buyer, wish)
    local holds = entry and entry.state == WON_ENTRY and entry.order == (order_of[buyer] or redis.call('HGET', order_ids, buyer))
    if entry and (entry.state == WAITING or holds) then return ENTERED, show(entry) end
    local letter, word = refusal(i, buyer, wish)
    if letter then return letter, word end
    if not ruled or wait_list ~= '1' then return NO_LINE end
    if waiting >= longest_line then return LINE_FULL end
    local quantity = wish.quantity
    local wins_at_once = not before_draw and not reserved and stock >= quantity
    if not outbox_has_room() or (wins_at_once and not win(buyer, quantity, wish.details)) then return BUSY end

    local position = line_changes + 1 + (takes_draw_entries and 0 or LATE)
    entry = {state = WAITING, buyer = buyer, ticket = wish.ticket, quantity = quantity, position = digits(position),
             rank = '0', order = '0', subject = wish.subject}
    entry_of[buyer] = entry
    save_entry(entry, true)
    if wins_at_once then
        entry.state, entry.order = WON_ENTRY, order_of[buyer]
        save_entry(entry, false)
        return ENTERED_AND_WON, show(entry)
    end
    waiting = waiting + 1
    hold_in_campaign(buyer, '0')
    -- The entries of a draw join the line when they have their ranks.
    if not takes_draw_entries then
        joining[#joining + 1], joining[#joining + 2] = entry.position, buyer
        entry.place = (tonumber(in_line) or 0) + #joining / 2
        if by_size then joining_by_size[#joining - 1], joining_by_size[#joining] = digits(quantity * SIZE + position), buyer end
    end
    return ENTERED, show(entry)
end

-- A hidden sale answers as one that does not exist: see hidden_sales.hpp.
local without_entry = closed == DELISTED and holder_count + line_changes == 0 and DELISTED or NO_ENTRY

function actions.look(_, entry)
    if not entry then return without_entry end
    return ENTERED, show(entry)
end

function actions.leave(_, entry)
    if not entry then return without_entry end
    if entry.state == WAITING and not has_ended then
        if not outbox_has_room() then return BUSY end
        end_entry(entry, takes_draw_entries and LEFT_BEFORE_DRAW or LEFT)
    end
    return ENTERED, show(entry)
end

local act, letters, words = actions[action], {}, {}
for i = 1, count do
    local buyer, wish = buyers[i], wishes[ARGV[8 + count + i]] or read_wish(ARGV[8 + count + i])
    if entry_words[i] and not entry_of[buyer] then entry_of[buyer] = read_entry(entry_words[i]) end
    local entry, letter, word = entry_of[buyer], nil, nil
    if is_hidden_from(buyer) then
        letter = DELISTED
    elseif entry and entry.subject ~= wish.subject then
        letter = wants_units and BUSY or NO_ENTRY  -- Another subject has the same hash.
    else
        letter, word = act(i, entry, buyer, wish)
        if letter == DUPLICATE and is_a_namesakes(word, buyer, wish.subject) then letter, word = BUSY, nil end
    end
    letters[i] = letter
    if word ~= nil then words[#words + 1] = word end
end

record_all(joining, joining_by_size)
return {table.concat(letters), stock, unpack(words)}

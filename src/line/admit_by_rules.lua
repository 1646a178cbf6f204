-- Decides a batch of like requests to one sale, in order: to buy, to enter its line, to look at an entry, or to leave.
-- Buying under rules is here too, because a purchase must give way to the line, and may use up the buyer's entry.
-- A batch that only refuses writes nothing. Like purchase/admit.lua, it has no shebang.
-- KEYS all of the sale's
-- ARGV those of `open_sale`, the ids of all requests, the action, the group that the caller checked, the longest line,
--      the buyers..., and then each one's wish: "quantity 1-if-in-the-group ticket subject". The ticket is a fresh one to
--      enter, and to leave that of the entry, or 0 for any.
-- Returns {one letter a buyer, stock left, the generation, one more word for each letter that has one..., the number of
--          the line's last change}
-- include line/entries.lua
local requests, action, checked_group, longest_line = ARGV[7], ARGV[8], ARGV[9], tonumber(ARGV[10])
local FIRST_BUYER = 11
local count = (#ARGV - FIRST_BUYER + 1) / 2
local buyers, first_wish = {unpack(ARGV, FIRST_BUYER, FIRST_BUYER + count - 1)}, FIRST_BUYER + count

local selling, reply = open_sale(ARGV, true)
if not selling then return reply end
local rules = read_rules(selling)
if not rules then return {} end
local caller_is_out_of_date = selling.has_rules and checked_group ~= rules.required_group
if caller_is_out_of_date then return tell_rules(selling.campaign) end
local lineup = open_line(selling)
local closed, has_ended, order_of = selling.closed, selling.has_ended, selling.order_of

-- Most buyers wish for the same, which is then read once.
local wishes = {}
local function read_wish(words)
    local quantity, eligible, ticket, subject = words:match('^(%d+) (%d) (%d+) (%w+)$')
    wishes[words] = {quantity = tonumber(quantity), eligible = eligible == '1', ticket = ticket, subject = subject,
                     details = pack_details(quantity, selling.price, ticket, subject)}
    return wishes[words]
end

-- One command a key tells what is known of all the buyers.
local function ask(wanted, command, key) return wanted and redis.call(command, key, unpack(buyers)) or {} end
local wants_units = action == 'buy' or action == 'enter'
local is_holder = ask(wants_units, 'SMISMEMBER', holders)
local has_forfeited = ask(wants_units and rules.bars_buyers, 'SMISMEMBER', forfeited)
local in_campaign = ask(wants_units and rules.in_campaign, 'HMGET', campaign_key)
local entry_words = ask(lineup.has_entries, 'HMGET', entries)

-- What the campaign has no room for stays the same during this call, since each win lowers both the stock and the room.
local hall = rules.hall
local kept_back = hall and math.max(selling.stock - room_after_other_lines(hall), 0) or 0
local stock_is_for_the_line = wants_units and selling.has_rules and
    line_can_take(hall and math.min(selling.stock, hall.room) or selling.stock)
local orders_by_size = rules.max_quantity > 1 or lineup.has_sized_entries or lineup.before_draw
local entry_of = {}

-- Returns the entry with its rank, and then its place in the line, which is 0 if it has none.
local function show(entry)
    if entry.state ~= WAITING or (lineup.before_draw and not has_ended) then return entry.words .. ' 0' end
    local shown = read_entry(entry.words)
    shown.rank = rank_of(entry)
    if has_ended then shown.state = LOST end
    return pack_entry(shown) .. ' ' .. digits(has_ended and 0 or entry.place or redis.call('ZRANK', line, entry.buyer) + 1)
end

local function live_order_of(buyer) return order_of[buyer] or redis.call('HGET', order_ids, buyer) end

-- Returns why the buyer may neither buy nor enter. The first reason wins.
local function refusal(i, buyer, wish)
    if order_of[buyer] or is_holder[i] == 1 then return DUPLICATE, live_order_of(buyer) end
    if closed == NO_SUCH_SALE then return closed end
    local record, held, other_order = in_campaign[i], 0, nil
    if record then held, other_order = held_elsewhere(rules, record) end
    if other_order and not rules.max_units then return CAMPAIGN_LIMIT, other_order end
    if closed then return closed end
    if not (wish.eligible or rules.is_open_to_all) then return NOT_ELIGIBLE end
    if has_forfeited[i] == 1 or (record and has_forfeited_elsewhere(rules, record)) then return FORFEITED end
    if wish.quantity > rules.max_quantity then return OVER_LIMIT, rules.max_quantity end
    if rules.max_units and held + wish.quantity > rules.max_units then
        return CAMPAIGN_LIMIT, 'left ' .. digits(math.max(rules.max_units - held, 0))
    end
end

local actions = {}

function actions.buy(i, entry, buyer, wish)
    local letter, word = refusal(i, buyer, wish)
    if letter then return letter, word end
    if lineup.before_draw then return DRAW_PENDING end
    if stock_is_for_the_line or selling.stock <= kept_back then return SOLD_OUT end
    if selling.stock - kept_back < wish.quantity then return NOT_ENOUGH, selling.stock - kept_back end
    -- A buyer who waits for more than there is may buy less instead. That uses the entry up.
    local was_waiting = entry and entry.state == WAITING
    local details = was_waiting and pack_details(wish.quantity, selling.price, entry.ticket, wish.subject) or wish.details
    local order_id = grant_by_rules(selling, rules, buyer, in_campaign[i], wish.quantity, details)
    if not order_id then return BUSY end
    if was_waiting then end_entry(lineup, entry, HAS_WON, order_id) end
    return WON
end

function actions.enter(i, entry, buyer, wish)
    local has_live_order = entry and entry.state == HAS_WON and entry.order == live_order_of(buyer)
    if entry and (entry.state == WAITING or has_live_order) then return ENTERED, show(entry) end
    local letter, word = refusal(i, buyer, wish)
    if letter then return letter, word end
    if not lineup.exists then return NO_LINE end
    if lineup.waiting >= longest_line then return LINE_FULL end
    if not outbox_has_room(selling) then return BUSY end
    local quantity = wish.quantity
    local wins_at_once = not lineup.before_draw and not stock_is_for_the_line and selling.stock - kept_back >= quantity
    if wins_at_once and not grant_by_rules(selling, rules, buyer, in_campaign[i], quantity, wish.details) then return BUSY end

    local position = lineup.changes + 1 + (lineup.takes_draw_entries and 0 or FIRST_LATE_POSITION)
    entry = {state = WAITING, buyer = buyer, ticket = wish.ticket, quantity = quantity, position = digits(position),
             time = rules.in_campaign and digits(selling.now), rank = '0', order = NO_ORDER, subject = wish.subject}
    entry_of[buyer] = entry
    save_entry(lineup, entry)
    if wins_at_once then
        entry.state, entry.order = HAS_WON, order_of[buyer]
        save_entry(lineup, entry)
        return ENTERED_AND_WON, show(entry)
    end
    lineup.waiting = lineup.waiting + 1
    join_campaign(rules, buyer, in_campaign[i], NO_ORDER, quantity)
    -- The entries of a draw join the line when they have their ranks.
    if not lineup.takes_draw_entries then
        append_pair(lineup.joining, entry.position, buyer)
        entry.place = lineup.in_line + #lineup.joining / 2
        if orders_by_size then append_pair(lineup.joining_by_size, digits(quantity * SIZE + position), buyer) end
    end
    return ENTERED, show(entry)
end

-- A hidden sale answers as one that does not exist; see purchase/hidden_sales.hpp.
local sale_is_hidden = closed == NO_SUCH_SALE and selling.holder_count + lineup.changes == 0
local without_entry = sale_is_hidden and NO_SUCH_SALE or NO_ENTRY

function actions.look(_, entry)
    if not entry then return without_entry end
    return ENTERED, show(entry)
end

function actions.leave(_, entry, _, wish)
    if not entry or (wish.ticket ~= NO_TICKET and wish.ticket ~= entry.ticket) then return without_entry end
    if entry.state == WAITING and not has_ended then
        if not outbox_has_room(selling) then return BUSY end
        end_entry(lineup, entry, lineup.takes_draw_entries and LEFT_BEFORE_DRAW or LEFT)
    end
    return ENTERED, show(entry)
end

local act, letters, words = actions[action], {}, {}
for i = 1, count do
    local buyer, wish_words = buyers[i], ARGV[first_wish + i - 1]
    local wish = wishes[wish_words] or read_wish(wish_words)
    if entry_words[i] and not entry_of[buyer] then entry_of[buyer] = read_entry(entry_words[i]) end
    local entry, letter, word = entry_of[buyer], nil, nil
    if is_hidden_from(selling, buyer) then
        letter = NO_SUCH_SALE
    elseif entry and entry.subject ~= wish.subject then
        letter = wants_units and BUSY or NO_ENTRY  -- Another subject has the same hash.
    else
        letter, word = act(i, entry, buyer, wish)
        if letter == DUPLICATE and order_belongs_to_other_subject(selling, word, buyer, wish.subject) then
            letter, word = BUSY, nil
        end
    end
    letters[i] = letter
    if word ~= nil then words[#words + 1] = word end
end

keep_requests_of_winners(selling, letters, requests)
record_all(selling, rules, lineup)
words[#words + 1] = lineup.changes
return {table.concat(letters), selling.stock - kept_back, selling.generation, unpack(words)}

-- The scripts that sell answer with one letter for each buyer. This is the only table of those letters, which both the
-- scripts and letters.cpp read. A name here is that of an `Outcome` in model/verdict.hpp.
local WON = 'W'
local NO_SUCH_SALE = 'L'
local DUPLICATE = 'D'
local PAUSED = 'P'
local NOT_STARTED = 'N'
local ENDED = 'E'
local SOLD_OUT = 'S'
local BUSY = 'B'
local OVER_LIMIT = 'O'
local NOT_ENOUGH = 'T'
local CAMPAIGN_LIMIT = 'C'
local NOT_ELIGIBLE = 'G'
local FORFEITED = 'F'
local DRAW_PENDING = 'R'
local NO_LINE = 'X'
local NO_ENTRY = 'Z'
local LINE_FULL = 'M'
local ENTERED = 'Q'

-- The outcome is `entered`, and the entry has used one of the fresh order ids.
local ENTERED_AND_WON = 'V'
-- The script decided nothing for this buyer, whose session the caller must read itself.
local SESSION_UNREAD = 'U'
-- This one stands alone. The script decided nothing, and the sale's campaign and required group follow.
local RULES_DIFFER = '!'

#!lua flags=no-writes
-- Compares the campaign's record of some buyers with one sale's own keys, in one step.
-- KEYS all of the sale's   ARGV the sale's id, buyers...   Returns each buyer whose record is wrong, and the right record
-- include store/redis/campaign.lua

return corrected_records(ARGV[1], {unpack(ARGV, 2)})

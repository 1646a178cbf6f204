-- name: any_told_entry
SELECT ticket FROM seckill_told_entry WHERE voucher_id = ? LIMIT 1;

-- name: told_entries
SELECT ticket, ended FROM seckill_told_entry WHERE voucher_id = ? AND ticket IN (?);

-- name: note_told_entries
INSERT INTO seckill_told_entry (voucher_id, ticket, ended) VALUES ? ON DUPLICATE KEY UPDATE ended = TRUE;

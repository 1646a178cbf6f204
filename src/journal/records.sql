-- name: entries_between
SELECT identity, number, token, step, last_sequence, line_sequence, last_sale, entry FROM zz_seckill_change
WHERE number > ? AND number <= ? AND entry IS NOT NULL ORDER BY number LIMIT ?;

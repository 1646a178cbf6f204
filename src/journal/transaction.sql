-- name: remove_rows
DELETE FROM ? WHERE ? IN (?);

-- name: step_of_ids
SELECT @@auto_increment_increment;

-- name: count_change
-- The row stays locked until the commit, so changes and events are numbered in the order of the commits.
UPDATE seckill_0_position
SET change_number = change_number + 1, step = step + ?, last_sequence = last_sequence + ?,
    line_sequence = line_sequence + ?, last_sale = GREATEST(last_sale, ?)
WHERE id = 1;

-- name: insert_change
INSERT INTO zz_seckill_change (identity, token, entry, number, step, last_sequence, line_sequence, last_sale)
SELECT ?, ?, ?, change_number, step, last_sequence, line_sequence, last_sale FROM seckill_0_position;

-- name: latest_changes
SELECT identity, number, token, step, last_sequence, line_sequence, last_sale FROM zz_seckill_change
ORDER BY number DESC LIMIT ?;

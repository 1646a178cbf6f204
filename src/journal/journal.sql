-- name: compare_marks
SELECT c.identity, c.number, c.token, f.step, f.last_sequence, f.line_sequence, f.last_sale,
       c.number <> f.change_number, (SELECT MIN(state) FROM seckill_loss WHERE state < 2),
       i.identity, i.pairing, i.time_zone, ?, ?
FROM seckill_feed f, seckill_installation i, zz_seckill_change c
WHERE c.number = (SELECT MAX(number) FROM zz_seckill_change);

-- name: lacks_change
-- The arguments are a mark's database, number, token and sequence. An older release moves only the sequence.
c.identity = ?1 AND (?4 > f.last_sequence OR
    ((?2 > c.number OR EXISTS (SELECT 1 FROM zz_seckill_change WHERE number = ?2 AND token NOT IN (0, ?3)))
     AND NOT EXISTS (SELECT 1 FROM seckill_loss WHERE lost_number >= ?2)));

-- name: lock_feed
SELECT id FROM seckill_feed WHERE id = 1 FOR UPDATE;

-- name: count_change
-- The row stays locked until the commit, so changes and events are numbered in the order of the commits.
UPDATE seckill_feed
SET change_number = change_number + 1, step = step + ?, last_sequence = last_sequence + ?,
    line_sequence = line_sequence + ?, last_sale = GREATEST(last_sale, ?)
WHERE id = 1;

-- name: insert_change
INSERT INTO zz_seckill_change (identity, token, entry, number, step, last_sequence, line_sequence, last_sale)
SELECT ?, ?, ?, change_number, step, last_sequence, line_sequence, last_sale FROM seckill_feed;

-- name: latest_change
SELECT identity, number, token, step, last_sequence, line_sequence, last_sale FROM zz_seckill_change
ORDER BY number DESC LIMIT 1;

-- name: insert_loss
INSERT INTO seckill_loss (kept_number, kept_step, kept_sequence, kept_sale, kept_time)
SELECT f.change_number, f.step, f.last_sequence, (SELECT COALESCE(MAX(id), 0) FROM tb_voucher), c.create_time
FROM seckill_feed f JOIN zz_seckill_change c ON c.number = f.change_number;

-- name: widen_loss
UPDATE seckill_loss
SET lost_number = GREATEST(lost_number, ?), lost_step = GREATEST(lost_step, ?), lost_sale = GREATEST(lost_sale, ?),
    lost_sequence = GREATEST(lost_sequence, ?)
WHERE state = 0;

-- name: skip_lost_numbers
UPDATE seckill_feed
SET change_number = GREATEST(change_number, ?) + 1, step = GREATEST(step, ?), last_sequence = GREATEST(last_sequence, ?),
    line_sequence = GREATEST(line_sequence, ?), last_sale = GREATEST(last_sale, ?);

-- name: delete_changes_from_feed
DELETE FROM zz_seckill_change WHERE number >= (SELECT change_number FROM seckill_feed);

-- name: journalled_changes
SELECT number FROM zz_seckill_change WHERE number > ? AND number <= ? AND entry IS NOT NULL ORDER BY number LIMIT 1000;

-- name: select_changes
SELECT identity, number, token, step, last_sequence, line_sequence, last_sale, entry FROM zz_seckill_change
WHERE number IN (?) ORDER BY number;

-- name: last_old_change
-- Ten minutes are kept, to refill the journal of a Redis that was wiped.
SELECT MAX(number) FROM (SELECT number, create_time FROM zz_seckill_change WHERE number < ? ORDER BY number LIMIT 1000) c
WHERE create_time < NOW() - INTERVAL 10 MINUTE;

-- name: delete_changes
DELETE FROM zz_seckill_change WHERE number <= ?;

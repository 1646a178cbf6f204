-- name: prove
-- The arguments are the numbers of two changes. Each subquery adds to every transaction's cost.
SELECT c.identity, c.number, c.token, c.step, c.last_sequence, c.line_sequence, c.last_sale,
       c.identity, p.change_number, 0, p.step, p.last_sequence, p.line_sequence, p.last_sale,
       (SELECT MIN(state) FROM seckill_loss WHERE state < 2), (SELECT MAX(lost_number) FROM seckill_loss),
       (SELECT MAX(version) FROM seckill_schema), i.identity, i.pairing, i.time_zone, i.currency, i.currency_digits,
       (SELECT token FROM zz_seckill_change WHERE number = ?), (SELECT token FROM zz_seckill_change WHERE number = ?)
FROM seckill_0_position p, seckill_installation i, zz_seckill_change c
WHERE c.number = (SELECT MAX(number) FROM zz_seckill_change);

-- name: trace_of_change
-- The arguments are its number, and the number and token of a later change. There is no row if MySQL lacks the later.
SELECT (SELECT token FROM zz_seckill_change WHERE number = ?), (SELECT MAX(lost_number) FROM seckill_loss)
FROM zz_seckill_change WHERE number = ? AND token = ?;

-- name: lock_position
SELECT id FROM seckill_0_position WHERE id = 1 FOR UPDATE;

-- name: insert_loss
-- The journal keeps losses too, so an id must not be that of a loss which MySQL has lost. ?1 is the lost number.
INSERT INTO seckill_loss (id, kept_number, kept_step, kept_sequence, kept_sale, kept_time)
SELECT GREATEST(?1, number, (SELECT COALESCE(MAX(e.id), 0) FROM seckill_loss e)) + 1, number, step, last_sequence,
       (SELECT COALESCE(MAX(id), 0) FROM tb_voucher), create_time
FROM zz_seckill_change WHERE NOT EXISTS (SELECT 1 FROM seckill_loss r WHERE r.state = 0) ORDER BY number DESC LIMIT 1;

-- name: widen_loss
UPDATE seckill_loss
SET lost_number = GREATEST(lost_number, ?), lost_step = GREATEST(lost_step, ?), lost_sequence = GREATEST(lost_sequence, ?),
    lost_line_sequence = GREATEST(lost_line_sequence, ?), lost_sale = GREATEST(lost_sale, ?)
WHERE state = 0;

-- name: insert_remembered_change
INSERT INTO seckill_remembered_change (number, token, entry) VALUES (?, ?, ?) ON DUPLICATE KEY UPDATE number = number;

-- name: delete_changes_from_position
DELETE FROM zz_seckill_change WHERE number >= (SELECT change_number FROM seckill_0_position);

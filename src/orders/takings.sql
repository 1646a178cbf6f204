-- name: add_takings
INSERT INTO seckill_takings (voucher_id, span, begins, paid_units, paid_value, refunded_units, refunded_value) VALUES ?
ON DUPLICATE KEY UPDATE paid_units = paid_units + VALUES(paid_units), paid_value = paid_value + VALUES(paid_value),
    refunded_units = refunded_units + VALUES(refunded_units), refunded_value = refunded_value + VALUES(refunded_value);

-- name: select_takings
-- The arguments are what to group by, which sales, and which of their sums.
SELECT ?1, SUM(paid_units), LEAST(SUM(paid_value), 9223372036854775807),
       SUM(refunded_units), LEAST(SUM(refunded_value), 9223372036854775807)
FROM seckill_takings t LEFT JOIN seckill_sale x ON x.voucher_id = t.voucher_id WHERE ?2 AND (?3) GROUP BY ?1;

-- name: sales_of_takings
(t.voucher_id = ?1 OR (?1 IS NULL AND (x.drill OR x.demo) IS NOT TRUE)) AND (?2 IS NULL OR x.campaign = ?2);

-- name: sums_of_period
-- Seconds from ?1, whole quarters of an hour from ?2, and seconds again from ?3 until ?4.
(t.span = 900 AND t.begins >= ?2 AND t.begins < ?3)
OR (t.span = 1 AND ((t.begins >= ?1 AND t.begins < ?2) OR (t.begins >= ?3 AND t.begins < ?4)));

-- name: sums_of_sale
SELECT span, begins, paid_units, LEAST(paid_value, 9223372036854775807), refunded_units, LEAST(refunded_value, 9223372036854775807)
FROM seckill_takings WHERE voucher_id = ?;

-- name: takings_recounts
SELECT takings_recounts FROM seckill_sale WHERE voucher_id = ?;

-- name: count_recount
UPDATE seckill_sale SET takings_recounts = takings_recounts + 1 WHERE voucher_id = ? AND takings_recounts = ?;

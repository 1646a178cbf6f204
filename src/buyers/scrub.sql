-- name: take_turn_to_scrub
-- No Idempotency-Key can be this one, because a header has no line break.
INSERT INTO seckill_request (request_key, fingerprint) VALUES (CONCAT(X'0A', 'scrub'), '')
ON DUPLICATE KEY UPDATE create_time = CURRENT_TIMESTAMP;

-- name: texts_that_mention
-- ?1 is the table, ?2 its key and ?3 the column. Every text has the empty one.
SELECT ?2, IF(LOCATE(CAST(?4 AS BINARY), ?3), ?3, NULL) FROM ?1 WHERE ?5 AND ?2 > ?6 ORDER BY ?2 LIMIT 1000;

-- name: replace_text
UPDATE ? SET ? = ? WHERE ? = ?;

-- name: orders_to_rename
SELECT o.id, o.later_changes FROM seckill_erased e STRAIGHT_JOIN tb_voucher_order o ON o.id = e.reference WHERE o.user_id <> e.alias AND ?;

-- name: rename_order
UPDATE tb_voucher_order SET user_id = ?, subject = NULL, later_changes = ?, buy_request = NULL, pay_request = NULL,
    cancel_request = NULL, update_time = update_time
WHERE id = ?;

-- name: forget_twice_rejected
-- After a recovery such a row may be there twice, under the alias and under the buyer's id.
DELETE r FROM seckill_erased e STRAIGHT_JOIN seckill_rejected_order r ON r.id = e.reference AND r.voucher_id = e.voucher_id
JOIN seckill_rejected_order renamed ON renamed.id = r.id AND renamed.voucher_id = r.voucher_id AND renamed.user_id = e.alias
WHERE r.user_id <> e.alias AND ?1;

-- name: rename_rejected_orders
UPDATE IGNORE seckill_erased e STRAIGHT_JOIN seckill_rejected_order r ON r.id = e.reference AND r.voucher_id = e.voucher_id
SET r.user_id = e.alias, r.subject = NULL WHERE r.user_id <> e.alias AND ?1;

-- name: rename_bans
-- Nobody is erased while banned.
UPDATE seckill_erased e STRAIGHT_JOIN seckill_ban b ON b.id = e.reference
SET b.user_id = e.alias, b.subject = NULL, b.reason = NULL, b.lifted = TRUE, b.in_lines = FALSE WHERE b.user_id <> e.alias AND ?;

-- name: forget_set_aside_copies
-- These orders have been stored since.
DELETE a FROM seckill_erased e STRAIGHT_JOIN seckill_set_aside_order a ON a.voucher_id = e.voucher_id AND a.id = e.reference WHERE ?;

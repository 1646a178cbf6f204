-- name: insert_actions
INSERT INTO seckill_action (voucher_id, action, actor, changes) VALUES ?;

-- name: select_actions
SELECT id, voucher_id, action, actor, changes, create_time FROM seckill_action
WHERE (?1 IS NULL OR voucher_id = ?1) AND (?2 IS NULL OR id < ?2) ORDER BY id DESC LIMIT ?3;

-- name: recent_edit_of_end
SELECT id FROM seckill_action
WHERE voucher_id = ? AND action = 'edit' AND create_time > NOW(3) - INTERVAL ? SECOND
  AND LOCATE('"endTime":{', changes) > 0 LIMIT 1;

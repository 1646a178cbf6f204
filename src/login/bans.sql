-- name: select_ban
SELECT reason, actor, create_time FROM seckill_ban WHERE user_id = ? AND NOT lifted LIMIT 1;

-- name: any_ban_of
SELECT id FROM seckill_ban WHERE user_id = ? LIMIT 1;

-- name: banned_buyers
SELECT DISTINCT user_id FROM seckill_ban WHERE NOT lifted ORDER BY user_id;

-- name: banned_buyers_in_lines
SELECT user_id FROM seckill_ban FORCE INDEX (by_in_lines) WHERE in_lines = TRUE ORDER BY user_id;

-- name: ban_edition
SELECT edition FROM seckill_ban_list ?;

-- name: set_ban_edition
UPDATE seckill_ban_list SET edition = ?;

-- name: write_ban
INSERT INTO seckill_ban (id, user_id, subject, reason, actor, create_time, in_lines) VALUES (?1, ?2, NULLIF(?3, ''), ?4, ?5, NOW(3), TRUE)
ON DUPLICATE KEY UPDATE subject = COALESCE(NULLIF(?3, ''), subject), reason = ?4, actor = ?5, create_time = NOW(3), lifted = FALSE,
    in_lines = TRUE, doubts = doubts + 1;

-- name: set_ban_reason
UPDATE seckill_ban SET reason = ? WHERE user_id = ? AND NOT lifted;

-- name: lift_ban
-- The row stays, so that an erasure can find it in the journal and in old dumps.
UPDATE seckill_ban SET lifted = TRUE, in_lines = FALSE, reason = NULL, actor = ? WHERE user_id = ? AND NOT lifted;

-- name: doubt_that_bans_left_lines
UPDATE seckill_ban SET in_lines = TRUE, doubts = doubts + 1 WHERE NOT lifted AND ?;

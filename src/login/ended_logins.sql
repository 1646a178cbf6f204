-- name: insert_ended_login
INSERT INTO seckill_ended_login (token, ended, keep_until) VALUES (?1, NOW(3), NOW(3) + INTERVAL ?2 SECOND)
ON DUPLICATE KEY UPDATE ended = NOW(3);

-- name: ended_logins_after
SELECT token FROM seckill_ended_login WHERE token > ? ORDER BY token LIMIT 5000;

-- name: lately_ended_logins
SELECT token FROM seckill_ended_login WHERE ended > NOW(3) - INTERVAL 20 SECOND ORDER BY ended DESC LIMIT 5000;

-- name: forget_expired_logins
DELETE FROM seckill_ended_login WHERE keep_until < NOW(3) ORDER BY keep_until LIMIT 5000;

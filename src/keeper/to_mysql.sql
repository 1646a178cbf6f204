-- name: hold_latest_loss
UPDATE seckill_loss SET state = 1, missing = GREATEST(missing, 1) WHERE state > 0 ORDER BY id DESC LIMIT 1;

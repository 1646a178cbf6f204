-- `line_changes` is from now on the last change of the line before any that is missing. `line_changes_ahead` has
-- pairs of a first and a last change that have overtaken one. `former_history` is the replication id of a Redis that
-- another has taken the sale over from.
ALTER TABLE seckill_sale
    ADD COLUMN line_changes_ahead VARCHAR(2000) CHARACTER SET ascii NOT NULL DEFAULT '',
    ADD COLUMN former_history VARCHAR(40) CHARACTER SET ascii NOT NULL DEFAULT '';

-- Logins that were ended, for as long as a Redis that goes back could have them again.
CREATE TABLE IF NOT EXISTS seckill_ended_login (
    token VARBINARY(1024) NOT NULL PRIMARY KEY,
    ended DATETIME(3) NOT NULL,
    keep_until DATETIME(3) NOT NULL,
    INDEX by_end (ended),
    INDEX by_expiry (keep_until)
) ENGINE = InnoDB;

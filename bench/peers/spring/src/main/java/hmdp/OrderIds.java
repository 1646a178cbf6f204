package hmdp;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.stereotype.Component;

/** Seconds since 2022 in the high half of an id, a daily counter in the low half. */
@Component
class OrderIds {
    private static final long EPOCH = 1640995200;
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("yyyy:MM:dd");

    private final StringRedisTemplate redis;

    OrderIds(StringRedisTemplate redis) {
        this.redis = redis;
    }

    long next() {
        LocalDateTime now = LocalDateTime.now();
        long seconds = now.toEpochSecond(ZoneOffset.UTC) - EPOCH; // hmdp reads its wall clock as UTC.
        return seconds << 32 | redis.opsForValue().increment("inc:order:" + now.format(DAY));
    }
}

package hmdp;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.util.concurrent.RateLimiter;
import java.time.Duration;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RestController;

/** The purchase: a permit, one script call, an id, one message. */
@RestController
class Purchases {
    private static final RedisScript<Long> ADMIT = RedisScript.of(new ClassPathResource("seckill.lua"), Long.class);
    private static final long SOLD_OUT = 1;
    private static final long DUPLICATE = 2;
    private static final Duration PERMIT_WAIT = Duration.ofSeconds(1);

    private final StringRedisTemplate redis;
    private final OrderIds ids;
    private final OrderQueue queue;
    private final RateLimiter limiter; // Null when switched off.

    Purchases(StringRedisTemplate redis, OrderIds ids, OrderQueue queue, @Value("${hmdp.rate}") double rate) {
        this.redis = redis;
        this.ids = ids;
        this.queue = queue;
        this.limiter = rate > 0 ? RateLimiter.create(rate) : null;
    }

    @PostMapping("/voucher-order/seckill/{voucherId}")
    Result buy(@PathVariable long voucherId, @RequestAttribute(Sessions.USER) Sessions.User user)
            throws JsonProcessingException {
        if (limiter != null && !limiter.tryAcquire(PERMIT_WAIT)) {
            return Result.fail("目前网络正忙，请重试");
        }
        long verdict = redis.execute(ADMIT, List.of(), Long.toString(voucherId), Long.toString(user.id()));
        if (verdict == SOLD_OUT) {
            return Result.fail("库存不足");
        }
        if (verdict == DUPLICATE) {
            return Result.fail("该用户重复下单");
        }
        Order order = new Order(ids.next(), user.id(), voucherId);
        queue.send(order);
        return Result.ok(order.id());
    }
}

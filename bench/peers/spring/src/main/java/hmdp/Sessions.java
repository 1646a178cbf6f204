package hmdp;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.Map;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Finds the user of a request: one interceptor refreshes the session, the next requires it. */
@RestController
class Sessions implements WebMvcConfigurer {
    static final String USER = "user";

    record User(long id, String nickName, String icon) {}

    private final StringRedisTemplate redis;
    private final Duration ttl;

    Sessions(StringRedisTemplate redis, @Value("${hmdp.session-ttl}") Duration ttl) {
        this.redis = redis;
        this.ttl = ttl;
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(new Refresh());
        registry.addInterceptor(new Require()).excludePathPatterns("/voucher/**", "/consumers/**", "/admin/orders/*/pay");
    }

    @GetMapping("/user/me")
    Result me(@RequestAttribute(USER) User user) {
        return Result.ok(user);
    }

    private class Refresh implements HandlerInterceptor {
        @Override
        public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
            String token = request.getHeader("authorization");
            if (token == null || token.isBlank()) {
                return true;
            }
            String key = "login:token:" + token;
            Map<String, String> fields = redis.<String, String>opsForHash().entries(key);
            if (!fields.isEmpty()) {
                long id = Long.parseLong(fields.get("id"));
                request.setAttribute(USER, new User(id, fields.get("nickName"), fields.get("icon")));
                redis.expire(key, ttl);
            }
            return true;
        }
    }

    private static class Require implements HandlerInterceptor {
        @Override
        public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
            if (request.getAttribute(USER) == null) {
                response.setStatus(HttpServletResponse.SC_UNAUTHORIZED);
                return false;
            }
            return true;
        }
    }
}

package hmdp;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Gives every runtime exception the same reply, whether the caller or a server caused it. */
@RestControllerAdvice
class Errors {
    private static final Logger LOG = LoggerFactory.getLogger(Errors.class);

    @ExceptionHandler(RuntimeException.class)
    Result handle(RuntimeException error) {
        LOG.error("{}", error.toString());
        return Result.fail("服务器异常");
    }
}

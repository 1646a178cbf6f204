package hmdp;

/** The envelope of every reply. Failures are HTTP 200 too. */
record Result(boolean success, String errorMsg, Object data) {
    static Result ok(Object data) {
        return new Result(true, null, data);
    }

    static Result fail(String message) {
        return new Result(false, message, null);
    }
}

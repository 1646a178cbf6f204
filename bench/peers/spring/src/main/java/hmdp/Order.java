package hmdp;

/** The body of a message. */
record Order(long id, long userId, long voucherId) {}

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.TimeUnit;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.LongCodec;
import org.redisson.config.Config;

/** Redisson, driven by one command a line. It is the twin of ../peer.cpp, which lists the commands. */
public final class Peer {
    private final RedissonClient redisson;

    private Peer(String url, long watchdogLease) {
        Config config = new Config();
        config.setLockWatchdogTimeout(watchdogLease);
        if (url.startsWith("redis+cluster://")) {
            for (String node : url.substring("redis+cluster://".length()).split(",")) {
                config.useClusterServers().addNodeAddress("redis://" + node);
            }
        } else {
            config.useSingleServer().setAddress(url);
        }
        redisson = Redisson.create(config);
    }

    public static void main(String[] arguments) throws Exception {
        Peer peer = new Peer(arguments[0], Long.parseLong(arguments[1]));
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        System.out.println("ready");
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ");
            try {
                System.out.println(peer.run(words[0], words[1], words[2], Long.parseLong(words[3])));
            } catch (Exception failure) {
                System.out.println("error " + failure.toString().replace('\n', ' '));
            }
        }
        System.exit(0);
    }

    private long run(String command, String kind, String name, long number) throws Exception {
        switch (command) {
            case "take":
                return take(kind, name, number) ? System.nanoTime() : 0;
            case "give":
                long before = System.nanoTime();
                give(kind, name);
                return before;
            case "fence":
                RLock fenced = lock("fenced", name);
                return (Long) Class.forName("org.redisson.api.RFencedLock").getMethod("getToken").invoke(fenced);
            case "count":
                return count(kind, name, number);
            case "cycle":
                return cycle(lock(kind, name), number);
            case "hoard":
                for (long i = 0; i < number; i++) lock(kind, name + i).lock();
                return number;
            default:
                throw new IllegalArgumentException(command);
        }
    }

    private RLock lock(String kind, String name) throws Exception {
        switch (kind) {
            case "mutex":
                return redisson.getLock(name);
            case "fenced": // By reflection, because 3.13.6 has none.
                return (RLock) RedissonClient.class.getMethod("getFencedLock", String.class).invoke(redisson, name);
            case "read":
                return redisson.getReadWriteLock(name).readLock();
            case "write":
                return redisson.getReadWriteLock(name).writeLock();
            case "multi":
                return redisson.getMultiLock(redisson.getLock(name), redisson.getLock(name + ":2"));
            default:
                throw new IllegalArgumentException(kind);
        }
    }

    private boolean take(String kind, String name, long wait) throws Exception {
        if (kind.equals("permit")) return redisson.getSemaphore(name).tryAcquire(wait, TimeUnit.MILLISECONDS);
        RLock lock = lock(kind, name);
        return wait == 0 ? lock.tryLock() : lock.tryLock(wait, TimeUnit.MILLISECONDS);
    }

    private void give(String kind, String name) throws Exception {
        if (kind.equals("permit")) {
            redisson.getSemaphore(name).release();
        } else {
            lock(kind, name).unlock();
        }
    }

    private long count(String kind, String name, long times) throws Exception {
        var counter = redisson.<Long>getBucket(name + ":counter", LongCodec.INSTANCE);
        for (long i = 0; i < times; i++) {
            if (!take(kind, name, 60_000)) return i;
            counter.set(counter.get() + 1);
            give(kind, name);
        }
        return times;
    }

    private static long cycle(RLock lock, long milliseconds) {
        long cycles = 0;
        for (long end = System.nanoTime() + milliseconds * 1_000_000; System.nanoTime() < end; cycles++) {
            lock.lock();
            lock.unlock();
        }
        return cycles;
    }
}

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.redisson.Redisson;
import org.redisson.api.RCountDownLatch;
import org.redisson.api.RLock;
import org.redisson.api.RPermitExpirableSemaphore;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.LongCodec;
import org.redisson.config.Config;

/** Redisson, driven by one command a line. It is the twin of ../peer.cpp, which lists the commands. */
public final class Peer {
    private static final int POOL_SIZE = 3;
    /** In milliseconds. After its own three seconds, Redisson sends a command again that a busy machine only delayed. */
    private static final int REPLY_TIMEOUT = 30_000;

    private final RedissonClient redisson;
    private final long lease;
    private final Deque<String> leasedPermits = new ArrayDeque<>();
    private long threads = 1;

    private Peer(String url, long watchdogLease) {
        lease = watchdogLease;
        Config config = new Config();
        config.setLockWatchdogTimeout(watchdogLease);
        if (url.startsWith("redis+cluster://")) {
            for (String node : url.substring("redis+cluster://".length()).split(",")) {
                config.useClusterServers().addNodeAddress("redis://" + node).setTimeout(REPLY_TIMEOUT);
            }
        } else {
            config.useSingleServer().setAddress(url).setTimeout(REPLY_TIMEOUT);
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
        if (kind.equals("latch")) return useLatch(command, redisson.getCountDownLatch(name), number);
        switch (command) {
            case "threads":
                return threads = number;
            case "enlist":
                return enlist(lock(kind, name), name + ":order", number);
            case "set":
                return redisson.getPermitExpirableSemaphore(name).trySetPermits(POOL_SIZE) ? 1 : 0;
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
                return cycle(kind, name, number);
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
            case "fair":
                return redisson.getFairLock(name);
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
        if (kind.equals("leased")) {
            String permit = redisson.getPermitExpirableSemaphore(name).tryAcquire(wait, lease, TimeUnit.MILLISECONDS);
            return permit != null && leasedPermits.add(permit);
        }
        RLock lock = lock(kind, name);
        return wait == 0 ? lock.tryLock() : lock.tryLock(wait, TimeUnit.MILLISECONDS);
    }

    private void give(String kind, String name) throws Exception {
        if (kind.equals("permit")) {
            redisson.getSemaphore(name).release();
        } else if (kind.equals("leased")) {
            redisson.getPermitExpirableSemaphore(name).release(leasedPermits.removeLast());
        } else {
            lock(kind, name).unlock();
        }
    }

    private long count(String kind, String name, long times) throws Exception {
        var counter = redisson.<Long>getBucket(name + ":counter", LongCodec.INSTANCE);
        for (long i = 0; i < times; i++) {
            // Redisson misses a write lock's release that comes between its try and its sleep, so it waits in slices.
            for (int slice = 0; !take(kind, name, 1000); slice++) {
                if (slice == 60) return i;
            }
            counter.set(counter.get() + 1);
            give(kind, name);
        }
        return times;
    }

    private long cycle(String kind, String name, long milliseconds) throws Exception {
        Step step = lockAndUnlock(kind, name);
        Callable<Long> work = () -> {
            long cycles = 0;
            for (long end = System.nanoTime() + milliseconds * 1_000_000; System.nanoTime() < end; cycles++) step.run();
            return cycles;
        };
        List<FutureTask<Long>> others = new ArrayList<>();
        while (others.size() < threads - 1) others.add(start(work));
        long cycles = work.call();
        for (FutureTask<Long> other : others) cycles += other.get();
        return cycles;
    }

    private interface Step {
        void run() throws Exception;
    }

    private Step lockAndUnlock(String kind, String name) throws Exception {
        if (kind.equals("leased")) {
            RPermitExpirableSemaphore pool = redisson.getPermitExpirableSemaphore(name);
            return () -> pool.release(pool.acquire(lease, TimeUnit.MILLISECONDS));
        }
        RLock lock = lock(kind, name);
        return () -> {
            lock.lock();
            lock.unlock();
        };
    }

    private long enlist(RLock lock, String list, long number) {
        start(() -> {
            lock.lock();
            redisson.<Long>getList(list, LongCodec.INSTANCE).add(number);
            lock.unlock();
            return number;
        });
        return number;
    }

    private static FutureTask<Long> start(Callable<Long> work) {
        FutureTask<Long> task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }

    private static long useLatch(String command, RCountDownLatch latch, long number) throws Exception {
        switch (command) {
            case "set":
                return latch.trySetCount(number) ? 1 : 0;
            case "take":
                return latch.await(number, TimeUnit.MILLISECONDS) ? System.nanoTime() : 0;
            case "give":
                long before = System.nanoTime();
                latch.countDown();
                return before;
            default:
                throw new IllegalArgumentException(command);
        }
    }
}

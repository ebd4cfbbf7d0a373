package dev.replicheck.libraries.redis;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.exceptions.JedisException;

/** Three threads ping in bursts, each time on a connection from one pool. Then it prints how many are still lent. */
@SuppressWarnings("deprecation") // this pool is the one that old and new versions have
final class Pingers {
    private Pingers() {}

    public static void main(String[] args) throws InterruptedException {
        try (JedisPool pool = new JedisPool(args[0], Integer.parseInt(args[1]))) {
            List<Thread> pingers = new ArrayList<>();
            for (int number = 1; number <= 3; number++) {
                pingers.add(new Thread(() -> pingInBursts(pool), "pinger " + number));
            }
            pingers.forEach(Thread::start);
            for (Thread pinger : pingers) {
                pinger.join();
            }
            System.out.println(pool.getNumActive() + " connections are still lent");
        }
    }

    private static void pingInBursts(JedisPool pool) {
        for (int burst = 0; burst < 4; burst++) {
            for (int ping = 0; ping < 3; ping++) {
                try (Jedis jedis = pool.getResource()) {
                    jedis.ping();
                } catch (JedisException e) {
                    System.out.println("a ping failed: " + e.getMessage());
                }
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(250));
        }
    }
}

package dev.replicheck.runtime.internal.link;

import dev.replicheck.runtime.internal.node.NodeLoop;

/** A token bucket: so much a second, of which up to two seconds' worth can be saved up. */
public final class TokenBucket {
    private static final double NANOS_PER_SECOND = 1e9;
    private static final int SECONDS_SAVED = 2;

    private final NodeLoop loop;
    private final double perSecond;
    private double balance;
    private long countedAt;

    public TokenBucket(NodeLoop loop, int perSecond) {
        this.loop = loop;
        this.perSecond = perSecond;
        balance = SECONDS_SAVED * this.perSecond;
        countedAt = loop.now();
    }

    /** Takes one, if there is one. */
    public boolean take() {
        refill();
        if (balance < 1) {
            return false;
        }
        balance--;
        return true;
    }

    /** Takes an amount even if that leaves a debt, and returns the nanoseconds until any debt is paid off. */
    public long spend(long amount) {
        refill();
        balance -= amount;
        return balance >= 0 ? 0 : (long) Math.ceil(-balance / perSecond * NANOS_PER_SECOND);
    }

    public boolean isFull() {
        refill();
        return balance >= SECONDS_SAVED * perSecond;
    }

    private void refill() {
        long now = loop.now();
        balance = Math.min(SECONDS_SAVED * perSecond, balance + (now - countedAt) * perSecond / NANOS_PER_SECOND);
        countedAt = now;
    }
}

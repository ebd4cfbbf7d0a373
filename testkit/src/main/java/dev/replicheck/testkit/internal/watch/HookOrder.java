package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.HOOK_ORDER;
import static dev.replicheck.testkit.check.Invariant.NO_LEAKS;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.internal.probe.CopyProbe.Hook;
import dev.replicheck.testkit.internal.schema.HolderClass;
import org.jspecify.annotations.Nullable;

/** I13 for one copy: the table of hooks in rule A3. It also follows the listeners that the hooks leave behind (I11). */
final class HookOrder {
    /** A worker that is too slow to tick for this long cannot keep its lease either. */
    private static final int PATIENCE_SECONDS = 5;

    private final CopyWatch holder;
    private final Object[] chunks;

    /** The last hook that each chunk ran, apart from ticks. An explicit chunk has none for its spawn and despawn. */
    private final @Nullable Hook[] last;

    private final long[] lastTick;
    private final int[] secondsWithoutTick;
    private final Runnable noneIsMissing = this::checkNoneIsMissing;
    private boolean hasSpawned;
    private boolean isTakingOver;
    private int listenersBeforeGain;
    private int listenersAfterGain;
    private int tenuresThatLeftListeners;

    HookOrder(CopyWatch holder) {
        this.holder = holder;
        chunks = holder.view.chunks().toArray();
        last = new Hook[chunks.length];
        lastTick = new long[chunks.length];
        secondsWithoutTick = new int[chunks.length];
        for (int i = 0; i < last.length; i++) {
            last[i] = chunks[i] instanceof NetworkBehaviour ? null : Hook.SPAWN;
            lastTick[i] = -1;
        }
        holder.entity.checks.afterThisEvent(noneIsMissing);
    }

    boolean isFirstBehaviour(int chunk) {
        int first = 0;
        while (first < chunk && !(chunks[first] instanceof NetworkBehaviour)) {
            first++;
        }
        return first == chunk;
    }

    void running(int chunk, Hook hook) {
        Hook before = last[chunk];
        boolean leads = isAuthorityAfter(before);
        long tick = hook == Hook.TICK ? holder.view.node().tick() : 0;
        boolean isInTurn = switch (hook) {
            case SPAWN -> before == null;
            case READ_HANDOVER -> isTakingOver && (before == Hook.SPAWN || before == Hook.LOST_AUTHORITY);
            case GAINED_AUTHORITY -> isTakingOver ? before == Hook.READ_HANDOVER : before == Hook.SPAWN;
            case TICK -> leads && lastTick[chunk] != tick;
            case WRITE_HANDOVER, OWNER_EVENT -> leads;
            case LOST_AUTHORITY ->
                before == Hook.WRITE_HANDOVER || (leads && (holder.copy.isGone() || holder.isUnloading));
            case DESPAWN -> before != Hook.DESPAWN && hasSpawned && !leads;
        };
        boolean mustWrite =
                hook == Hook.SPAWN ? holder.copy.isAuthority() : hook != Hook.LOST_AUTHORITY && hook != Hook.DESPAWN;
        boolean canWrite = chunks[chunk] instanceof NetworkBehaviour behaviour
                ? behaviour.hasAuthority()
                : ((ReplicaChunk) chunks[chunk]).isPrimary();
        if (!isInTurn || (holder.copy.isGone() != (hook == Hook.DESPAWN) && hook != Hook.LOST_AUTHORITY)) {
            report(
                    chunk,
                    "ran " + name(hook) + " out of turn, "
                            + (before == null ? "as its first hook" : "after " + name(before)));
        } else if (canWrite != mustWrite) {
            report(chunk, "ran " + name(hook) + ", and could " + (canWrite ? "" : "not ") + "write there");
        }
        hasSpawned = true;
        if (hook == Hook.TICK) {
            lastTick[chunk] = tick;
            secondsWithoutTick[chunk] = 0;
        } else if (hook != Hook.OWNER_EVENT) {
            last[chunk] = hook;
        }
    }

    /** The copy gained or lost authority, and its hooks are to follow within this event. */
    void roleChanged(boolean byWinningAHandover) {
        isTakingOver = byWinningAHandover;
        if (isTakingOver) {
            countListeners();
        }
        holder.entity.checks.afterThisEvent(noneIsMissing);
    }

    /** Whether the authority has written its handover state. Without chunks there is no telling. */
    boolean mayBeHandingOver() {
        return last.length == 0 || last[0] == Hook.WRITE_HANDOVER;
    }

    boolean ticks() {
        boolean ticks = false;
        for (Object chunk : chunks) {
            ticks |= HolderClass.of(chunk).ticks;
        }
        return ticks;
    }

    void secondPassed(boolean isAtWork) {
        for (int i = 0; i < last.length; i++) {
            secondsWithoutTick[i] = isAtWork && HolderClass.of(chunks[i]).ticks ? secondsWithoutTick[i] + 1 : 0;
            if (secondsWithoutTick[i] > PATIENCE_SECONDS) {
                report(i, "has not run onNetworkTick for " + PATIENCE_SECONDS + " s, though it could write");
            }
        }
    }

    void removed() {
        if (!hasSpawned && holder.node.hasFailed) {
            // A restore whose activation threw leaves the record for a corrected build.
            holder.entity.checked.failed(holder.node.name);
        }
        holder.entity.checks.afterThisEvent(noneIsMissing);
    }

    private void checkNoneIsMissing() {
        boolean isUp = holder.entity.cluster.node(holder.node.name) == holder.node;
        for (int i = 0; i < last.length && isUp; i++) {
            if (holder.copy.isGone()) {
                if (isAuthorityAfter(last[i])) {
                    report(i, "is gone, and never ran onLostAuthority");
                } else if (hasSpawned && last[i] != Hook.DESPAWN && chunks[i] instanceof NetworkBehaviour) {
                    report(i, "is gone, and never ran onNetworkDespawn");
                }
            } else if (last[i] == null) {
                report(i, "never ran onNetworkSpawn");
            } else if (isAuthorityAfter(last[i]) != holder.copy.isAuthority()) {
                report(i, "never ran " + (holder.copy.isAuthority() ? "onGainedAuthority" : "onLostAuthority"));
            }
        }
    }

    /** Some listeners may stay once, since they can be set up lazily. */
    private void countListeners() {
        int count = holder.view.listenerCount();
        boolean stayed = listenersAfterGain > listenersBeforeGain && count >= listenersAfterGain;
        tenuresThatLeftListeners = stayed ? tenuresThatLeftListeners + 1 : 0;
        listenersBeforeGain = count;
        listenersAfterGain = count;
        holder.entity.checks.afterThisEvent(() -> listenersAfterGain = holder.view.listenerCount());
        if (tenuresThatLeftListeners >= 2) {
            holder.entity.report(
                    NO_LEAKS,
                    holder.node.name,
                    holder.entity.name() + " gets more listeners each time " + holder.node.name
                            + " gains authority, and has " + count + " now. Cancel them in onLostAuthority");
        }
    }

    private static boolean isAuthorityAfter(@Nullable Hook hook) {
        return hook == Hook.GAINED_AUTHORITY || hook == Hook.WRITE_HANDOVER;
    }

    private static String name(Hook hook) {
        return switch (hook) {
            case SPAWN -> "onNetworkSpawn";
            case GAINED_AUTHORITY -> "onGainedAuthority";
            case TICK -> "onNetworkTick";
            case OWNER_EVENT -> "onOwnerEvent";
            case WRITE_HANDOVER -> "writeHandoverState";
            case LOST_AUTHORITY -> "onLostAuthority";
            case READ_HANDOVER -> "readHandoverState";
            case DESPAWN -> "onNetworkDespawn";
        };
    }

    private void report(int chunk, String what) {
        String node = holder.node.name;
        holder.entity.report(
                HOOK_ORDER,
                node,
                "on " + node + ", " + chunks[chunk].getClass().getSimpleName() + " of " + holder.entity.name() + " "
                        + what);
    }
}

package dev.replicheck.runtime.internal.coordinator;

import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.node.StoreRequest;
import dev.replicheck.runtime.internal.record.DirectoryRows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes the coordinator's decisions to the store, one batch at a time, and holds back whatever depends on them. */
final class Journal {
    private enum State {
        /** Every decision is stored. */
        IDLE,
        /** A batch is on its way to the store, and new decisions gather for the next. */
        COMMITTING,
        /** The directory has been opened again, so nothing more is stored or said. */
        FENCED
    }

    private final NodeLoop loop;
    private final long term;
    private final Runnable onFenced;
    private Map<String, byte @Nullable []> changes = new TreeMap<>();
    private List<Runnable> waiting = new ArrayList<>();
    private long batch;
    private State state = State.IDLE;

    Journal(NodeLoop loop, long term, Runnable onFenced) {
        this.loop = loop;
        this.term = term;
        this.onFenced = onFenced;
    }

    void put(DirectoryRows.Row row) {
        change(row.key(), DirectoryRows.encode(row));
    }

    void remove(DirectoryRows.Row row) {
        change(row.key(), null);
    }

    /** Runs a task once every decision so far is stored. Tasks run in the order given. */
    void whenStored(Runnable task) {
        if (isIdle()) {
            task.run();
        } else {
            waiting.add(task);
        }
    }

    boolean isIdle() {
        return state == State.IDLE;
    }

    /** Gives up, since the store has shown that a later term has begun. */
    void fence() {
        if (state != State.FENCED) {
            state = State.FENCED;
            onFenced.run();
        }
    }

    private void change(String key, byte @Nullable [] value) {
        changes.put(key, value);
        if (state == State.IDLE) {
            state = State.COMMITTING;
            // After this event, so that all of its decisions are stored together or not at all.
            loop.event(this::commit);
        }
    }

    private void commit() {
        if (state == State.FENCED) {
            return;
        }
        Map<String, byte @Nullable []> rows = Collections.unmodifiableMap(changes);
        List<Runnable> tasks = waiting;
        changes = new TreeMap<>();
        waiting = new ArrayList<>();
        if (rows.isEmpty()) {
            state = State.IDLE;
            tasks.forEach(Runnable::run);
            return;
        }
        long number = ++batch;
        new StoreRequest<Boolean>(
                        loop, "store the directory", store -> store.commitDirectory(term, number, rows), accepted -> {
                            if (!accepted) {
                                fence();
                            } else if (state != State.FENCED) {
                                tasks.forEach(Runnable::run);
                                commit();
                            }
                        })
                .attempt();
    }
}

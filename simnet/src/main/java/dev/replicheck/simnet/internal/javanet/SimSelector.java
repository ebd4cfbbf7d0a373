package dev.replicheck.simnet.internal.javanet;

import dev.replicheck.simnet.internal.program.ProgramThread;
import dev.replicheck.simnet.internal.scheduler.Machine;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.IllegalSelectorException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.AbstractSelectableChannel;
import java.nio.channels.spi.AbstractSelectionKey;
import java.nio.channels.spi.AbstractSelector;
import java.nio.channels.spi.SelectorProvider;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A selector for the JDK's own channels on simulated descriptors, which works as the one on {@code epoll} does. It
 * looks only at keys that have changed or were ready last time. A new key, or a change of interest, is not seen by a
 * selection that is under way, so a program that forgets {@code wakeup()} hangs here as it would there.
 */
final class SimSelector extends AbstractSelector {
    private static final int READING = SelectionKey.OP_READ | SelectionKey.OP_ACCEPT;
    private static final int WRITING = SelectionKey.OP_WRITE | SelectionKey.OP_CONNECT;

    private final Descriptors table;
    private final Set<Key> keys = new LinkedHashSet<>();
    private final Set<Key> updated = new LinkedHashSet<>();
    private final Set<Key> candidates = new LinkedHashSet<>();
    private final Set<SelectionKey> selected = new LinkedHashSet<>();
    private final Set<SelectionKey> selectedView = new Ungrowable();
    private final List<ProgramThread> waiters = new ArrayList<>(1);
    private boolean wokenUp;

    SimSelector(SelectorProvider provider, Descriptors table) {
        super(provider);
        this.table = table;
    }

    @Override
    protected SelectionKey register(AbstractSelectableChannel channel, int interest, @Nullable Object attachment) {
        if (!JdkInternals.isJdkChannel(channel)) {
            throw new IllegalSelectorException();
        }
        requireOpen();
        Key key = new Key(channel, JdkInternals.numberOf(channel));
        key.attach(attachment);
        key.interestOps(interest);
        key.descriptor.watch(key);
        keys.add(key);
        return key;
    }

    /** Iterates over a copy, since the JDK's set can be iterated while other threads register. */
    @Override
    public Set<SelectionKey> keys() {
        requireOpen();
        return new AbstractSet<>() {
            @Override
            public Iterator<SelectionKey> iterator() {
                return List.<SelectionKey>copyOf(keys).iterator();
            }

            @Override
            public int size() {
                return keys.size();
            }
        };
    }

    @Override
    public Set<SelectionKey> selectedKeys() {
        requireOpen();
        return selectedView;
    }

    @Override
    public int selectNow() {
        return selectWithin(0);
    }

    @Override
    public int select() {
        return selectWithin(ProgramThread.FOREVER);
    }

    @Override
    public int select(long millis) {
        if (millis < 0) {
            throw new IllegalArgumentException("Negative timeout");
        }
        return selectWithin(millis == 0 ? ProgramThread.FOREVER : TimeUnit.MILLISECONDS.toNanos(millis));
    }

    private int selectWithin(long nanos) {
        requireOpen();
        for (Key key : updated) {
            key.watched = key.interest;
            candidates.add(key);
        }
        updated.clear();
        dropCancelledKeys();
        Machine host = table.process.machine();
        long deadline = Scheduler.plus(host.nanoTime(), nanos);
        boolean waited = false;
        while (!anyIsReady()
                && !wokenUp
                && host.nanoTime() < deadline
                && !Thread.currentThread().isInterrupted()) {
            await(nanos == ProgramThread.FOREVER ? nanos : deadline - host.nanoTime());
            waited = true;
        }
        wokenUp = !isOpen();
        dropCancelledKeys();
        int count = 0;
        for (Key key : candidates) {
            count += key.select() ? 1 : 0;
        }
        if (!waited) {
            // Even with keys that are ready: a loop may be waiting for others, and those for time to pass.
            table.polledInVain();
        }
        return count;
    }

    private boolean anyIsReady() {
        candidates.removeIf(key -> key.readiness() == 0);
        return !candidates.isEmpty();
    }

    private void await(long nanos) {
        ProgramThread thread = ProgramThread.require();
        waiters.add(thread);
        try {
            thread.block(
                    () -> "a selector with " + keys.size() + (keys.size() == 1 ? " channel" : " channels"),
                    nanos,
                    true);
        } finally {
            waiters.remove(thread);
        }
    }

    private void dropCancelledKeys() {
        while (!cancelledKeys().isEmpty()) {
            List<SelectionKey> cancelled = List.copyOf(cancelledKeys());
            cancelledKeys().clear();
            cancelled.forEach(key -> drop((Key) key));
        }
    }

    private void drop(Key key) {
        if (keys.remove(key)) {
            updated.remove(key);
            candidates.remove(key);
            selected.remove(key);
            key.descriptor.unwatch(key);
            deregister(key);
            if (!key.channel.isOpen() && !key.channel.isRegistered()) {
                JdkInternals.finishClosing(key.channel);
            }
        }
    }

    @Override
    public Selector wakeup() {
        wokenUp = true;
        waiters.forEach(ProgramThread::wake);
        return this;
    }

    @Override
    protected void implCloseSelector() {
        wakeup();
        List.copyOf(keys).forEach(this::drop);
    }

    private void requireOpen() {
        if (!isOpen()) {
            throw new ClosedSelectorException();
        }
    }

    /** As a {@link Runnable}, it hears that its descriptor has changed. */
    private final class Key extends AbstractSelectionKey implements Runnable {
        private final AbstractSelectableChannel channel;
        private final int number;
        private final Descriptor descriptor;
        private int interest;

        /** The interest as it was when the selection began. */
        private int watched;

        private int ready;

        Key(AbstractSelectableChannel channel, int number) {
            this.channel = channel;
            this.number = number;
            descriptor = Descriptors.of(number);
        }

        @Override
        public void run() {
            if (watched != 0) {
                candidates.add(this);
                if (!waiters.isEmpty() && readiness() != 0) {
                    waiters.forEach(ProgramThread::wake);
                }
            }
        }

        int readiness() {
            int wanted =
                    ((watched & READING) != 0 ? Descriptor.IN : 0) | ((watched & WRITING) != 0 ? Descriptor.OUT : 0);
            return wanted == 0 ? 0 : descriptor.poll(wanted);
        }

        /** Updates the ready set, and says whether it has gained anything. */
        boolean select() {
            int readiness = readiness();
            int now = interest;
            if ((readiness & Descriptor.HUNG_UP) == 0) {
                now &= ((readiness & Descriptor.IN) != 0 ? READING : 0)
                        | ((readiness & Descriptor.OUT) != 0 ? WRITING : 0);
                if (channel instanceof SocketChannel socket) {
                    now &= socket.isConnected() ? ~OP_CONNECT : OP_CONNECT;
                }
            }
            int before = selected.contains(this) ? ready : 0;
            ready = before | now;
            if (now != 0) {
                selected.add(this);
            }
            return ready != before;
        }

        @Override
        public SelectableChannel channel() {
            return channel;
        }

        @Override
        public Selector selector() {
            return SimSelector.this;
        }

        @Override
        public int interestOps() {
            requireValid();
            return interest;
        }

        @Override
        public SelectionKey interestOps(int operations) {
            requireValid();
            if ((operations & ~channel.validOps()) != 0) {
                throw new IllegalArgumentException();
            }
            if (interest != operations) {
                interest = operations;
                updated.add(this);
            }
            return this;
        }

        @Override
        public int readyOps() {
            requireValid();
            return ready;
        }

        private void requireValid() {
            if (!isValid()) {
                throw new CancelledKeyException();
            }
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return this == other;
        }

        @Override
        public int hashCode() {
            return number;
        }

        @Override
        public String toString() {
            return "channel=" + channel
                    + (isValid() ? ", interestOps=" + interest + ", readyOps=" + ready : ", invalid");
        }
    }

    /** Keys can be taken out of the selected set, but not put in. */
    private final class Ungrowable extends AbstractSet<SelectionKey> {
        @Override
        public Iterator<SelectionKey> iterator() {
            return selected.iterator();
        }

        @Override
        public int size() {
            return selected.size();
        }

        @Override
        public boolean contains(@Nullable Object key) {
            return selected.contains(key);
        }

        @Override
        public boolean remove(@Nullable Object key) {
            return selected.remove(key);
        }
    }
}

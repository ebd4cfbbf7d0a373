package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.scheduler.Event;
import dev.replicheck.simnet.internal.scheduler.Machine;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whether a run's hosts hand out {@link EmbeddedChannel}s, and the pumping of those and of the user's own. */
public final class EmbeddedChannels {
    private final Scheduler scheduler;
    private final List<Pump> pumps = new ArrayList<>();
    private boolean handedOut;

    public EmbeddedChannels(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    public void handOut() {
        NettyVersion.require42("replicheck.channels=embedded");
        handedOut = true;
    }

    boolean areHandedOut() {
        return handedOut;
    }

    void add(Pump pump) {
        pumps.add(pump);
        scheduler.pollWith(this::pumpChannelsOf);
    }

    private void pumpChannelsOf(@Nullable Machine host) {
        for (int i = 0; i < pumps.size(); i++) {
            Pump pump = pumps.get(i);
            if ((host == null || pump.process.host == host) && !pump.pump()) {
                pumps.remove(i--);
            }
        }
    }

    /**
     * Runs an embedded channel's tasks. Its loop tells nobody when it gets one, so it is asked after every event of its
     * host. As an event, the pump does nothing but bring that about when a scheduled task falls due.
     */
    static final class Pump extends Event {
        final NettyProcess process;

        private final EmbeddedChannel channel;
        private final Supplier<@Nullable Throwable> transportError;
        private final Runnable afterTasks;
        private final Runnable work = this::runTasks;

        Pump(
                NettyProcess process,
                EmbeddedChannel channel,
                Supplier<@Nullable Throwable> transportError,
                Runnable afterTasks) {
            super(process.scheduler, process.host, true);
            this.process = process;
            this.channel = channel;
            this.transportError = transportError;
            this.afterTasks = afterTasks;
        }

        /** Returns false once there will never be more to do. */
        boolean pump() {
            if (!process.isAlive()) {
                return false;
            }
            if (!process.host.isResponsive()) {
                if (channel.hasPendingTasks() || !channel.outboundMessages().isEmpty()) {
                    scheduleBy(scheduler.now());
                }
                return true;
            }
            scheduler.runAs(process.host, true, work);
            return channel.isRegistered() || isScheduled();
        }

        private void runTasks() {
            try {
                channel.runPendingTasks();
                afterTasks.run();
                long delay = channel.runScheduledPendingTasks();
                if (delay >= 0) {
                    NettyVersion.require42("An EmbeddedChannel that schedules tasks");
                }
                if (delay >= 0
                        && !new HostTicker(process.host)
                                .equals(channel.eventLoop().ticker())) {
                    scheduler.fail(
                            new IllegalStateException(
                                    "An EmbeddedChannel on " + process.host.name() + " schedules tasks on"
                                            + " a clock of its own. Build it with EmbeddedChannel.builder().ticker(host.ticker())."));
                } else if (delay >= 0 || channel.hasPendingTasks()) {
                    long due = Scheduler.plus(process.host.nanoTime(), channel.hasPendingTasks() ? 0 : delay);
                    scheduleBy(process.host.worldTimeOf(due));
                }
                channel.checkException();
            } catch (Throwable e) {
                process.unhandled(e, transportError.get());
            }
        }

        @Override
        protected void fire() {}

        @Override
        protected String label() {
            return "the tasks of an EmbeddedChannel";
        }
    }
}

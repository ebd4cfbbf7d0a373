package dev.replicheck.simnet.internal.channel;

import dev.replicheck.simnet.internal.Event;
import dev.replicheck.simnet.internal.World;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs an embedded channel's tasks. Its loop tells nobody when it gets one, so it is asked after every event of its
 * host. As an event, the pump does nothing but bring that about when a scheduled task falls due.
 */
final class EmbeddedPump extends Event {
    final Boot boot;

    private final EmbeddedChannel channel;
    private final Supplier<@Nullable Throwable> transportError;
    private final Runnable afterTasks;
    private final Runnable work = this::runTasks;

    EmbeddedPump(
            Boot boot, EmbeddedChannel channel, Supplier<@Nullable Throwable> transportError, Runnable afterTasks) {
        super(boot.world, boot.host, true);
        this.boot = boot;
        this.channel = channel;
        this.transportError = transportError;
        this.afterTasks = afterTasks;
    }

    /** Returns false once there will never be more to do. */
    boolean pump() {
        if (!boot.isAlive()) {
            return false;
        }
        if (!boot.host.isResponsive()) {
            if (channel.hasPendingTasks() || !channel.outboundMessages().isEmpty()) {
                scheduleBy(world.now());
            }
            return true;
        }
        world.runAs(boot.host, true, work);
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
            if (delay >= 0 && channel.eventLoop().ticker() != boot.host.ticker()) {
                world.fail(new IllegalStateException("An EmbeddedChannel on " + boot.host.name() + " schedules tasks on"
                        + " a clock of its own. Build it with EmbeddedChannel.builder().ticker(host.ticker())."));
            } else if (delay >= 0 || channel.hasPendingTasks()) {
                long due = World.plus(boot.host.nanoTime(), channel.hasPendingTasks() ? 0 : delay);
                scheduleBy(boot.host.worldTimeOf(due));
            }
            channel.checkException();
        } catch (Throwable e) {
            boot.unhandled(e, transportError.get());
        }
    }

    @Override
    protected void fire() {}

    @Override
    protected String label() {
        return "the tasks of an EmbeddedChannel";
    }
}

package dev.replicheck.testkit.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.runtime.internal.probe.Probe;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.runtime.internal.worker.Role;
import dev.replicheck.runtime.internal.worker.Worker;
import dev.replicheck.testkit.internal.network.NodeNetwork;
import dev.replicheck.testkit.internal.run.Run;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A worker's host. */
final class WorkerHandle extends NodeHandle<Worker> implements dev.replicheck.testkit.cluster.Worker {
    private final @Nullable Game ownBuild;
    private final Consumer<WorkerHandle> beforeEnd;
    private boolean leaving;
    private boolean comesBack;

    /** {@code beforeEnd} can still read the copies of a process that is being lost. */
    WorkerHandle(
            Run run, NodeServices services, int number, @Nullable Game ownBuild, Consumer<WorkerHandle> beforeEnd) {
        super(run, services, nameOf(number));
        this.ownBuild = ownBuild;
        this.beforeEnd = beforeEnd;
    }

    static String nameOf(int number) {
        return "worker-" + number;
    }

    @Override
    Worker create(NodeEnvironment environment) {
        Game game = ownBuild == null ? services.game() : ownBuild;
        return new Worker(game, environment, NodeNetwork.addressOf(NodeHandles.COORDINATOR), NodeServices.SECRET);
    }

    @Override
    Probe newProbe() {
        return services.watch.boot(name(), null, Wire.PROTOCOL, ownBuild != null);
    }

    @Override
    public WorkerNode node() {
        return running().node();
    }

    @Override
    public boolean isReady() {
        Worker worker = process();
        return worker != null && worker.isReady();
    }

    @Override
    public void drain() {
        leave(running()::drain, !leaving);
    }

    @Override
    public void stop() {
        leave(running()::stop, false);
    }

    /** Stops cleanly, and then starts again. */
    void cycle() {
        comesBack = true;
        stop();
    }

    /** Whether it is neither gone nor on its way out. One that crashes on its way out is restarted like any other. */
    boolean isStaying() {
        return isInPlay() && !leaving;
    }

    boolean canSpawn() {
        return isAwake() && isStaying() && isReady();
    }

    boolean isComingBack() {
        return comesBack;
    }

    Role roleOf(EntityId id) {
        Worker worker = process();
        return worker == null ? Role.NONE : worker.roleOf(id);
    }

    Entity readOnlyCopy(EntityId id) {
        return requireNonNull(running().readOnlyCopy(id));
    }

    @Override
    boolean isOutcast() {
        return ownBuild != null && !isReady();
    }

    @Override
    void ending(Worker worker) {
        beforeEnd.accept(this);
        leaving = false;
        comesBack &= worker.isHalted();
    }

    @Override
    void halted() {
        if (comesBack) {
            comesBack = false;
            restart();
        }
    }

    private void leave(Runnable how, boolean byDrain) {
        leaving = true;
        services.watch.leaving(name(), byDrain);
        run(how);
    }
}

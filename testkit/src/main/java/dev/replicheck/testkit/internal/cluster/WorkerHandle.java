package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.WorkerNode;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.node.NodeEnvironment;
import dev.replicheck.runtime.internal.probe.Probe;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.runtime.internal.worker.Role;
import dev.replicheck.runtime.internal.worker.Worker;
import dev.replicheck.testkit.internal.network.NodeNetwork;
import dev.replicheck.testkit.internal.run.Run;
import org.jspecify.annotations.Nullable;

/** A worker's host. */
final class WorkerHandle extends NodeHandle<Worker> implements dev.replicheck.testkit.cluster.Worker {
    private final TrackedEntities entities;
    private boolean leaving;

    /** Whether the test gave it a build of its own, which a redeploy leaves alone. */
    private boolean hasOwnBuild;

    WorkerHandle(Run run, NodeServices services, int number, @Nullable Game ownBuild, TrackedEntities entities) {
        super(run, services, nameOf(number));
        this.entities = entities;
        if (ownBuild != null) {
            install(services.builds.add(ownBuild));
            hasOwnBuild = true;
            beginProbation();
        }
    }

    static String nameOf(int number) {
        return "worker-" + number;
    }

    @Override
    Worker create(Game game, NodeEnvironment environment) {
        return new Worker(game, environment, NodeNetwork.addressOf(NodeHandles.COORDINATOR), NodeServices.SECRET);
    }

    @Override
    Probe newProbe() {
        return services.watch.boot(name(), null, Wire.PROTOCOL, isOnProbation || startedAmidWrongStores);
    }

    @Override
    public WorkerNode node() {
        return running().node();
    }

    @Override
    public void drain() {
        comesBack = false;
        leave(running()::drain, !leaving);
    }

    @Override
    public void stop() {
        comesBack = false;
        leave(running()::stop, false);
    }

    /** Stops cleanly, and then starts again. */
    void cycle() {
        comesBack = true;
        leave(running()::stop, false);
    }

    @Override
    void stopGracefully() {
        if (finalRefusal() == null) {
            leave(running()::drain, true);
        } else {
            super.stopGracefully();
        }
    }

    @Override
    void install(Game build) {
        super.install(build);
        hasOwnBuild = false;
    }

    @Override
    void redeployed(Game build) {
        if (hasOwnBuild) {
            beginProbation();
        } else {
            super.redeployed(build);
        }
    }

    @Override
    boolean isStaying() {
        return super.isStaying() && !leaving;
    }

    boolean canSpawn() {
        return isAwake() && isStaying() && isReady();
    }

    Role roleOf(EntityId id) {
        Worker worker = process();
        return worker == null ? Role.NONE : worker.roleOf(id);
    }

    @Override
    boolean isRefusedOnPurpose() {
        return isOnProbation && (!isRunning() || finalRefusal() != null);
    }

    @Override
    void ending(Worker worker) {
        entities.rememberCopiesOn(this);
        leaving = false;
    }

    private void leave(Runnable how, boolean byDrain) {
        leaving = true;
        services.watch.leaving(name(), byDrain);
        run(how);
    }
}

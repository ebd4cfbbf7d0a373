package dev.replicheck.testkit.internal.watch;

import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.internal.watch.HoldingRules.Holding;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Whether things are where they should be. I2: each node holds the copies that it should.
 *
 * <p>I15: after healing, each entity is with the worker that a call placed it on, or else with one whose containers it is
 * in or near. In a world that goes on moving it is enough that each is there at some time.
 */
public final class Placements {
    /** What game code has asked for one entity. */
    static final class Request {
        private @Nullable String worker;
        private long line;

        /** Null until the entity has reached that worker. Before then the call may have been dropped, or not. */
        private @Nullable Vec3 arrivedAt;

        private @Nullable Vec3 calledAt;

        /** Whether it has moved on its way, which ends the placement unless the call was still waiting then. */
        private boolean mayHaveEnded;

        void placed(CopyWatch authority, String target) {
            worker = target;
            line = authority.version().line();
            arrivedAt = null;
            calledAt = authority.position();
            mayHaveEnded = false;
            seenOn(authority);
        }

        /** An authority has gained or published the entity. A move or a restore ends the placement. */
        void seenOn(CopyWatch authority) {
            if (worker == null || authority.version().line() < line) {
                return;
            }
            Vec3 position = authority.position();
            mayHaveEnded |= arrivedAt == null && !Objects.equals(calledAt, position);
            if (authority.version().line() > line || (arrivedAt != null && !arrivedAt.equals(position))) {
                worker = null;
            } else if (authority.node.name.equals(worker)) {
                arrivedAt = position;
            }
        }
    }

    private final ClusterWatch cluster;
    private @Nullable List<EntityWatch> inDoubt;

    Placements(ClusterWatch cluster) {
        this.cluster = cluster;
    }

    /** Throws while some entity has not been seen in its place since this was first called. */
    public void check() {
        if (!cluster.holding.hasContainers() || cluster.checks.run.isIgnored(Invariant.PLACEMENT)) {
            return;
        }
        inDoubt = inDoubt == null ? new ArrayList<>(cluster.entities()) : inDoubt;
        List<String> workers = workersInOrder();
        inDoubt.removeIf(entity -> flawOf(entity, workers) == null);
        if (!inDoubt.isEmpty()) {
            throw new AssertionError(flawOf(inDoubt.get(0), workers));
        }
    }

    @Nullable
    NodeWatch misplaced(EntityWatch entity) {
        for (NodeWatch node : cluster.nodes()) {
            if (isMisplaced(entity, node)) {
                return node;
            }
        }
        return null;
    }

    /** Whether a node lacks a copy that it should hold, or the other way round. */
    boolean isMisplaced(EntityWatch entity, NodeWatch node) {
        boolean holds = node.copies.containsKey(entity.id);
        boolean mayBeWrong = node.player != null ? !holds || cluster.holding.narrowsViews() : !holds && node.isWorker();
        CopyWatch authority = mayBeWrong && cluster.operator.takesPart(node.name) ? entity.authority() : null;
        if (authority == null) {
            return false;
        } else if (node.player != null) {
            Holding holding = cluster.holding.ofPlayer(node.player, entity, null);
            return holding == (holds ? Holding.MUST_NOT : Holding.MUST);
        }
        List<String> workers = workersInOrder();
        return cluster.holding.isGhosted(authority.position(), workers.indexOf(node.name), workers.size());
    }

    /** The workers that share the containers, in the order in which they do. */
    private List<String> workersInOrder() {
        List<String> workers = new ArrayList<>();
        for (NodeWatch node : cluster.nodes()) {
            if (node.isWorker() && cluster.operator.takesPart(node.name)) {
                workers.add(node.name);
            }
        }
        workers.sort(
                (one, other) -> one.length() == other.length() ? one.compareTo(other) : one.length() - other.length());
        return workers;
    }

    String explainPlace(EntityWatch entity, NodeWatch node) {
        String problem = node.copies.containsKey(entity.id)
                ? node.name + " still holds " + entity.name() + ", which is out of its view"
                : node.name + " should hold " + entity.name() + ", and has no copy";
        return entity.checked.tell(problem, List.of(node.name), List.of());
    }

    private @Nullable String flawOf(EntityWatch entity, List<String> workers) {
        CopyWatch authority = entity.authority();
        Vec3 position = authority == null ? null : authority.position();
        if (authority == null || position == null || !authority.view.canMigrate()) {
            return null;
        }
        String holder = authority.node.name;
        Request request = entity.placement;
        if (holder.equals(request.worker) || !workers.contains(holder)) {
            return null;
        } else if (request.worker != null
                && workers.contains(request.worker)
                && request.arrivedAt != null
                && !request.mayHaveEnded) {
            return entity.name() + " was placed on " + request.worker + " and has not moved since, but is on " + holder;
        }
        return cluster.holding.mayHold(position, workers.indexOf(holder), workers.size())
                ? null
                : entity.name() + " is on " + holder + ", though at " + position
                        + " it is well inside another worker's containers, and no call placed it there";
    }
}

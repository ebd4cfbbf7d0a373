package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.game.Grid;
import dev.replicheck.runtime.internal.game.InterestRange;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.testkit.internal.probe.Interest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which nodes of a settled cluster should hold an entity, worked out from the game's rules and not from the nodes. */
final class Expectations implements Interest {
    private final Roster roster;
    private @Nullable Grid grid;
    private @Nullable InterestRange range;
    private @Nullable Map<String, List<Vec3>> viewpoints;
    private @Nullable List<String> sharers;

    Expectations(Roster roster) {
        this.roster = roster;
    }

    /** Drops what was worked out for an earlier instant. */
    void refresh(GameDefinition game) {
        grid = game.grid();
        range = game.interest();
        viewpoints = null;
        sharers = null;
    }

    @Override
    public Expectation of(String node, CopyView authority) {
        NodeHandle<?> handle = roster.find(node);
        if (handle instanceof ClientHandle client && !client.isOutcast()) {
            return ofPlayer(client.spec().name(), authority);
        }
        return handle instanceof WorkerHandle worker && worker.isStaying() && !worker.isOutcast()
                ? ofWorker(node, authority.position())
                : Expectation.EITHER;
    }

    // Game code can fetch a ghost from any distance, so no worker is wrong to hold one.
    private Expectation ofWorker(String worker, @Nullable Vec3 position) {
        Grid containers = grid;
        if (containers == null) {
            return Expectation.HOLDS;
        }
        List<String> workers = sharers();
        return position != null
                        && containers.isNear(
                                position, containers.ghostMargin(), workers.indexOf(worker), workers.size())
                ? Expectation.HOLDS
                : Expectation.EITHER;
    }

    private Expectation ofPlayer(String player, CopyView entity) {
        InterestRange distances = range;
        Vec3 position = entity.position();
        if (distances == null || position == null || player.equals(entity.owner())) {
            return Expectation.HOLDS;
        }
        double nearest = Double.POSITIVE_INFINITY;
        for (Vec3 viewpoint : viewpoints().getOrDefault(player, List.of())) {
            nearest = Math.min(nearest, viewpoint.distanceTo(position));
        }
        if (nearest < distances.enter()) {
            return Expectation.HOLDS;
        }
        return nearest > distances.leave() ? Expectation.DOES_NOT_HOLD : Expectation.EITHER;
    }

    private List<String> sharers() {
        if (sharers == null) {
            sharers = roster.workers().stream()
                    .filter(worker -> worker.isStaying() && !worker.isOutcast() && worker.isRunning())
                    .map(WorkerHandle::name)
                    .sorted(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
                    .toList();
        }
        return sharers;
    }

    private Map<String, List<Vec3>> viewpoints() {
        if (viewpoints == null) {
            Map<String, List<Vec3>> found = new HashMap<>();
            for (WorkerHandle worker : roster.workers()) {
                for (CopyView copy : worker.copies()) {
                    String owner = copy.owner();
                    Vec3 position = copy.position();
                    if (owner != null && position != null && copy.canWrite()) {
                        found.computeIfAbsent(owner, it -> new ArrayList<>()).add(position);
                    }
                }
            }
            viewpoints = found;
        }
        return viewpoints;
    }
}

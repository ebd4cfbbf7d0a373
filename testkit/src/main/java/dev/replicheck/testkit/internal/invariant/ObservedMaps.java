package dev.replicheck.testkit.internal.invariant;

import static java.util.Objects.requireNonNull;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.internal.SimHost;
import dev.replicheck.testkit.check.CopyObserver;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.internal.run.Run;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** All maps that one run observes. It makes settling wait for them, and notices crashes of their hosts. */
public final class ObservedMaps {
    private final RunChecks checks;
    private final CatchUp catchUp;
    private final Set<String> hosts = new HashSet<>();

    private ObservedMaps(Run run) {
        checks = RunChecks.of(run);
        catchUp = new CatchUp(checks, goals -> {});
        for (Invariant invariant : List.of(Invariant.SINGLE_WRITER, Invariant.NO_LOST_WRITES, Invariant.CONVERGENCE)) {
            run.ending().settleWhen(RunChecks.title(invariant), () -> !waitsFor(invariant), this::waitingFor);
        }
    }

    public static ObservedMaps of(Run run) {
        return run.attachment(ObservedMaps.class, () -> new ObservedMaps(run));
    }

    public <K, V> CopyObserver<K, V> observe(Host host, String name, Map<K, V> live) {
        requireNonNull(live, "live");
        SimHost own = checks.world.findHost(host.name());
        if (own == null || own != host) {
            throw new IllegalArgumentException("The host " + host.name() + " belongs to another simulation.");
        }
        boolean isNew = !checks.has(requireNonNull(name, "name"));
        CheckedEntity checked = checks.entity(name);
        checked.isObserved |= isNew;
        if (!checked.isObserved) {
            throw new IllegalArgumentException(
                    "The cluster has an entity called " + name + ". Give the map another name.");
        }
        if (hosts.add(host.name())) {
            own.onCrash(() -> crashed(host.name()));
        }
        return new ObservedMap<>(checked, host, live);
    }

    private void crashed(String host) {
        for (CheckedEntity checked : checks.entities.values()) {
            Copy copy = checked.copies.get(host);
            if (copy != null) {
                copy.dropped("in a crash");
            }
        }
        checks.failed(host);
    }

    private boolean waitsFor(Invariant invariant) {
        RunChecks.Unsettled unsettled = checks.unsettled();
        return unsettled != null && unsettled.invariant() == invariant && !catchUp.isDone();
    }

    private String waitingFor() {
        String behind = catchUp.waitingFor();
        return behind != null
                ? behind
                : requireNonNull(checks.unsettled()).explanation().get();
    }
}

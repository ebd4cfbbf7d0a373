package dev.replicheck.testkit.internal.probe;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.invariant.CallDelivery;
import dev.replicheck.testkit.internal.invariant.Convergence;
import dev.replicheck.testkit.internal.invariant.DurableRecords;
import dev.replicheck.testkit.internal.invariant.EventDelivery;
import dev.replicheck.testkit.internal.ledger.Subject;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One entity of the runtime, with the checkers that only the runtime can feed. */
final class EntityWatch {
    private static final int MOST_SIGHTS = 64;

    final EntityId id;
    final FieldLayout layout;
    final Subject subject;
    final Convergence convergence;
    final CallDelivery calls;
    final EventDelivery events;
    final DurableRecords records;

    /** Names RPCs for reports. It holds on to a copy, so it is kept only in a recorded run. */
    final IntFunction<String> rpcNames;

    /** Who could see what, from each version on at which that changed. */
    private final TreeMap<Version, Sight> sights = new TreeMap<>();

    /** Whether any variable has ever had an audience. */
    boolean hasSecrets;

    /** When the last copy went, if none has come since. */
    long vacantSince;

    EntityWatch(ClusterWatch cluster, CopyView first) {
        id = first.entity().id();
        layout = new FieldLayout(first.fields());
        String name = first.entity().name();
        boolean taken = name.isEmpty() || cluster.ledger().find(name) != null;
        subject = cluster.ledger().subject(taken ? name + id : name, layout);
        convergence = new Convergence(subject);
        calls = new CallDelivery(subject);
        events = new EventDelivery(subject, cluster::wasDisturbed);
        records = new DurableRecords(subject);
        rpcNames = cluster.isRecording() ? first::rpcName : rpc -> "RPC " + rpc;
    }

    static Version versionOf(dev.replicheck.runtime.internal.wire.EntityVersion version) {
        return new Version(version.line(), version.epoch(), version.sequence());
    }

    void sightChanged(Version version, Sight sight) {
        hasSecrets |= !sight.restricted().isEmpty();
        if (!sight.equals(sightAt(version))) {
            sights.put(version, sight);
        }
        if (sights.size() > MOST_SIGHTS) {
            sights.pollFirstEntry();
        }
    }

    @Nullable
    Sight sightAt(Version version) {
        Map.Entry<Version, Sight> entry = sights.floorEntry(version);
        return entry == null ? null : entry.getValue();
    }
}

package dev.replicheck.runtime.internal.worker;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.authority.Primary;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.copies.Copies;
import dev.replicheck.runtime.internal.lease.Lease;
import dev.replicheck.runtime.internal.node.NodeLoop;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.record.EntityRecord;
import dev.replicheck.runtime.internal.record.Records;
import dev.replicheck.runtime.internal.state.Replica;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a start-up function that looks for a saved entity, and else spawns it, from making one more at each start.
 *
 * <p>Start-up provides the services that entities need, so it runs before any is here, and finds none. What it spawns
 * after looking is therefore provisional: it is despawned if an older entity of its name arrives. Once game code has
 * written to it, neither can go without loss, so that is an error. Until then a mark goes with it through handovers and saves, since
 * the two may first meet on another worker.
 */
final class StartUpSpawns {
    private static final Logger LOG = LoggerFactory.getLogger(StartUpSpawns.class);
    private static final String REMEDY =
            "A start-up function runs before any entity has arrived, so use findOrSpawn there";

    private static final String SECTION = "provisional";

    private enum Phase {
        STARTING,
        /** Start-up is running, and has looked for an entity. */
        LOOKED,
        STARTED
    }

    private enum Standing {
        UNWRITTEN,
        WRITTEN
    }

    private final NodeLoop loop;
    private final Lease lease;
    private final Copies copies;
    private final Map<Primary, Standing> provisional = new LinkedHashMap<>();
    private Phase phase = Phase.STARTING;

    StartUpSpawns(NodeLoop loop, Lease lease, Copies copies) {
        this.loop = loop;
        this.lease = lease;
        this.copies = copies;
    }

    void onLookUp() {
        if (phase == Phase.STARTING && lease.hasEverBeenValid()) {
            phase = Phase.LOOKED;
        }
    }

    void onStarted() {
        phase = Phase.STARTED;
    }

    void onEntered(Primary primary) {
        if (phase == Phase.LOOKED && primary.replica().isPersistent()) {
            LOG.warn(
                    "'{}' is spawned though it may exist. {}", primary.replica().name(), REMEDY);
            primary.setUndeclared(Records.withSection(primary.undeclared(), SECTION, new byte[] {1}));
            provisional.put(primary, Standing.UNWRITTEN);
        } else if (isMarked(primary)) {
            provisional.put(primary, Standing.UNWRITTEN);
            loop.event(() -> compareWithCopies(primary));
        }
    }

    /** Hears of a change that is to be saved. */
    void onChanged(Primary primary) {
        if (phase == Phase.STARTED
                && !provisional.isEmpty()
                && provisional.replace(primary, Standing.UNWRITTEN, Standing.WRITTEN)) {
            primary.setUndeclared(Records.withSection(primary.undeclared(), SECTION, Bytes.NONE));
        }
    }

    void onLeft(Primary primary) {
        provisional.remove(primary);
    }

    /** Hears that this worker has restored an entity, or has a new state of another's. */
    void onArrived(@Nullable Replica arrival) {
        if (arrival == null || provisional.isEmpty()) {
            return;
        }
        for (Primary primary : List.copyOf(provisional.keySet())) {
            if (isOlderNamesake(arrival, primary.replica())) {
                lease.whenValid(() -> withdraw(primary));
            }
        }
    }

    private void compareWithCopies(Primary primary) {
        if (copies.all().stream().anyMatch(copy -> isOlderNamesake(copy, primary.replica()))) {
            lease.whenValid(() -> withdraw(primary));
        }
    }

    private static boolean isMarked(Primary primary) {
        return primary.undeclared().length > 0
                && EntityRecord.decode(primary.undeclared()).section(SECTION).length > 0;
    }

    private static boolean isOlderNamesake(Replica other, Replica own) {
        // Of two workers that start together only the later gives way, and what one start-up has spawned all stays.
        return other.isPersistent()
                && other.name().equals(own.name())
                && !other.id().isKeyed()
                && other.id().value() / EntityId.FIRST_DYNAMIC < own.id().value() / EntityId.FIRST_DYNAMIC;
    }

    private void withdraw(Primary primary) {
        // One that is being handed over meets the other again wherever it lands.
        Standing standing = primary.canWrite() ? provisional.remove(primary) : null;
        Replica replica = primary.replica();
        if (standing == Standing.UNWRITTEN) {
            LOG.warn("'{}' exists already, so the one that start-up spawned is despawned", replica.name());
            replica.probe().reached(CopyProbe.Stage.DESPAWNING);
            // Unlike a despawn by game code, this leaves objects that refuse writes, since start-up may have kept them.
            replica.destroy();
        } else if (standing != null) {
            loop.failed(
                    "the start-up",
                    new IllegalStateException(
                            "There are two entities called '" + replica.name() + "', and both are in use. " + REMEDY));
        }
    }
}

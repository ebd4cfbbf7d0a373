package dev.replicheck.testkit.internal.watch;

import static dev.replicheck.testkit.check.Invariant.PUBLISHED_STATES;
import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.probe.DeclaredField;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.call.Invocation;
import dev.replicheck.testkit.internal.invariant.CheckedEntity;
import dev.replicheck.testkit.internal.invariant.Copy;
import dev.replicheck.testkit.internal.invariant.RunChecks;
import dev.replicheck.testkit.internal.invariant.StateKey;
import dev.replicheck.testkit.internal.recording.EntityFields;
import dev.replicheck.testkit.internal.schema.BuildFields;
import dev.replicheck.testkit.internal.schema.Lineage;
import dev.replicheck.testkit.internal.schema.WatchedField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One entity of the runtime, over all its copies. */
public final class EntityWatch {
    /** Before every version. */
    static final Version NO_VERSION = new Version(0, 0, 0);

    private static final int MOST_PLACINGS = 256;
    private static final int MOST_LEADERS = 256;

    /** What decides who gets an entity and its fields. The position is followed only in a game with an interest range. */
    record Placing(
            Version since,
            FieldAudiences fields,
            EntityAudience audience,
            @Nullable Vec3 position) {
        boolean admits(String player) {
            return audience.admits(player, fields.owner());
        }
    }

    final ClusterWatch cluster;
    final RunChecks checks;
    final EntityId id;
    final WatchedField owner = new WatchedField();

    /** The fields of every build that has held it. Of each, the last authority's declaration, if that has one. */
    final List<WatchedField> fields = new ArrayList<>(List.of(owner));

    final CheckedEntity checked;

    final CallsToAuthority callsIn = new CallsToAuthority(this);
    final CallsFromAuthority callsOut = new CallsFromAuthority(this);
    final DurableRecords records = new DurableRecords(this);

    /** Its name as game code gave it. */
    final String key;

    final long firstSeenAt;
    final Placements.Request placement = new Placements.Request();

    /** It holds on to a copy, so it is kept only in a recorded run. */
    private final @Nullable CopyView forReports;

    private final List<BuildFields> builds = new ArrayList<>(1);
    boolean hasHadOneBuild;

    /** The build of the authority from each epoch on, which numbers the fields on the wire. */
    private final TreeMap<Long, BuildFields> leaders = new TreeMap<>();

    private @Nullable BuildFields lastLeader;
    private long lastLeaderSince;

    private final List<Lineage> lineages = new ArrayList<>();

    /** In the order of their versions. */
    private final List<Placing> placings = new ArrayList<>();

    private @Nullable Placing lastPlacing;

    // In a game with an interest range, the players that a gateway has ever sent it to, and who have ever owned it.
    final Set<String> sentTo = new HashSet<>(0);
    final Set<String> owners = new HashSet<>(0);

    /** Counts unreliable calls by invocation and party: their caller, their player, or "" for all. Runs add a place. */
    final Map<List<Object>, Integer> unreliableCalls = new HashMap<>(0);

    /** Whether it has ever been published with an {@code AudienceComponent}. */
    boolean hasAudience;

    /** The newest line that an authority has begun. */
    long line;

    /** When it was last spawned, rather than restored. */
    long bornAt;

    long ownerChangedAt = Long.MIN_VALUE;

    /** When its last copy went. */
    long vacantSince;

    EntityWatch(ClusterWatch cluster, CopyView first) {
        this.cluster = cluster;
        checks = cluster.checks;
        id = first.entity().id();

        String name = first.entity().name();
        key = name;
        firstSeenAt = checks.world.now();
        boolean taken = name.isEmpty() || checks.has(name);
        checked = checks.entity(taken ? name + id : name);

        forReports = checked.isRecording() ? first : null;
        checked.shelvedWhile(() -> id.isStatic() && !cluster.isPlacedByEveryBuild(id));
    }

    public static Version versionOf(EntityVersion version) {
        return new Version(version.line(), version.epoch(), version.sequence());
    }

    static Version later(Version one, Version other) {
        return one.isBefore(other) ? other : one;
    }

    public EntityId id() {
        return id;
    }

    public String name() {
        return checked.name();
    }

    /** The name of an RPC, for a report. A test of bad input may ask for one that does not exist. */
    public String rpcName(int rpc) {
        try {
            return forReports == null ? "RPC " + rpc : forReports.rpcName(rpc);
        } catch (MalformedDataException e) {
            return "RPC " + rpc;
        }
    }

    /** A value on the wire as people read it, or null if the entity has no such field. */
    public @Nullable String entryText(int id, long epoch, @Nullable Bytes key, byte @Nullable [] value) {
        WatchedField field = field(id, epoch);
        return field == null
                ? null
                : new StateKey(field, key)
                        + (value == null ? " removed" : " = " + WatchedField.text(field.values, new Bytes(value)));
    }

    /** The field that has this number on the wire in an epoch. Null too for one that the authority only carries. */
    @Nullable
    WatchedField field(int id, long epoch) {
        BuildFields leader = leaderIn(epoch);
        return leader == null ? null : leader.withId(id);
    }

    /** The authority's build in an epoch, unless that is too long ago. */
    @Nullable
    BuildFields leaderIn(long epoch) {
        if (epoch >= lastLeaderSince) {
            return lastLeader;
        }
        Map.Entry<Long, BuildFields> leader = leaders.floorEntry(epoch);
        return leader == null ? null : leader.getValue();
    }

    /** The fields of a new copy. */
    BuildFields fieldsOf(GameDefinition game, CopyView view, List<DeclaredField> declared) {
        for (BuildFields build : builds) {
            if (build.describes(game, declared)) {
                return build;
            }
        }
        BuildFields build = new BuildFields(game, view, declared, owner, lineages);
        builds.add(build);
        hasHadOneBuild = builds.size() == 1;
        for (WatchedField field : build.all) {
            if (!fields.contains(field)) {
                fields.add(field);
            }
        }
        if (checked.isRecording()) {
            new EntityFields(namesOf(it -> it.keys != null), namesOf(it -> it.loose))
                    .noteIn(checks.world.trace(), checked.name());
        }
        if (build.count != declared.size()) {
            report(
                    PUBLISHED_STATES,
                    view.node().name(),
                    name() + " has " + build.count + " fields, and replicates " + declared.size());
        }
        return build;
    }

    boolean isUnderstoodByEveryBuild(Invocation call) {
        return builds.stream().allMatch(call::isUnderstoodBy);
    }

    /** A copy of this build is becoming the authority. */
    void ledBy(BuildFields build, long epoch) {
        if (leaderIn(epoch) != build) {
            leaders.put(epoch, build);
            if (epoch >= lastLeaderSince) {
                lastLeader = build;
                lastLeaderSince = epoch;
            }
            if (leaders.size() > MOST_LEADERS) {
                leaders.pollFirstEntry();
            }
            if (!hasHadOneBuild) {
                build.all.forEach(field -> fields.set(fields.indexOf(field), field));
            }
        }
    }

    /** Adds a line to the timeline of a recorded run. */
    void note(String node, String kind, String text) {
        checks.world.trace().note(node, kind, name(), null, text, null);
    }

    void published(Version version, FieldAudiences fieldAudiences, EntityAudience audience, @Nullable Vec3 position) {
        Placing before = placingAt(version);
        if (before == null
                || !Objects.equals(position, before.position)
                || !fieldAudiences.equals(before.fields)
                || !audience.isSameAs(before.audience)) {
            placings.add(placingsUpTo(version), new Placing(version, fieldAudiences, audience, position));
            lastPlacing = placings.get(placings.size() - 1);
            if (placings.size() > MOST_PLACINGS) {
                placings.remove(0);
            }
        }
    }

    void forgetPlacings() {
        if (lastPlacing != null) {
            cluster.holding.published(this, lastPlacing.fields.owner());
        }
        placings.clear();
        lastPlacing = null;
    }

    /** Null if the version is too old to be remembered. */
    @Nullable
    Placing placingAt(Version version) {
        if (lastPlacing == null || !version.isBefore(lastPlacing.since)) {
            return lastPlacing;
        }
        int count = placingsUpTo(version);
        return count == 0 ? null : placings.get(count - 1);
    }

    /** How many began no later than a version, which is mostly a recent one. */
    private int placingsUpTo(Version version) {
        int count = placings.size();
        while (count > 0 && version.isBefore(placings.get(count - 1).since)) {
            count--;
        }
        return count;
    }

    /** Whether its own audience is known to lack the player at a version. */
    boolean shutsOut(String player, Version version) {
        Placing placing = placingAt(version);
        return placing != null && !placing.admits(player);
    }

    /** Whether its own audience is known to have the player, in one scope, from one version to another. */
    boolean admitsThroughout(String player, Version from, Version to) {
        Placing first = placingAt(from);
        boolean admits = first != null && first.admits(player);
        for (int i = placingsUpTo(to) - 1; admits && i >= 0 && from.isBefore(placings.get(i).since); i--) {
            Placing later = placings.get(i);
            admits = later.admits(player)
                    && Objects.equals(
                            later.audience.scope(),
                            requireNonNull(first).audience.scope());
        }
        return admits;
    }

    /** The copy that the invariants take for the authority. */
    @Nullable
    CopyWatch authority() {
        Copy copy = checked.authority();
        NodeWatch node = copy == null ? null : cluster.node(copy.node());
        return node == null ? null : node.copies.get(id);
    }

    void report(Invariant invariant, String node, String problem) {
        checked.report(invariant, node, List.of(), problem);
    }

    /** Reports a problem whose words go on from the node's name. */
    void blame(Invariant invariant, String node, String what) {
        report(invariant, node, node + " " + what);
    }

    private List<String> namesOf(Predicate<WatchedField> wanted) {
        return fields.stream().filter(wanted).map(field -> field.name).toList();
    }
}
